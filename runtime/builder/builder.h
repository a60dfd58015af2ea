/* The inside of a builder: a draft of the value, and the lists in it. All its memory is the test's. */
#ifndef TK_BUILDER_BUILDER_H
#define TK_BUILDER_BUILDER_H

#include "core/test.h"
#include "value/field.h"

#include <testkit/builder_tables.h>

/* The most that one list may take. A length beyond it is a slip, and would end the process. */
enum { TK_LIST_MAX_BYTES = 1 << 30 };

/* A block that the builder made for a list, and how many elements it can take. */
typedef struct tk_room {
    const void *start;
    size_t count;
} tk_room;

struct tk_builder {
    tk_test *t;
    const tk_builder_class *described;
    const tk_builder_member *flexible; /* NULL without a flexible array */
    char *draft;
    size_t flexible_count;
    tk_room *rooms;   /* one for each member */
    tk_origin origin; /* of the call that is running; `file` is NULL if that is not known */
};

/* builder.c */

void *tk_builder_alloc(const tk_builder *builder, size_t size, size_t alignment);

/* Fails the test for a reason that concerns `member`. Returns only on another thread, and then false. */
bool tk_builder_refuse(tk_builder *builder, const tk_builder_member *member, const char *format, ...)
    TK_PRINTF(3, 4);

/* Ends a call of the user's. */
static inline tk_builder *tk_builder_done(tk_builder *builder) {
    builder->origin = (tk_origin){0};
    return builder;
}

static inline char *tk_member_owner(const tk_builder *builder, const tk_builder_member *member) {
    return builder->draft + member->owner_offset;
}

/* copy.c */

/* Gives `object`, which has the bytes of another, its own of all that it points to. */
void tk_builder_deepen(const tk_builder *builder, const tk_type *type, void *object);
void tk_builder_deepen_fields(const tk_builder *builder, const tk_type *type, void *object);
void tk_builder_deepen_elements(const tk_builder *builder, tk_elements elements);

bool tk_bytes_are_zero(const void *bytes, size_t size);

/* lists.c */

/* NULL unless `field` holds elements. */
const tk_builder_list *tk_list_of(const tk_builder_class *described, const tk_field *field);

/* The number in a length or a capacity; zero if it is negative, or if `field` is NULL. */
size_t tk_count_load(const tk_type *owner, const tk_field *field, const void *object);
bool tk_count_store(const tk_type *owner, const tk_field *field, size_t count, void *object); /* if it fits */

/* How many elements a block for `count` of them must have room for: a capacity may promise more. */
size_t tk_list_extent(const tk_builder_list *list, const tk_type *owner, const void *object, size_t count);

/* A zeroed block of exactly `extent` elements, and any terminator. For a flexible array, a whole struct. */
void *tk_list_block(const tk_builder *builder, const tk_builder_list *list, size_t extent);

/* The elements in use. A fixed array without a length uses all. */
tk_elements tk_member_elements(const tk_builder *builder, const tk_builder_member *member);

/* Makes that `count` elements: the first `kept` as they were, and the others zero. False after a refusal. */
bool tk_member_resize(tk_builder *builder, const tk_builder_member *member, size_t kept, size_t count);

/* sample.c */

/* A valid value for the self-test. Neighbouring numbers give different ones, as far as the type allows. */
void *tk_builder_sample(const tk_builder *builder, const tk_type *type, unsigned number);

/* Whether samples may be compared: a hook of the user's must not see a value that the user did not make. */
bool tk_sample_is_comparable(const tk_type *type);

#endif
