/* The compiler flags that a header is scanned with. */
#ifndef SCAN_FLAGS_H
#define SCAN_FLAGS_H

#include "support/pool.h"

/* Keeps the flags that change what a header means, in libclang's spelling, with paths made absolute against
 * `directory`. Flags that only steer warnings, code generation or linking are dropped; anything else is
 * added to `unknown`. */
Names flags_for_scanning(Names written, const char *directory, Names *unknown);

/* Where `#include "..."` looks, in order, the system's usual directories included. */
Names flags_include_directories(Names flags);

/* The scanning flags of the first of `sources` that has an entry in the build directory's
 * compile_commands.json. False, after saying why, if none has. */
bool flags_from_database(const char *build_directory, Names sources, Names *flags);

/* An entry of compile_commands.json. */
typedef struct {
    const char *path, *directory; /* absolute, without links in their directories */
    Names words;                  /* the whole command */
    Names flags;                  /* for scanning */
} Compilation;

typedef LIST(const Compilation *) Compilations;

/* False, after saying why, if the build directory has no such file or it is damaged. */
bool compilations_read(const char *build_directory, Compilations *compilations);

#endif
