/* The last results of `coverage`, which the build tree keeps. docs/coverage-and-mutation.md has the format.
 */
#ifndef VALIDATE_COVERAGE_H
#define VALIDATE_COVERAGE_H

#include "validate/shares.h"

typedef struct {
    const char *path; /* real */
    Share lines, branches;
} FileCoverage;

typedef LIST(FileCoverage) FileCoverages;

/* False if there are none; also, after an error, if they are damaged. */
bool coverage_read(const Project *project, FileCoverages *files);

#endif
