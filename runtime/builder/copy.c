/* A builder's deep copies. They go to the code under test as inputs, so unlike those of tk_value_copy they
 * keep the room that a capacity promises, and the NUL after counted text. */
#include "builder/builder.h"

#include "value/hooks.h"

#include <string.h>

bool tk_bytes_are_zero(const void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        if (((const char *)bytes)[index]) return false;
    return true;
}

/* Zero is a field that was never set, which the user's function need not expect. */
static void deepen_by_hook(const tk_builder *builder, const tk_type *type, void *object) {
    if (tk_bytes_are_zero(object, type->size)) return;
    tk_arena arena = {0};
    void *aligned = memcpy(tk_builder_alloc(builder, type->size, type->alignment), object, type->size);
    tk_hook_copy(type, aligned, object, &arena);
    tk_defer(builder->t, arena.entries[0].cleanup, arena.entries[0].context);
    tk_arena_disown(&arena);
}

static void deepen_string(const tk_builder *builder, void *object) {
    const char *string = tk_pointer_load(object);
    if (!string) return;
    size_t size = strlen(string) + 1;
    tk_pointer_store(memcpy(tk_builder_alloc(builder, size, 0), string, size), object);
}

static void deepen_list(const tk_builder *builder, const tk_builder_list *list, const tk_type *owner,
                        char *object) {
    const void *original = tk_pointer_load(object + list->offset);
    size_t count = tk_count_load(owner, list->length, object);
    size_t extent = tk_list_extent(list, owner, object, count);
    if (!original && (count || !extent)) return;
    tk_elements copies = {list->element, tk_list_block(builder, list, extent), count};
    if (original) memcpy(copies.start, original, count * list->element->size);
    tk_pointer_store(copies.start, object + list->offset);
    tk_builder_deepen_elements(builder, copies);
}

void tk_builder_deepen_elements(const tk_builder *builder, tk_elements elements) {
    if (tk_type_is_flat(elements.type)) return;
    for (size_t index = 0; index < elements.count; index++)
        tk_builder_deepen(builder, elements.type, tk_element(elements, index));
}

void tk_builder_deepen_fields(const tk_builder *builder, const tk_type *type, void *object) {
    for (size_t index = 0; index < type->count; index++) {
        const tk_field *field = &type->fields[index];
        if (field->overlaps || field->bits || tk_type_is_flat(field->type)) continue;
        const tk_builder_list *list = tk_list_of(builder->described, field);
        if (list && list->storage == TK_STORED_APART)
            deepen_list(builder, list, type, object);
        else
            tk_builder_deepen(builder, field->type, (char *)object + field->offset);
    }
}

void tk_builder_deepen(const tk_builder *builder, const tk_type *type, void *object) {
    if (TK_HAS_HOOK(type, copy))
        deepen_by_hook(builder, type, object);
    else if (TK_HAS_HOOK(type, generate) || TK_HAS_HOOK(type, release))
        return; /* only the user knows what such a value owns */
    else if (type->kind == TK_KIND_STRING)
        deepen_string(builder, object);
    else if (type->kind == TK_KIND_ARRAY)
        tk_builder_deepen_elements(builder, tk_array_elements(type, object));
    else if (type->kind == TK_KIND_STRUCT)
        tk_builder_deepen_fields(builder, type, object);
}
