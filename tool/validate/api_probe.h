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

/* A macro or an enumerator. abidiff sees neither, but for the enumerators of a type with a name. */
typedef struct {
    const char *name;
    const char *value; /* in decimal; NULL unless it is a plain integer */
    Spot at;
    bool needs_entry; /* of its own: it is no include guard, and no type stands for it */
} ApiConstant;

typedef struct {
    LIST(const ApiItem *) items;
    LIST(const ApiConstant *) constants;
    GHashTable *by_symbol, *constant_by_name;
    const char *library;
} ApiProbe;

/* Of what `headers` declare, and the headers in `tree` that they include. False, after saying why, on
 * failure. */
bool api_probe_build(ApiProbe *probe, const char *tree, Names headers, const char *compiler, Names flags);

#endif
