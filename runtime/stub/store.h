/* The reference container behind a fake: a map from described keys to values, which is also a queue of them.
 */
#ifndef TK_STUB_STORE_H
#define TK_STUB_STORE_H

#include "core/arena.h"

#include <testkit/type.h>

typedef struct tk_item {
    struct tk_item *older, *newer, *same_bucket;
    uint64_t hash;
    const void *key, *value; /* either may be NULL */
} tk_item;

/* It starts zeroed. Its memory is an arena's, so what it lends stays valid after the item is gone. */
typedef struct tk_store {
    struct tk_store *next;
    uint64_t handle;
    tk_item *oldest, *newest, **buckets;
    size_t count, width;
} tk_store;

tk_item *tk_store_find(const tk_store *store, const tk_type *key_type, const void *key);

/* Appends an item. The key, which may be NULL, is not copied. */
tk_item *tk_store_add(tk_store *store, const tk_type *key_type, const void *key, tk_arena *arena);

void tk_store_remove(tk_store *store, tk_item *item);
void tk_store_clear(tk_store *store);

#endif
