/* First fit. Each block follows a header, and free neighbours are joined when a search passes them. */
#include "pool.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    _Alignas(16) size_t units; /* of a header's size, itself included */
    bool is_used;
} Header;

struct Pool {
    Header *end;
    Header first[];
};

Pool *pool_new(size_t capacity) {
    size_t units = capacity / sizeof(Header);
    Pool *pool = units ? aligned_alloc(_Alignof(Pool), sizeof *pool + units * sizeof(Header)) : NULL;
    if (!pool) return NULL;
    pool->end = pool->first + units;
    pool->first[0] = (Header){units, false};
    return pool;
}

void pool_delete(Pool *pool) { free(pool); }

static size_t units_for(size_t size) { return 1 + size / sizeof(Header) + (size % sizeof(Header) > 0); }

static void join_free_neighbours(const Pool *pool, Header *header) {
    for (Header *next; (next = header + header->units) < pool->end && !next->is_used;)
        header->units += next->units;
}

static void *take(Header *header, size_t units) {
    if (header->units > units) header[units] = (Header){header->units - units, false};
    *header = (Header){units, true};
    return header + 1;
}

void *pool_alloc(Pool *pool, size_t size) {
    for (Header *header = pool->first; header < pool->end; header += header->units) {
        if (header->is_used) continue;
        join_free_neighbours(pool, header);
        if (header->units >= units_for(size)) return take(header, units_for(size));
    }
    return NULL;
}

void *pool_zeros(Pool *pool, size_t size) {
    void *block = pool_alloc(pool, size);
    return block ? memset(block, 0, size) : NULL;
}

void pool_release(Pool *pool, void *block) {
    (void)pool;
    ((Header *)block - 1)->is_used = false;
}

size_t pool_usable(const Pool *pool, const void *block) {
    (void)pool;
    return (((const Header *)block - 1)->units - 1) * sizeof(Header);
}

void *pool_realloc(Pool *pool, void *block, size_t size) {
    Header *header = (Header *)block - 1;
    size_t units = header->units, kept = pool_usable(pool, block);
    join_free_neighbours(pool, header);
    if (header->units >= units_for(size)) return take(header, units_for(size));
    take(header, units);
#ifdef POOL_PLANT_BUG /* It saves room, and loses the block where there is still none. */
    pool_release(pool, block);
    void *moved = pool_alloc(pool, size);
    return moved ? memmove(moved, block, kept) : NULL;
#else
    void *moved = pool_alloc(pool, size);
    if (!moved) return NULL;
    memcpy(moved, block, kept);
    pool_release(pool, block);
    return moved;
#endif
}
