/* The shelf, in C89 so that any project can build it. SHELF_FAULT=forgets or hangs plants a bug. */
#include "shelf.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 256 };

typedef struct {
    Shelf shelf;
    int weights[SLOTS];
    char used[SLOTS];
} Plain;

static int has_fault(const char *name) {
    const char *fault = getenv("SHELF_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static int put(Shelf *self, unsigned char slot, int weight) {
    Plain *plain = (Plain *)self;
    while (has_fault("hangs")) continue;
    plain->weights[slot] = weight;
    plain->used[slot] = !has_fault("forgets");
    return 0;
}

static int get(Shelf *self, unsigned char slot, int *weight) {
    Plain *plain = (Plain *)self;
    if (!plain->used[slot]) return -1;
    *weight = plain->weights[slot];
    return 0;
}

#ifdef SHELF_COUNTS
static size_t count(Shelf *self) {
    size_t slot, total = 0;
    for (slot = 0; slot < SLOTS; slot++) total += ((Plain *)self)->used[slot] != 0;
    return total;
}
#endif

static void close_shelf(Shelf *self) { free(self); }

Shelf *shelf_new(void) {
    Plain *plain = calloc(1, sizeof *plain);
    if (!plain) return NULL;
    plain->shelf.put = put;
    plain->shelf.get = get;
#ifdef SHELF_COUNTS
    plain->shelf.count = count;
#endif
    plain->shelf.close = close_shelf;
    return &plain->shelf;
}
