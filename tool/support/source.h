/* Source files and places in them. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/pool.h"

typedef struct {
    const char *path; /* as messages show it */
    const char *text; /* the bytes as saved, in whatever encoding */
    size_t length;
    LIST(size_t) line_starts; /* filled on first use */
    size_t last_line;         /* the one that was last looked up, from 0 */
} SourceFile;

/* Without a file, a location is the command line. */
typedef struct {
    SourceFile *file;
    size_t offset;
} Location;

static inline Location location_after(Location start, size_t bytes) {
    return (Location){start.file, start.offset + bytes};
}

unsigned location_line(Location at);
unsigned location_column(Location at); /* in bytes, from 1 */

/* The file's name without its directory, which would differ from one checkout to the next. */
const char *source_name(const SourceFile *file);

/* How many bytes of line end (LF, CRLF or CR) stand at `offset`; zero if none does. */
size_t source_line_end(const SourceFile *file, size_t offset);

/* How many bytes of backslash and line end stand at `offset`. */
size_t source_continuation(const SourceFile *file, size_t offset);

#endif
