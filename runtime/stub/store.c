/* A hash table whose items are also in a list. */
#include "stub/store.h"

#include "value/value.h"

/* Equal values print alike, whatever their padding holds. A float does not, since 0.0 equals -0.0. */
static uint64_t hash_of(const tk_type *type, const void *key) {
    tk_text text = {0};
    uint64_t hash = 0;
    if (key && !type->hooks) tk_value_print(type, key, &text);
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '-') hash = hash * 0x100000001b3U + (unsigned char)text.data[i];
    tk_text_free(&text);
    return hash ^ hash >> 29;
}

tk_item *tk_store_find(const tk_store *store, const tk_type *key_type, const void *key) {
    uint64_t hash = hash_of(key_type, key);
    tk_item *item = store->width ? store->buckets[hash % store->width] : NULL;
    while (item && (item->hash != hash || !tk_value_equal(key_type, item->key, key)))
        item = item->same_bucket;
    return item;
}

static void file_item(tk_store *store, tk_item *item) {
    if (!item->key) return;
    item->same_bucket = store->buckets[item->hash % store->width];
    store->buckets[item->hash % store->width] = item;
}

tk_item *tk_store_add(tk_store *store, const tk_type *key_type, const void *key, tk_arena *arena) {
    if (key && store->count >= store->width) {
        store->width = store->count * 2 + 7;
        store->buckets = tk_arena_alloc(arena, store->width * sizeof(tk_item *), 0);
        for (tk_item *item = store->oldest; item; item = item->newer) file_item(store, item);
    }
    tk_item *item = tk_arena_alloc(arena, sizeof *item, 0);
    *item = (tk_item){.older = store->newest, .hash = hash_of(key_type, key), .key = key};
    *(store->newest ? &store->newest->newer : &store->oldest) = item;
    store->newest = item;
    store->count++;
    file_item(store, item);
    return item;
}

void tk_store_remove(tk_store *store, tk_item *item) {
    *(item->older ? &item->older->newer : &store->oldest) = item->newer;
    *(item->newer ? &item->newer->older : &store->newest) = item->older;
    store->count--;
    if (!item->key) return;
    tk_item **link = &store->buckets[item->hash % store->width];
    while (*link != item) link = &(*link)->same_bucket;
    *link = item->same_bucket;
}

void tk_store_clear(tk_store *store) { *store = (tk_store){.next = store->next, .handle = store->handle}; }
