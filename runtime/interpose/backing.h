/* The allocator that would serve the program if the interposer were not there. */
#ifndef TK_INTERPOSE_BACKING_H
#define TK_INTERPOSE_BACKING_H

#include <stddef.h>

typedef struct tk_allocator {
    void *(*malloc)(size_t size);
    void *(*calloc)(size_t count, size_t size);
    void *(*realloc)(void *block, size_t size);
    void (*free)(void *block);
    int (*posix_memalign)(void **block, size_t alignment, size_t size);
    void *(*aligned_alloc)(size_t alignment, size_t size);
    void *(*memalign)(size_t alignment, size_t size);
    void *(*valloc)(size_t size);
} tk_allocator;

/* What tk_backing_allocator has chosen, once it has been called. */
extern tk_allocator tk_chosen_allocator;

/* A sanitizer's, else the next in the loader's search order, else glibc's. Leaves errno alone. */
const tk_allocator *tk_backing_allocator(void);

#endif
