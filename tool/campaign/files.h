/* Whole files, and their digests. What goes wrong is reported. */
#ifndef CAMPAIGN_FILES_H
#define CAMPAIGN_FILES_H

#include "support/pool.h"

/* A file, bound by its SHA-256. */
typedef struct {
    const char *path, *sha256;
} Digest;

typedef LIST(Digest) Digests;

const GString *file_read(const char *path); /* NULL unless it is a regular file that can be read */
bool file_write(const char *path, const GString *text);
const char *text_sha256(const GString *text);
const char *file_sha256(const char *path); /* NULL on failure */

void tree_remove(const char *path); /* as much of it as can be, without a word */

#endif
