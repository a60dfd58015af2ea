/* What the generated setters do. One that refuses its arguments fails the test. */
#include "builder/builder.h"

#include "value/value.h"

#include <string.h>

static const tk_builder_member *member_at(const tk_builder *builder, size_t index) {
    return &builder->described->members[index];
}

static const char *printed(const tk_builder *builder, const tk_type *type, const void *value) {
    tk_text text = {0};
    tk_value_print(type, value, &text);
    tk_defer(builder->t, NULL, text.data);
    return text.data;
}

static bool is_there(tk_builder *builder, const tk_builder_member *member, const void *given) {
    return given || tk_builder_refuse(builder, member, "it was given NULL");
}

static bool store_text(tk_builder *builder, const tk_builder_member *member, const tk_type *type, char *into,
                       const char *text) {
    size_t length = strlen(text);
    if (length >= type->size)
        return tk_builder_refuse(
            builder, member, "%s takes %zu bytes with its NUL, and there is room for %zu",
            printed(builder, &tk_type_string, (const void *)&text), length + 1, type->size);
    memmove(into, text, length + 1);
    memset(into + length, 0, type->size - length);
    return true;
}

static bool store(tk_builder *builder, const tk_builder_member *member, const tk_type *type, void *into,
                  const void *given) {
    if (!is_there(builder, member, given)) return false;
    if (type->kind == TK_KIND_TEXT && !type->hooks) return store_text(builder, member, type, into, given);
    memmove(into, given, type->size);
    tk_builder_deepen(builder, type, into);
    return true;
}

static bool store_bits(tk_builder *builder, const tk_builder_member *member, const tk_type *owner,
                       const tk_field *field, void *object, const void *given) {
    tk_wide number = tk_integer_load(field->type, given), scratch = 0;
    unsigned width = tk_field_width(owner, field);
    if (tk_wide_truncate(number, width, field->type->is_signed) != number)
        return tk_builder_refuse(builder, member, "%s does not fit in %u bit%s",
                                 printed(builder, field->type, given), width, width == 1 ? "" : "s");
    tk_integer_store(field->type, number, &scratch);
    tk_field_close(owner, field, object, &scratch);
    return true;
}

/* A field of `object` with its length, if it has one. Of pointers with a length, only those to bytes. */
static bool store_field(tk_builder *builder, const tk_builder_member *member, const tk_type *owner,
                        const tk_field *field, char *object, const void *given) {
    if (field->bits) return store_bits(builder, member, owner, field, object, given);
    const tk_builder_list *list = tk_list_of(builder->described, field);
    if (field->type->kind == TK_KIND_SLICE) {
        if (!is_there(builder, member, given)) return false;
        size_t length = strlen(given);
        tk_pointer_store(memcpy(tk_list_block(builder, list, length), given, length), object + field->offset);
    } else if (!store(builder, member, field->type, object + field->offset, given)) {
        return false;
    }
    if (!list || !list->length || field->type->kind == TK_KIND_ARRAY) return true;
    return tk_count_store(owner, list->length, strlen(given), object) ||
           tk_builder_refuse(builder, member, "%s cannot count %zu bytes", list->length->name, strlen(given));
}

static void set_length(tk_builder *builder, const tk_builder_member *length, const void *given) {
    const tk_builder_member *sized = builder->described->members;
    while (sized->list != length->sizes || sized->owner_offset != length->owner_offset) sized++;
    size_t count = 0, old = tk_member_elements(builder, sized).count;
    if (!tk_value_to_size(length->field->type, given, &count))
        tk_builder_refuse(builder, length, "%s is no length of %s; write a wrong one into the built value",
                          printed(builder, length->field->type, given), sized->path);
    else if (count || old || tk_count_load(length->owner, length->field, tk_member_owner(builder, length)))
        tk_member_resize(builder, sized, old < count ? old : count, count);
}

tk_builder *tk_builder_set(tk_builder *builder, size_t member, const void *given) {
    const tk_builder_member *set = member_at(builder, member);
    if (set->sizes)
        set_length(builder, set, given);
    else
        store_field(builder, set, set->owner, set->field, tk_member_owner(builder, set), given);
    return tk_builder_done(builder);
}

tk_builder *tk_builder_set_items(tk_builder *builder, size_t member, const void *items, size_t item_count) {
    const tk_builder_member *set = member_at(builder, member);
    if (!tk_member_resize(builder, set, 0, item_count)) return tk_builder_done(builder);
    tk_elements elements = tk_member_elements(builder, set);
    elements.count = item_count;
    if (items) {
        memcpy(elements.start, items, item_count * elements.type->size);
        tk_builder_deepen_elements(builder, elements);
    } else if (!item_count && set->list->storage == TK_STORED_APART) {
        tk_pointer_store(NULL, tk_member_owner(builder, set) + set->list->offset);
    }
    return tk_builder_done(builder);
}

/* testkit-waive reachability: tests/builder generates its callers */
tk_builder *tk_builder_set_string(tk_builder *builder, size_t member, const char *string) {
    const tk_builder_member *set = member_at(builder, member);
    if (set->list) return tk_builder_set_items(builder, member, string, string ? strlen(string) : 0);
    store(builder, set, &tk_type_string, tk_member_owner(builder, set) + set->field->offset,
          (const void *)&string);
    return tk_builder_done(builder);
}

/* Puts `element`, which has its own of all that it points to, in its place; past the end, the list grows. */
static void place(tk_builder *builder, const tk_builder_member *member, size_t position,
                  const void *element) {
    size_t count = tk_member_elements(builder, member).count;
    if (position >= count && !tk_member_resize(builder, member, count, position + 1)) return;
    tk_elements elements = tk_member_elements(builder, member);
    memcpy(tk_element(elements, position), element, elements.type->size);
}

static void *new_element(const tk_builder *builder, const tk_builder_member *member) {
    return tk_builder_alloc(builder, member->list->element->size, member->list->element->alignment);
}

/* testkit-waive reachability: tests/builder generates its callers */
tk_builder *tk_builder_set_at(tk_builder *builder, size_t member, size_t position, const void *given) {
    const tk_builder_member *set = member_at(builder, member);
    void *element = new_element(builder, set);
    if (position >= set->field->type->count)
        tk_builder_refuse(builder, set, "the index %zu is outside an array of %zu", position,
                          set->field->type->count);
    else if (store(builder, set, set->list->element, element, given))
        place(builder, set, position, element);
    return tk_builder_done(builder);
}

tk_builder *tk_builder_append(tk_builder *builder, size_t member, const void *given) {
    const tk_builder_member *set = member_at(builder, member);
    void *element = new_element(builder, set);
    if (store(builder, set, set->list->element, element, given))
        place(builder, set, tk_member_elements(builder, set).count, element);
    return tk_builder_done(builder);
}

static bool keys_equal(const tk_builder_list *list, const void *left, const void *right) {
    tk_type key_alone = {
        .kind = TK_KIND_STRUCT, .size = list->element->size, .fields = list->key, .count = 1};
    return tk_value_equal(&key_alone, left, right);
}

/* In place of the entry with the same key, or else after the last. Where no length says which that is, an
 * entry of zeros is free. */
static void place_entry(tk_builder *builder, const tk_builder_member *member, const void *entry) {
    const tk_builder_list *list = member->list;
    tk_elements entries = tk_member_elements(builder, member);
    bool has_gaps = list->storage == TK_STORED_INLINE && !list->length;
    size_t position = entries.count;
    for (size_t index = 0; index < entries.count; index++) {
        const void *other = tk_element(entries, index);
        if (has_gaps && tk_bytes_are_zero(other, entries.type->size)) {
            if (position == entries.count) position = index;
        } else if (keys_equal(list, other, entry)) {
            position = index;
            break;
        }
    }
    place(builder, member, position, entry);
}

/* testkit-waive reachability: tests/builder generates its callers */
tk_builder *tk_builder_set_entry(tk_builder *builder, size_t member, const void *key, const void *given) {
    const tk_builder_member *set = member_at(builder, member);
    const tk_builder_list *list = set->list;
    char *entry = new_element(builder, set);
    if (store_field(builder, set, list->element, list->key, entry, key) &&
        store_field(builder, set, list->element, list->value, entry, given))
        place_entry(builder, set, entry);
    return tk_builder_done(builder);
}

/* testkit-waive reachability: tests/builder generates its callers */
tk_builder *tk_builder_set_entries(tk_builder *builder, size_t member, const void *items, size_t item_count) {
    const tk_builder_member *set = member_at(builder, member);
    if (!item_count || !is_there(builder, set, items)) return tk_builder_done(builder);
    tk_elements entries = {set->list->element, (void *)items, item_count};
    void *entry = new_element(builder, set);
    for (size_t index = 0; index < item_count; index++) {
        store(builder, set, entries.type, entry, tk_element(entries, index));
        place_entry(builder, set, entry);
    }
    return tk_builder_done(builder);
}
