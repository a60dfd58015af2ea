/* A library that has a variable for each declaration of some headers, for abidiff to compare. */
#ifndef VALIDATE_API_PROBE_H
#define VALIDATE_API_PROBE_H

#include "validate/findings.h"

#define API_PROBE_PREFIX "tk_probe_"

typedef struct {
    const char *name;
    const char *symbol; /* of its variable, without the prefix */
    const char
        *outline; /* differs if the declaration itself does, and not if only a type that it names does */
    Spot at;
    bool is_typedef;
} ApiItem;

typedef struct {
    LIST(const ApiItem *) items;
    GHashTable *by_symbol;
    const char *library;
} ApiProbe;

/* Of what `headers` declare, and the headers in `tree` that they include. False, after saying why, on
 * failure. */
bool api_probe_build(ApiProbe *probe, const char *tree, Names headers, const char *compiler, Names flags);

#endif
