/* The project's C files, as the build compiles them, and their syntax trees. */
#ifndef VALIDATE_SOURCES_H
#define VALIDATE_SOURCES_H

#include "scan/flags.h"
#include "validate/findings.h"
#include "validate/validator.h"

#include <clang-c/Index.h>

typedef struct {
    const char *path;   /* real */
    const char *target; /* that it is compiled for; NULL if the build does not say */
    const Compilation *compilation;
    bool is_test;      /* by `validate.tests`, or else by its name or its folder's */
    bool is_generated; /* by Testkit, or into the build tree */
} Source;

typedef LIST(const Source *) Sources;

/* The one that the build tree names; for any other folder, the working directory. */
const char *source_directory_of(const char *build_directory);

/* Those of the database. Of several configurations, the one that was generated last. */
Compilations project_compilations(const Project *project);

/* Each C file once, unless it is excluded or does not exist yet. Without a database, an error and none. */
Sources project_sources(const Project *project);

/* Whether findings may be about this real path: it is in the project, and neither generated nor excluded. */
bool project_owns(const Project *project, const char *path);
bool project_is_test(const Project *project, const char *path);

/* All such files whose names end so, in order. Hidden folders and build trees are passed over. */
Names project_files(const Project *project, const char *ending);

/* With function bodies and macro uses. NULL, after an error that names the cause, if it does not compile. The
 * caller disposes of it. */
CXTranslationUnit source_parse(const Source *source);

/* Where the cursor stands in a file; for one that a macro made, where the macro is used. */
Spot cursor_spot(CXCursor cursor);
const char *cursor_name(CXCursor cursor);

#endif
