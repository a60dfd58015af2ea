/* Implements macros.h. */
#include "macros.h"

static int find(const Slots *slots, int key) {
    int at = 0;
    while (at < slots->count && slots->keys[at] != key) at++;
    return at;
}

int slots_init(Slots *slots) { return slots->count = 0; }

bool slots_has(Slots *slots, int key) { return find(slots, key) < slots->count; }

bool slots_add(Slots *slots, int key) {
    if (slots_has(slots, key) || slots->count == 8) return false;
    slots->keys[slots->count++] = key;
    return true;
}

bool slots_del(Slots *slots, int key) {
    int at = find(slots, key);
    if (at == slots->count) return false;
    slots->keys[at] = slots->keys[--slots->count];
    return true;
}

void slots_drop(Slots *slots, int key) { slots_del(slots, key); }
