/* What a map may hold under each key. After a refusal, an eviction or time, that is more than one thing. */
#ifndef TK_MODEL_ENTRIES_H
#define TK_MODEL_ENTRIES_H

#include "core/arena.h"

#include <testkit/type.h>

typedef struct tk_belief {
    bool may_be_absent, may_be_present;
    bool is_any_value;
    const void *value, *other; /* `other` may be NULL */
    size_t era;                /* in which it was last known to be there */
} tk_belief;

typedef struct tk_slot {
    const void *key;
    tk_belief belief;
    bool is_valid; /* the subject has accepted the key */
    size_t walk;   /* the last in which it came up */
    struct tk_slot *chain, *older;
} tk_slot;

typedef struct tk_entries {
    const tk_type *key_type;
    tk_arena *arena;
    tk_slot **buckets, *newest;
    size_t slots, width;
    size_t least, most; /* of entries that are present */
    size_t era;
    struct tk_undo *undo;
    bool logs;
} tk_entries;

/* The key's slot. With `adds`, there always is one. */
tk_slot *tk_entries_slot(tk_entries *entries, const void *key, bool adds);

void tk_entries_believe(tk_entries *entries, tk_slot *slot, tk_belief belief);

static inline bool tk_entries_is_sure(const tk_entries *entries, const tk_slot *slot) {
    return !slot->belief.may_be_absent && slot->belief.era == entries->era;
}

/* From now on, any entry may have gone. */
void tk_entries_doubt(tk_entries *entries);

void tk_entries_begin(tk_entries *entries);
void tk_entries_end(tk_entries *entries, bool keeps);

#endif
