/* The subject of slots.h. */
#include "slots.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Slots iface;
    size_t lengths[SLOTS];
    char values[SLOTS][SLOT_BYTES];
} Array;

static int put(Slots *self, unsigned key, const void *val, size_t val_len) {
    memcpy(((Array *)self)->values[key], val, ((Array *)self)->lengths[key] = val_len);
    return 0;
}

static int get(Slots *self, unsigned key, void *buf, size_t cap, size_t *len) {
    *len = ((Array *)self)->lengths[key];
    if (*len > cap) return 2;
    memcpy(buf, ((Array *)self)->values[key], *len);
    return !*len;
}

static void close_array(Slots *self) { free(self); }

Slots *slots_new(void) {
    Array *array = calloc(1, sizeof *array);
    if (array) array->iface = (Slots){put, get, close_array};
    return (Slots *)array;
}
