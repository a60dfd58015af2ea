/* The definitions of malloc and its kin. The including file gives their binding in TK_BINDING. */
#ifndef TK_INTERPOSE_FAMILY_H
#define TK_INTERPOSE_FAMILY_H

#include "interpose/allocate.h"
#include "interpose/backing.h"
#include "interpose/faults.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#ifndef TK_BINDING
#define TK_BINDING
#endif

#define INTERPOSED TK_BINDING __attribute__((visibility("default"), used, noinline))
#define CALLER __builtin_return_address(0)
#define ALLOCATE(kind, old, count, size, alignment) \
    tk_interposed_allocate(&(tk_allocation){TK_ALLOCATION_##kind, old, count, size, alignment, CALLER})

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
INTERPOSED void *malloc(size_t size) {
    return tk_allocations_unseen ? tk_chosen_allocator.malloc(size) : ALLOCATE(MALLOC, NULL, 1, size, 0);
}
INTERPOSED void *calloc(size_t count, size_t size) {
    return tk_allocations_unseen ? tk_chosen_allocator.calloc(count, size)
                                 : ALLOCATE(CALLOC, NULL, count, size, 0);
}
INTERPOSED void *realloc(void *block, size_t size) {
    return tk_allocations_unseen ? tk_chosen_allocator.realloc(block, size)
                                 : ALLOCATE(REALLOC, block, 1, size, 0);
}
INTERPOSED void *valloc(size_t size) { return ALLOCATE(VALLOC, NULL, 1, size, 0); }
INTERPOSED void free(void *block) {
    tk_allocations_unseen ? tk_chosen_allocator.free(block) : tk_interposed_free(block);
}

INTERPOSED void *memalign(size_t alignment, size_t size) {
    return ALLOCATE(MEMALIGN, NULL, 1, size, alignment);
}

INTERPOSED void *aligned_alloc(size_t alignment, size_t size) {
    return ALLOCATE(ALIGNED_ALLOC, NULL, 1, size, alignment);
}

INTERPOSED int posix_memalign(void **block, size_t alignment, size_t size) {
    int saved = errno;
    void *aligned = ALLOCATE(POSIX_MEMALIGN, NULL, 1, size, alignment);
    int error = aligned ? 0 : errno;
    errno = saved;
    if (!error) *block = aligned;
    return error;
}

/* The rest call malloc and realloc by name, as glibc's do. Where the user's own have won, the user's free
 * must get a block that it knows. */

INTERPOSED void *reallocarray(void *block, size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total)) {
        errno = ENOMEM;
        return NULL;
    }
    tk_interposed_attribute(CALLER);
    void *resized = realloc(block, total);
    tk_interposed_attribute(NULL);
    return resized;
}

static char *duplicate(const char *text, size_t length, const void *caller) {
    tk_interposed_attribute(caller);
    char *copy = malloc(length + 1);
    tk_interposed_attribute(NULL);
    if (!copy) return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

INTERPOSED char *strdup(const char *text) { return duplicate(text, strlen(text), CALLER); }
INTERPOSED char *strndup(const char *text, size_t most) {
    return duplicate(text, strnlen(text, most), CALLER);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
