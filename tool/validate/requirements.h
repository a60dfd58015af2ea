/* Requirement ids: where `req` declares them, and which tests cover them. */
#ifndef VALIDATE_REQUIREMENTS_H
#define VALIDATE_REQUIREMENTS_H

#include "validate/built_tests.h"
#include "validate/findings.h"

typedef struct {
    const char *id;
    Spot at;
    const char *test; /* for `testkit-covers`: the `suite/name` below it, or NULL */
} Mention;

typedef LIST(Mention) Mentions;

typedef struct {
    Mentions declared, cited;
} Requirements;

/* Those in the comments of these C files. */
Requirements requirements_in(Names paths);
Requirements project_requirements(const Project *project);

/* The build's test that a citation stands above, or NULL. */
const char *cited_test(Mention citation, BuiltTests all);

/* Sorted, and each once. */
Names covering_tests(const char *id, Mentions cited, BuiltTests all);

#endif
