/* The table of probing.h. */
#include "probing.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef SLOTS
#define SLOTS 64
#endif

typedef struct {
    enum { EMPTY, USED, TOMBSTONE } state;
    int value;
    size_t size;
    char *key;
} Slot;

struct Probing {
    Slot slots[SLOTS];
    bool is_faulty;
};

/* The key's slot, or else the first that could take it, or NULL. */
static Slot *find(Probing *table, const void *key, size_t size) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)key)[i]) * 16777619U;
    Slot *vacant = NULL;
    for (size_t i = 0; i < SLOTS; i++) {
        Slot *slot = &table->slots[((hash ^ hash >> 16) + i) % SLOTS];
        if (slot->state == USED && slot->size == size && memcmp(slot->key, key, size) == 0) return slot;
        if (slot->state != USED && !vacant) vacant = slot;
        if (slot->state == EMPTY) break;
    }
    return vacant;
}

Probing *probing_new(void) {
    Probing *table = calloc(1, sizeof *table);
    table->is_faulty = getenv("FAULT");
    return table;
}

bool probing_put(Probing *table, const void *key, size_t size, int value) {
    Slot *slot = find(table, key, size);
    if (slot && slot->state != USED)
        *slot = (Slot){USED, .size = size, .key = memcpy(malloc(size + 1), key, size)};
    if (slot) slot->value = value;
    return slot;
}

bool probing_get(Probing *table, const void *key, size_t size, int *value) {
    const Slot *slot = find(table, key, size);
    if (!slot || slot->state != USED) return false;
    *value = slot->value;
    return true;
}

bool probing_del(Probing *table, const void *key, size_t size) {
    Slot *slot = find(table, key, size);
    if (!slot || slot->state != USED) return false;
    free(slot->key);
    *slot = (Slot){.state = table->is_faulty ? EMPTY : TOMBSTONE};
    return true;
}

void probing_free(Probing *table) {
    for (size_t i = 0; i < SLOTS; i++) free(table->slots[i].key);
    free(table);
}
