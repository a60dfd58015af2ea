/* The tests that a build tree of CMake or Meson has, and how they fared in the last run. */
#ifndef VALIDATE_BUILT_TESTS_H
#define VALIDATE_BUILT_TESTS_H

#include "validate/validator.h"

typedef struct {
    const char *name;
    Names command;             /* runs it alone */
    const char *wire, *corpus; /* the real paths of its program's folders; NULL where the build names none */
} BuiltTest;

typedef struct {
    LIST(const BuiltTest *) tests;
    Names unbuilt;   /* the programs whose tests are not known yet */
    bool is_foreign; /* they are for another machine, and cannot run here */
} BuiltTests;

/* None in a folder that is no build tree. Reports what goes wrong. */
BuiltTests built_tests(const Project *project);

/* Then it takes the options of a test program, and its exit status is its verdict. */
bool has_testkit_main(const char *program);

/* Reports the unbuilt programs whose names match, and returns false if there are any. */
bool built_tests_require(const Project *project, BuiltTests all, const char *pattern);

/* The interfaces that the project's headers describe, but of which this build has no codec and no model. */
Names built_tests_left_out(const Project *project, BuiltTests all);

/* From a test's name to "passed", "failed" or "skipped". */
GHashTable *built_tests_results(const Project *project);

#endif
