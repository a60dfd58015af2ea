/* The one path that every interposed allocation takes. */
#ifndef TK_INTERPOSE_ALLOCATE_H
#define TK_INTERPOSE_ALLOCATE_H

#include <stddef.h>

typedef enum tk_allocation_kind {
    TK_ALLOCATION_MALLOC,
    TK_ALLOCATION_CALLOC,
    TK_ALLOCATION_REALLOC,
    TK_ALLOCATION_POSIX_MEMALIGN,
    TK_ALLOCATION_ALIGNED_ALLOC,
    TK_ALLOCATION_MEMALIGN,
    TK_ALLOCATION_VALLOC,
} tk_allocation_kind;

/* Initialisers name every field: to zero the rest, a compiler may call memset, which sanitizers intercept. */
typedef struct tk_allocation {
    tk_allocation_kind kind;
    void *old; /* the block that realloc resizes */
    size_t count, size, alignment;
    const void *caller;
} tk_allocation;

/* NULL, with the reason in errno, on failure. */
void *tk_interposed_allocate(const tk_allocation *request);
void tk_interposed_free(void *block);

/* Makes the next allocation on this thread count as made by `caller`, for functions that are built on malloc.
 * NULL withdraws that. */
void tk_interposed_attribute(const void *caller);

#endif
