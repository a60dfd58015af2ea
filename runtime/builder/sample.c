/* The values that a builder's self-test sets. Any struct has some, since they need be valid only for copying.
 */
#include "builder/builder.h"

#include "value/hooks.h"

#include <string.h>

static void fill(const tk_builder *builder, const tk_type *type, unsigned number, void *into);

static void fill_elements(const tk_builder *builder, tk_elements elements, unsigned number) {
    for (size_t index = 0; index < elements.count; index++)
        fill(builder, elements.type, number + (unsigned)index, tk_element(elements, index));
}

static void fill_by_hook(const tk_builder *builder, const tk_type *type, unsigned number, void *into) {
    if (!type->hooks->generate) return;
    tk_arena arena = {0};
    tk_hook_generate(type, number, into, &arena);
    tk_defer(builder->t, arena.entries[0].cleanup, arena.entries[0].context);
    tk_arena_disown(&arena);
}

/* A slice gets one element. The children of a tree stay empty, so that it ends. */
static void fill_list(const tk_builder *builder, const tk_type *owner, const tk_builder_list *list,
                      unsigned number, char *object) {
    bool is_slice = list->field->type->kind == TK_KIND_SLICE;
    if (list->storage == TK_STORED_APART) {
        tk_elements elements = {list->element, is_slice ? tk_list_block(builder, list, 1) : NULL, is_slice};
        fill_elements(builder, elements, number);
        tk_pointer_store(elements.start, object + list->offset);
    }
    if (list->length) tk_count_store(owner, list->length, is_slice, object);
    if (list->capacity) tk_count_store(owner, list->capacity, is_slice, object);
}

static void fill_fields(const tk_builder *builder, const tk_type *type, unsigned number, char *object) {
    for (const tk_field *field = type->fields; field != type->fields + type->count; field++) {
        if (field->overlaps && !tk_type_is_flat(field->type)) continue;
        tk_wide scratch = 0;
        fill(builder, field->type, number, tk_field_open(type, field, object, &scratch));
        tk_field_close(type, field, object, &scratch);
    }
    for (const tk_field *field = type->fields; field != type->fields + type->count; field++) {
        const tk_builder_list *list = tk_list_of(builder->described, field);
        if (list && !field->overlaps) fill_list(builder, type, list, number, object);
    }
}

static void fill(const tk_builder *builder, const tk_type *type, unsigned number, void *into) {
    static const char *const words[] = {"ash", "birch", "cedar", "deal"};
    const char *word = words[number % TK_COUNT(words)];
    if (type->hooks) {
        fill_by_hook(builder, type, number, into);
        return;
    }
    switch (type->kind) {
    case TK_KIND_BOOL: tk_integer_store(type, number % 2, into); break;
    case TK_KIND_INTEGER: tk_integer_store(type, 1 + number % 100, into); break;
    case TK_KIND_ENUM: tk_integer_store(type, tk_enumerator_value(type, number % type->count), into); break;
    case TK_KIND_FLOAT: tk_float_store(type, number + 0.5L, into); break;
    case TK_KIND_STRING:
    case TK_KIND_POINTER: tk_pointer_store(word, into); break;
    case TK_KIND_TEXT: memcpy(into, word, type->size ? strnlen(word, type->size - 1) : 0); break;
    case TK_KIND_ARRAY: fill_elements(builder, tk_array_elements(type, into), number); break;
    case TK_KIND_STRUCT:
        if (type->count) fill_fields(builder, type, number, into);
        break;
    case TK_KIND_OPAQUE: memset(into, (int)(number % 2), type->size); break;
    case TK_KIND_BYTES:
    case TK_KIND_SLICE: break;
    }
}

void *tk_builder_sample(const tk_builder *builder, const tk_type *type, unsigned number) {
    void *sample = tk_builder_alloc(builder, type->size, type->alignment);
    fill(builder, type, number, sample);
    return sample;
}

bool tk_sample_is_comparable(const tk_type *type) {
    /* Without `equal`, a copy that a hook made need not compare equal. */
    if (type->hooks) return type->hooks->generate && (type->hooks->equal || !type->hooks->copy);
    if (type->element) return tk_sample_is_comparable(type->element);
    for (size_t index = 0; type->kind == TK_KIND_STRUCT && index < type->count; index++)
        if (!tk_sample_is_comparable(type->fields[index].type)) return false;
    return true;
}
