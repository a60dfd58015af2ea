/* The places in a file where a declaration that can carry directives starts. */
#ifndef SCAN_ANCHORS_H
#define SCAN_ANCHORS_H

#include "scan/clang.h"

typedef struct Anchor {
    Declaration *declaration;
    size_t start;
    size_t end;           /* of a struct, union or enum; zero for the rest */
    struct Anchor *outer; /* the struct, union or enum that holds it */
    struct Anchor *whole; /* for `struct s {...}` in `typedef struct s {...} t`, the typedef */
} Anchor;

typedef LIST(Anchor *) Anchors;

/* Those among `declarations` and their members, ordered by start. */
Anchors anchors_of(Unit *unit, SourceFile *file, Declarations declarations);

#endif
