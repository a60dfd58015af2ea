/* The memory of one search: a few growing blocks that share a limit and end together. */
#ifndef TK_LINEARIZE_MEMORY_H
#define TK_LINEARIZE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

typedef enum tk_search_block {
    TK_BLOCK_EVENTS,
    TK_BLOCK_OPENINGS,
    TK_BLOCK_SPARE,
    TK_BLOCK_STATE_BYTES,
    TK_BLOCK_STATE_RECORDS,
    TK_BLOCK_STATE_BUCKETS,
    TK_BLOCK_TRANSITIONS,
    TK_BLOCK_POINTS,
    TK_BLOCK_POINT_BUCKETS,
    TK_BLOCK_CANDIDATE,
    TK_BLOCK_AGENDA,
    TK_BLOCK_KINDS,
} tk_search_block;

typedef struct tk_search_memory {
    void *blocks[TK_BLOCK_KINDS];
    size_t sizes[TK_BLOCK_KINDS];
    size_t limit, used, peak;
    bool exhausted; /* a request was refused */
} tk_search_memory;

void *tk_search_memory_grow(tk_search_memory *memory, tk_search_block block, size_t size);

/* The block, with at least `size` bytes and its contents kept. NULL at the limit. */
static inline void *tk_search_reserve(tk_search_memory *memory, tk_search_block block, size_t size) {
    return size < memory->sizes[block] ? memory->blocks[block] : tk_search_memory_grow(memory, block, size);
}

/* The same, with the first `size` bytes zeroed. */
void *tk_search_reserve_zeroed(tk_search_memory *memory, tk_search_block block, size_t size);

/* Frees every block. `limit` and `peak` stay. */
void tk_search_memory_clear(tk_search_memory *memory);

#endif
