/* Whole files. Each function returns 0 or an errno value. */
#ifndef TK_PRIMITIVES_DISK_H
#define TK_PRIMITIVES_DISK_H

#include "core/text.h"

/* Appends the file's bytes. */
int tk_disk_read(const char *path, tk_text *into);

/* Makes missing directories too. A reader sees the old file or the new one, and never a part. */
int tk_disk_replace(const char *path, const void *bytes, size_t size);

/* Makes missing directories too. An existing file stays the same file, for whoever has it open. */
int tk_disk_write(const char *path, const void *bytes, size_t size);

#endif
