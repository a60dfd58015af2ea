/* The memory of one search. */
#include "linearize/memory.h"

#include "core/own.h"

#include <string.h>

void *tk_search_memory_grow(tk_search_memory *memory, tk_search_block block, size_t size) {
    size_t old = memory->sizes[block], spare = memory->limit - memory->used;
    if (size - old >= spare) {
        memory->exhausted = true;
        return NULL;
    }
    /* It doubles, but near the limit leaves the other blocks a share. */
    size_t added = old < spare / 2 ? old : spare / 2;
    if (old + added <= size) added = size + 1 - old;
    memory->used += added;
    if (memory->used > memory->peak) memory->peak = memory->used;
    memory->sizes[block] += added;
    return memory->blocks[block] = tk_own_resize(memory->blocks[block], memory->sizes[block]);
}

void *tk_search_reserve_zeroed(tk_search_memory *memory, tk_search_block block, size_t size) {
    void *data = tk_search_reserve(memory, block, size);
    return data ? memset(data, 0, size) : NULL;
}

void tk_search_memory_clear(tk_search_memory *memory) {
    for (size_t i = 0; i < TK_BLOCK_KINDS; i++) tk_own_free(memory->blocks[i]);
    *memory = (tk_search_memory){.limit = memory->limit, .peak = memory->peak};
}
