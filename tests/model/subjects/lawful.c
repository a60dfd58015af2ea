/* Implements lawful.h. */
#include "lawful.h"

#include "table.h"

#include <testkit/fixture.h>

struct Ring {
    int items[8];
    uint8_t head, tail, size;
};

Ring *ring_new(void) {
    Ring *ring = calloc(1, sizeof *ring);
    ring->size = fault("odd-size") ? 7 : fault("always-full") ? 0 : 8;
    return ring;
}

void ring_free(Ring *ring) { free(ring); }

size_t ring_count(Ring *ring) { return (uint8_t)(ring->tail - ring->head); }

size_t ring_space(Ring *ring) { return ring->size - ring_count(ring) + fault("boasts"); }

bool ring_push(Ring *ring, int item) {
    if (ring_count(ring) == ring->size) return false;
    ring->items[ring->tail++ % ring->size] = item;
    return true;
}

bool ring_peek(Ring *ring, int *item) {
    if (ring_count(ring)) *item = ring->items[ring->head % ring->size];
    return ring_count(ring);
}

bool ring_pop(Ring *ring, int *item) {
    if (!ring_peek(ring, item)) return false;
    ring->head++;
    return true;
}

struct Pile {
    int items[8];
    size_t count;
};

Pile *pile_new(void) { return calloc(1, sizeof(Pile)); }

void pile_free(Pile *pile) { free(pile); }

void pile_push(Pile *pile, int item) {
    if (pile->count == 8) abort();
    if (pile->count == 7 && fault("loses-top")) return;
    pile->items[pile->count++] = item;
}

bool pile_pop(Pile *pile, int *item) {
    if (!pile->count) return false;
    *item = pile->items[--pile->count];
    return true;
}

struct Pool {
    bool grows;
    size_t count, size;
    int *items;
};

Pool *pool_new(bool grows) {
    Pool *pool = malloc(sizeof *pool);
    size_t size = grows ? 1000 : 4;
    *pool = (Pool){grows, 0, size, calloc(size, sizeof(int))};
    return pool;
}

void pool_free(Pool *pool) {
    free(pool->items);
    free(pool);
}

void pool_push(Pool *pool, int item) {
    if (pool->count == pool->size) {
        int *items = pool->grows ? realloc(pool->items, (pool->size *= 2) * sizeof item) : NULL;
        if (!items) abort();
        pool->items = items;
    }
    item ^= pool->count == 5 && fault("spoils-sixth");
    pool->items[pool->count++] = item;
}

bool pool_pop(Pool *pool, int *item) {
    if (!pool->count) return false;
    *item = pool->items[--pool->count];
    return true;
}

struct Meter {
    bool is_packed;
    long total;
    int marks, peak;
};

Meter *meter_new(bool is_packed) {
    Meter *meter = calloc(1, sizeof *meter);
    meter->is_packed = is_packed;
    return meter;
}

void meter_free(Meter *meter) { free(meter); }

void meter_add(Meter *meter, int amount) {
    meter->total += amount;
    if (amount > meter->peak || (meter->is_packed && fault("forgets-peak"))) meter->peak = amount;
}

void meter_mark(Meter *meter, int mark) {
    meter->marks =
        meter->total > 100 && fault("toggles") ? meter->marks ^ 1 << mark : meter->marks | 1 << mark;
}

long meter_total(const Meter *meter) { return fault("wraps") ? meter->total % 256 : meter->total; }

int meter_level(Meter *meter) {
    return meter->total < (fault("overshoots") ? 128 : 100) ? (int)meter->total : 100;
}

size_t meter_capacity(const Meter *meter) { return meter->is_packed ? (size_t)meter->total : 0; }

int meter_marks(const Meter *meter) { return meter->marks; }

int meter_peak(const Meter *meter) {
    if (meter->total > 100 && !meter->marks && fault("impure")) ((Meter *)meter)->peak++;
    return meter->peak;
}

int meter_at(const Meter *meter, int valid_index) {
    if (valid_index > meter->peak) abort();
    return 0;
}

TK_SKIP(Meter, "meter_at/smoke", "made-up inputs crash it, in any tier");
