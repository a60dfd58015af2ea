/* The built-in types, and blank objects of any type. */
#include "value/value.h"

const tk_type tk_type_string = {.name = "char *", .kind = TK_KIND_STRING, .size = sizeof(char *)};
const tk_type tk_type_bytes = {.name = "tk_bytes", .kind = TK_KIND_BYTES, .size = sizeof(tk_bytes)};

void *tk_value_new(const tk_type *type, tk_arena *arena) {
    const tk_type *innermost = type;
    while (innermost->kind == TK_KIND_ARRAY && !innermost->alignment) innermost = innermost->element;
    return tk_arena_alloc(arena, type->size, innermost->alignment);
}
