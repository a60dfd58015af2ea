/* Deep copies. */
#include "value/hooks.h"
#include "value/space.h"

#include <string.h>

static void deepen(const tk_space *space, const void *value, void *copy);

static void deepen_elements(const tk_space *sequence, tk_elements originals, tk_elements copies) {
    if (tk_type_is_flat(originals.type)) return;
    tk_space space = tk_space_of_elements(sequence);
    for (size_t index = 0; index < originals.count; index++)
        deepen(&space, tk_element(originals, index), tk_element(copies, index));
}

static void deepen_field(const tk_space *owner, const tk_field *field, const void *object, void *copy) {
    if (field->overlaps || field->bits || tk_type_is_flat(field->type)) return;
    tk_space space = tk_space_of_field(owner, field);
    if (field->type->kind != TK_KIND_SLICE) {
        deepen(&space, (const char *)object + field->offset, (char *)copy + field->offset);
        return;
    }
    tk_elements originals = tk_slice_elements(owner->type, field, object);
    if (!originals.start) return;
    tk_elements copies = tk_space_allocate_slice(owner, field, copy);
    memcpy(copies.start, originals.start, originals.count * originals.type->size);
    deepen_elements(&space, originals, copies);
}

/* Gives `copy`, which has the bytes of `value`, its own of all that it points to. */
static void deepen(const tk_space *space, const void *value, void *copy) {
    const tk_type *type = space->type;
    if (TK_HAS_HOOK(type, copy)) {
        tk_hook_copy(type, value, copy, space->arena);
    } else if (TK_HAS_HOOK(type, generate) || TK_HAS_HOOK(type, release)) {
        return; /* only the user knows what such a value owns */
    } else if (type->kind == TK_KIND_STRING || type->kind == TK_KIND_BYTES) {
        tk_span_store(type, tk_span_load(type, value), space->domain.align, copy, space->arena);
    } else if (type->kind == TK_KIND_ARRAY) {
        deepen_elements(space, tk_array_elements(type, value), tk_array_elements(type, copy));
    } else if (type->kind == TK_KIND_STRUCT) {
        for (size_t index = 0; index < type->count; index++)
            deepen_field(space, &type->fields[index], value, copy);
    }
}

void tk_value_copy(const tk_type *type, const tk_domain *domain, const void *value, void *into,
                   tk_arena *arena) {
    tk_space space = tk_space_of(&(tk_generator){.type = type, .domain = domain, .arena = arena});
    memmove(into, value, type->size);
    deepen(&space, value, into);
}
