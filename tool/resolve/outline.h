/* A header's directives, gathered by what they describe. */
#ifndef RESOLVE_OUTLINE_H
#define RESOLVE_OUTLINE_H

#include "directive/directive.h"
#include "scan/unit.h"

typedef struct Draft {
    Place place;
    Directives directives;
    Declaration *declaration; /* NULL for one that stands alone */
    struct Draft *interface;  /* the last `interface` before it in its file */
    Location at;
    bool named_by_verb;
    bool broken; /* a directive of it had a mistake, so what is left may mislead */
} Draft;

typedef LIST(Draft *) Drafts;

typedef struct {
    Drafts interfaces, methods, subjects;
    Drafts constants; /* enums, groups of macros and error structs */
    Drafts others;    /* fields, which other generators read */
    Directives types; /* `bytes` and `type` */
    bool unreliable;  /* a mistake hides what some directives belong to */
} Outline;

Outline outline_read(Unit *unit);

bool is_sidecar(const SourceFile *file);

#endif
