/* Blocks and clean-ups that end together. Each block is a malloc of exactly its size, so that a sanitizer
 * sees a subject read past an input. An arena starts zeroed, and serves one thread at a time. */
#ifndef TK_CORE_ARENA_H
#define TK_CORE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tk_arena_entry {
    void (*cleanup)(void *context); /* NULL for a plain block */
    void *context;
} tk_arena_entry;

typedef struct tk_arena {
    tk_arena_entry *entries; /* oldest first */
    size_t count, capacity;
} tk_arena;

/* Zeroed, and never NULL. An alignment of zero means malloc's. */
void *tk_arena_alloc(tk_arena *arena, size_t size, size_t alignment);
char *tk_arena_string(tk_arena *arena, const char *text);
void tk_arena_defer(tk_arena *arena, void (*cleanup)(void *context), void *context);

/* Frees one block or runs one clean-up. */
void tk_arena_entry_end(tk_arena_entry entry);

/* Ends every entry, newest first, and leaves the arena empty and usable. */
void tk_arena_clear(tk_arena *arena);

/* Empties the arena without ending its entries: someone else has taken them. */
void tk_arena_disown(tk_arena *arena);

#endif
