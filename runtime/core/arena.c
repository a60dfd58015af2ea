/* Blocks and clean-ups that end together. */
#include "core/arena.h"

#include "core/own.h"

#include <string.h>

void tk_arena_defer(tk_arena *arena, void (*cleanup)(void *context), void *context) {
    if (arena->count == arena->capacity) {
        arena->capacity = arena->capacity ? arena->capacity * 2 : 16;
        arena->entries = tk_own_resize(arena->entries, arena->capacity * sizeof *arena->entries);
    }
    arena->entries[arena->count++] = (tk_arena_entry){cleanup, context};
}

void *tk_arena_alloc(tk_arena *arena, size_t size, size_t alignment) {
    void *block = tk_own_alloc(size, alignment);
    tk_arena_defer(arena, NULL, block);
    return block;
}

char *tk_arena_string(tk_arena *arena, const char *text) {
    TK_RUNTIME_SCOPE;
    size_t size = strlen(text) + 1;
    return memcpy(tk_arena_alloc(arena, size, 0), text, size);
}

void tk_arena_entry_end(tk_arena_entry entry) {
    if (entry.cleanup)
        entry.cleanup(entry.context);
    else
        tk_own_free(entry.context);
}

void tk_arena_clear(tk_arena *arena) {
    while (arena->count) tk_arena_entry_end(arena->entries[--arena->count]);
    tk_arena_disown(arena);
}

void tk_arena_disown(tk_arena *arena) {
    tk_own_free(arena->entries);
    *arena = (tk_arena){0};
}
