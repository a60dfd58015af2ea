/* The life of a builder: making, loading, mutating, cloning and building. */
#include "builder/builder.h"

#include "core/own.h"

#include <string.h>

void *tk_builder_alloc(const tk_builder *builder, size_t size, size_t alignment) {
    void *block = tk_own_alloc(size, alignment);
    tk_defer(builder->t, NULL, block);
    return block;
}

bool tk_builder_refuse(tk_builder *builder, const tk_builder_member *member, const char *format, ...) {
    tk_text text = {0};
    tk_text_format(&text, "the builder of %s cannot set %s: ", builder->described->type->name,
                   member ? member->path : "its value");
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&text, format, arguments);
    va_end(arguments);
    tk_origin origin = builder->origin.file ? builder->origin : builder->t->origin;
    return tk_test_fail_with(builder->t, origin, &text);
}

/* A deep copy of `object`, whose flexible array has `count` elements, of which `readable` are there. */
static char *duplicate(const tk_builder *builder, const char *object, size_t count, size_t readable) {
    const tk_type *type = builder->described->type;
    const tk_builder_list *list = builder->flexible ? builder->flexible->list : NULL;
    char *copy = list ? tk_list_block(builder, list, tk_list_extent(list, type, object, count))
                      : tk_builder_alloc(builder, type->size, type->alignment);
    /* A flexible array may start in the struct's padding, and the object may end there. */
    memcpy(copy, object, list ? list->offset + readable * list->element->size : type->size);
    tk_builder_deepen_fields(builder, type, copy);
    if (list) tk_builder_deepen_elements(builder, (tk_elements){list->element, copy + list->offset, count});
    return copy;
}

void *tk_builder_build(const tk_builder *builder) {
    return duplicate(builder, builder->draft, builder->flexible_count, builder->flexible_count);
}

tk_builder *tk_builder_new(tk_test *t, const tk_builder_class *described) {
    tk_builder *builder = tk_alloc(t, sizeof *builder);
    *builder = (tk_builder){t, described, .rooms = tk_alloc(t, described->member_count * sizeof(tk_room))};
    for (size_t index = 0; index < described->member_count; index++)
        if (!described->members[index].field) builder->flexible = &described->members[index];
    builder->draft = builder->flexible
                         ? tk_list_block(builder, builder->flexible->list, 0)
                         : tk_builder_alloc(builder, described->type->size, described->type->alignment);
    return builder;
}

tk_builder *tk_builder_clone(const tk_builder *builder) {
    tk_builder *clone = tk_builder_new(builder->t, builder->described);
    clone->draft = tk_builder_build(builder);
    clone->flexible_count = builder->flexible_count;
    return clone;
}

tk_builder *tk_builder_load(tk_builder *builder, const void *object, bool is_whole) {
    if (!object) {
        tk_builder_refuse(builder, NULL, "it was given NULL");
        return tk_builder_done(builder);
    }
    const tk_builder_list *list = builder->flexible ? builder->flexible->list : NULL;
    size_t count = list ? tk_count_load(builder->described->type, list->length, object) : 0;
    if (list && !list->length && list->terminated && is_whole)
        count = strlen((const char *)object + list->offset);
    if (list && count > TK_LIST_MAX_BYTES / list->element->size) {
        tk_builder_refuse(builder, builder->flexible, "%zu elements take more than 1 GiB", count);
    } else {
        builder->draft = duplicate(builder, object, count, is_whole ? count : 0);
        builder->flexible_count = count;
    }
    return tk_builder_done(builder);
}

static bool is_resizable(const tk_builder_member *member) {
    return member->list && member->list->storage != TK_STORED_INLINE && member->list->length &&
           !member->in_union;
}

void *tk_builder_open(tk_builder *builder) {
    builder->draft = tk_builder_build(builder);
    for (size_t index = 0; index < builder->described->member_count; index++) {
        const tk_builder_member *member = &builder->described->members[index];
        if (!is_resizable(member)) continue;
        tk_elements elements = tk_member_elements(builder, member);
        size_t extent =
            tk_list_extent(member->list, member->owner, tk_member_owner(builder, member), elements.count);
        builder->rooms[index] = (tk_room){elements.start, extent};
    }
    return builder->draft;
}

tk_builder *tk_builder_close(tk_builder *builder) {
    for (size_t index = 0; index < builder->described->member_count; index++) {
        const tk_builder_member *member = &builder->described->members[index];
        if (!is_resizable(member)) continue;
        char *owner = tk_member_owner(builder, member);
        const void *start = tk_member_elements(builder, member).start;
        size_t count = tk_count_load(member->owner, member->list->length, owner);
        tk_room room = builder->rooms[index];
        if (start && start == room.start && count > room.count) {
            tk_count_store(member->owner, member->list->length, room.count, owner);
            tk_builder_refuse(builder, member, "the change made %s %zu, and there is room for %zu",
                              member->list->length->name, count, room.count);
            count = room.count;
        }
        if (member == builder->flexible) builder->flexible_count = count;
    }
    builder->draft = tk_builder_build(builder);
    return tk_builder_done(builder);
}

tk_builder *tk_builder_from_line(tk_builder *builder, tk_origin origin) {
    builder->origin = origin;
    return builder;
}
