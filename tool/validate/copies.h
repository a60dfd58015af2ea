/* The copies of generated files that a build keeps in the source tree. */
#ifndef VALIDATE_COPIES_H
#define VALIDATE_COPIES_H

#include "support/pool.h"

typedef struct {
    const char *original, *path; /* real paths: in the build tree, and of the copy */
    const GString *text;         /* of the original */
} Copy;

typedef LIST(Copy) Copies;

/* From pairs of FILE.c and PLACE, which docs/committed-output.md describes. Reports what is wrong. */
Copies copies_of(Names pairs);

const GString *file_text(const char *path); /* NULL unless it is a regular file that can be read */
bool is_current(const GString *present, const GString *wanted); /* but for a checkout's CRLF */
bool has_banner(const char *text);
bool file_has_banner(const char *path);

#endif
