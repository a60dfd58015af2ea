/* Values made by the user's hooks.
 *
 * A hook fills an object that the arena holds, and the caller gets its bytes. So the value is released once
 * and as it was made, even if the caller's object has gone or been overwritten by then. What a hook allocates
 * is the test's and not the subject's, hence the runtime scopes. */
#include "value/hooks.h"

#include "core/own.h"

#include <string.h>

typedef struct held {
    void (*release)(void *value);
    void *value;
} held;

static void release(void *context) {
    TK_RUNTIME_SCOPE;
    held *made = context;
    if (made->release) made->release(made->value);
    tk_own_free(made->value);
    tk_own_free(made);
}

static void hand_out(const tk_type *type, void *value, void *into, tk_arena *arena) {
    held *made = tk_own_alloc(sizeof *made, 0);
    *made = (held){type->hooks->release, value};
    tk_arena_defer(arena, release, made);
    memcpy(into, value, type->size);
}

void tk_hook_give_away(void *context) { ((held *)context)->release = NULL; }

void tk_hook_generate(const tk_type *type, uint64_t number, void *into, tk_arena *arena) {
    TK_RUNTIME_SCOPE;
    void *value = tk_own_alloc(type->size, type->alignment);
    type->hooks->generate(number, value);
    hand_out(type, value, into, arena);
}

void tk_hook_copy(const tk_type *type, const void *value, void *into, tk_arena *arena) {
    TK_RUNTIME_SCOPE;
    void *copy = tk_own_alloc(type->size, type->alignment);
    type->hooks->copy(value, copy);
    hand_out(type, copy, into, arena);
}
