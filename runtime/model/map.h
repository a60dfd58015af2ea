/* The reference for maps, ordered maps, sets and caches. */
#ifndef TK_MODEL_MAP_H
#define TK_MODEL_MAP_H

#include "model/entries.h"
#include "model/machine.h"

typedef struct tk_map_reference {
    tk_reference reference;
    const tk_method *writer, *reader, *remover, *counter, *next, *opener, *committer, *aborter;
    const tk_role *key_role, *value_role;
    const tk_field *key_field;
    tk_entries entries;
    size_t walks;
    bool in_transaction, has_written;
    void *transaction; /* the address of its $h */
} tk_map_reference;

/* Calls the method, in a transaction if it needs one. */
tk_outcome tk_map_call(tk_map_reference *map, const tk_method *method, tk_inputs inputs);

/* The subject has shown the slot to be present, with this value if that is not NULL. False if it cannot be.
 */
bool tk_map_confirm(tk_map_reference *map, tk_slot *slot, const void *value);

void tk_map_confirm_absent(tk_map_reference *map, tk_slot *slot);

/* What the slot should hold, as text. */
const char *tk_map_wanted(tk_map_reference *map, const tk_slot *slot);

/* A step of `each`, `first` or `seek`. */
void tk_map_walk(tk_map_reference *map, const tk_method *method);

#endif
