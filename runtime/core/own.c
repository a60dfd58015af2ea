/* The runtime's own memory. */
#include "core/own.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local volatile bool tk_inside_runtime;
_Atomic size_t tk_injected_faults;

static void *present(void *block) {
    if (block) return block;
    (void)fputs("testkit: out of memory\n", stderr);
    abort();
}

void *tk_own_alloc(size_t size, size_t alignment) {
    TK_RUNTIME_SCOPE;
    if (size == 0) size = 1;
    if (alignment <= _Alignof(max_align_t)) return present(calloc(1, size));
    void *block = NULL;
    return memset(present(posix_memalign(&block, alignment, size) == 0 ? block : NULL), 0, size);
}

void *tk_own_resize(void *block, size_t size) {
    TK_RUNTIME_SCOPE;
    return present(realloc(block, size ? size : 1));
}

char *tk_own_string(const char *text) {
    TK_RUNTIME_SCOPE;
    return present(strdup(text));
}

void tk_own_free(void *block) {
    TK_RUNTIME_SCOPE;
    free(block);
}

typedef struct kept {
    struct kept *next;
    const void *block;
} kept;

void tk_own_keep_reachable(const void *block) {
    static kept *_Atomic all;
    kept *entry = tk_own_alloc(sizeof *entry, 0);
    entry->block = block;
    entry->next = atomic_exchange(&all, entry);
}
