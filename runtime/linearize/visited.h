/* The points that a search has reached.
 *
 * A point covers another that differs only in having used more optional calls, since whatever can follow that
 * one can follow this one too. Only points that nothing covers are kept. */
#ifndef TK_LINEARIZE_VISITED_H
#define TK_LINEARIZE_VISITED_H

#include "linearize/memory.h"

#include <stdint.h>

/* Every call that returns before `position` has been dealt with, and so have the open ones in `taken`. */
typedef struct tk_point {
    uint32_t position, state;
    uint32_t next, hash; /* the table's */
    uint64_t taken[];    /* by slot */
} tk_point;

/* In `next`: a later point covers this one. */
#define TK_POINT_COVERED UINT32_MAX

typedef struct tk_visited {
    tk_search_memory *memory;
    uint32_t required_words, words;
    uint32_t count, bucket_mask;
    size_t comparisons;
} tk_visited;

static inline size_t tk_point_size(const tk_visited *visited) {
    return sizeof(tk_point) + visited->words * sizeof(uint64_t);
}

/* Valid until the next point is added. */
static inline tk_point *tk_visited_at(const tk_visited *visited, uint32_t number) {
    return (tk_point *)((char *)visited->memory->blocks[TK_BLOCK_POINTS] + number * tk_point_size(visited));
}

/* False at the memory limit. */
bool tk_visited_begin(tk_visited *visited);

/* Copies the point and returns its number. Zero if an earlier one covers it, and at the memory limit. */
uint32_t tk_visited_add(tk_visited *visited, const tk_point *point);

#endif
