/* Calling the hooks that make values, and releasing what they made. */
#ifndef TK_VALUE_HOOKS_H
#define TK_VALUE_HOOKS_H

#include "core/arena.h"

#include <testkit/type.h>

#define TK_HAS_HOOK(type, hook) ((type)->hooks && (type)->hooks->hook)

/* Each adds one clean-up to the arena, and no block. `into` need not last until the arena ends. */
void tk_hook_generate(const tk_type *type, uint64_t number, void *into, tk_arena *arena);
void tk_hook_copy(const tk_type *type, const void *value, void *into, tk_arena *arena);

/* For the context of such a clean-up, once the subject owns the value: it then frees only the arena's part.
 */
void tk_hook_give_away(void *context);

#endif
