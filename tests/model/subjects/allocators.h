/* Allocators, in the styles that libraries give them. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* First fit in 8 KiB. A size of zero gives NULL. */
typedef struct Heap Heap;
Heap *heap_new(void);
void heap_delete(Heap *);
void *heap_alloc(Heap *, size_t size);
void *heap_calloc(Heap *, size_t count, size_t size);
void *heap_clean(Heap *, size_t size);
void *heap_aligned(Heap *, size_t alignment, size_t size);
void *heap_realloc(Heap *, void *block, size_t size);
void heap_free(Heap *, void *block);
size_t heap_usable(const Heap *, const void *block);
void heap_reset(Heap *);

/* These abort if they are told a wrong size. */
int heap_take(Heap *, size_t size, char **block);
void *heap_resize(Heap *, void *block, size_t old_size, size_t new_size);
void heap_give(Heap *, void *block, size_t size);

/* Unaligned, and never given back. */
char *heap_text(Heap *, size_t size);

/* Always 24 bytes. */
void *heap_slot(Heap *);

void *system_alloc(size_t size);
void *system_realloc(void *block, size_t size);
void system_free(void *block);
