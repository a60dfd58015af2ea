/* The elements of a draft's arrays and pointers, kept in step with their lengths and capacities. */
#include "builder/builder.h"

#include "value/value.h"

#include <string.h>

static size_t larger(size_t left, size_t right) { return left > right ? left : right; }

const tk_builder_list *tk_list_of(const tk_builder_class *described, const tk_field *field) {
    for (size_t index = 0; index < described->list_count; index++)
        if (described->lists[index].field == field) return &described->lists[index];
    return NULL;
}

size_t tk_count_load(const tk_type *owner, const tk_field *field, const void *object) {
    tk_wide scratch = 0;
    size_t count = 0;
    if (!field) return 0;
    return tk_value_to_size(field->type, tk_field_open(owner, field, object, &scratch), &count) ? count : 0;
}

static bool count_fits(const tk_type *owner, const tk_field *field, size_t count) {
    unsigned width = field->bits ? tk_field_width(owner, field) : (unsigned)field->type->size * CHAR_BIT;
    return tk_wide_truncate(count, width, field->type->is_signed) == count;
}

bool tk_count_store(const tk_type *owner, const tk_field *field, size_t count, void *object) {
    if (!count_fits(owner, field, count)) return false;
    tk_wide scratch = 0;
    tk_integer_store(field->type, count, tk_field_open(owner, field, object, &scratch));
    tk_field_close(owner, field, object, &scratch);
    return true;
}

static size_t most_elements(const tk_builder_list *list) {
    return TK_LIST_MAX_BYTES / larger(list->element->size, 1);
}

size_t tk_list_extent(const tk_builder_list *list, const tk_type *owner, const void *object, size_t count) {
    size_t capacity = tk_count_load(owner, list->capacity, object);
    return capacity > most_elements(list) ? count : larger(count, capacity); /* SIZE_MAX means "no limit" */
}

void *tk_list_block(const tk_builder *builder, const tk_builder_list *list, size_t extent) {
    size_t size = extent * list->element->size + list->terminated;
    if (list->storage == TK_STORED_APART) return tk_builder_alloc(builder, size, list->element->alignment);
    const tk_type *type = builder->described->type;
    return tk_builder_alloc(builder, larger(type->size, list->offset + size), type->alignment);
}

static size_t fixed_count(const tk_builder_list *list) {
    return list->field->type->size / larger(list->element->size, 1);
}

tk_elements tk_member_elements(const tk_builder *builder, const tk_builder_member *member) {
    const tk_builder_list *list = member->list;
    char *owner = tk_member_owner(builder, member);
    tk_elements elements = {list->element, owner + list->offset,
                            tk_count_load(member->owner, list->length, owner)};
    if (list->storage == TK_STORED_FLEXIBLY) {
        elements.count = builder->flexible_count;
    } else if (list->storage == TK_STORED_APART) {
        elements.start = tk_pointer_load(elements.start);
        if (!elements.start) elements.count = 0;
    } else if (!list->length || elements.count > fixed_count(list)) {
        elements.count = fixed_count(list);
    }
    return elements;
}

static bool can_hold(tk_builder *builder, const tk_builder_member *member, size_t count) {
    const tk_builder_list *list = member->list;
    if (list->storage == TK_STORED_INLINE && count > fixed_count(list))
        return tk_builder_refuse(builder, member, "%zu elements do not fit in an array of %zu", count,
                                 fixed_count(list));
    if (count > most_elements(list))
        return tk_builder_refuse(builder, member, "%zu elements take more than 1 GiB", count);
    const tk_field *counters[] = {list->length, list->capacity};
    for (size_t index = 0; index < TK_COUNT(counters); index++)
        if (counters[index] && !count_fits(member->owner, counters[index], count))
            return tk_builder_refuse(builder, member, "%s cannot count %zu elements", counters[index]->name,
                                     count);
    return true;
}

/* Old blocks last as long as the test, so they double. One that keeps nothing is always new, because the
 * elements to come may lie in the old one, and built values share the blocks of a union. */
static void make_room(tk_builder *builder, const tk_builder_member *member, size_t kept, size_t count) {
    const tk_builder_list *list = member->list;
    tk_elements old = tk_member_elements(builder, member);
    tk_room *room = &builder->rooms[member - builder->described->members];
    size_t size = list->element->size;
    if (kept && room->start == old.start && count <= room->count) {
        memset(tk_element(old, kept), 0, (larger(count, old.count) - kept) * size);
        return;
    }
    char *owner = tk_member_owner(builder, member);
    room->count =
        member->in_union ? tk_list_extent(list, member->owner, owner, count) : larger(count, 2 * kept);
    char *block = tk_list_block(builder, list, room->count);
    if (list->storage == TK_STORED_FLEXIBLY) {
        builder->draft = memcpy(block, builder->draft, list->offset + kept * size);
        room->start = block + list->offset;
    } else {
        if (kept) memcpy(block, old.start, kept * size);
        tk_pointer_store(block, owner + list->offset);
        room->start = block;
    }
}

bool tk_member_resize(tk_builder *builder, const tk_builder_member *member, size_t kept, size_t count) {
    const tk_builder_list *list = member->list;
    if (!can_hold(builder, member, count)) return false;
    if (list->storage == TK_STORED_INLINE)
        memset(tk_element(tk_member_elements(builder, member), kept), 0,
               (fixed_count(list) - kept) * list->element->size);
    else
        make_room(builder, member, kept, count);
    if (list->storage == TK_STORED_FLEXIBLY) builder->flexible_count = count;
    char *owner = tk_member_owner(builder, member);
    if (list->length) tk_count_store(member->owner, list->length, count, owner);
    if (list->capacity && tk_count_load(member->owner, list->capacity, owner) < count)
        tk_count_store(member->owner, list->capacity, count, owner);
    return true;
}
