/* Sifting candidate values. */
#include "value/candidates.h"

#include <math.h>

bool tk_candidates_suit(const tk_space *space) {
    tk_kind kind = space->type->kind;
    return tk_space_is_listed(space) || (kind != TK_KIND_ARRAY && kind != TK_KIND_STRUCT);
}

static void add(tk_candidates *list, const void *value) {
    const tk_type *type = list->space->type;
    if (list->count == TK_MOST_CANDIDATES) return;
    if (list->excluded && tk_value_equal(type, list->excluded, value)) return;
    for (size_t index = 0; index < list->count; index++)
        if (tk_value_equal(type, list->values[index], value)) return;
    list->values[list->count++] = value;
}

void tk_offer_integer(tk_candidates *list, tk_wide number) {
    if (!tk_space_holds_integer(list->space, number)) return;
    void *value = tk_value_new(list->space->type, &list->storage);
    tk_integer_store(list->space->type, number, value);
    add(list, value);
}

void tk_offer_float(tk_candidates *list, long double number) {
    tk_floats range = tk_space_floats(list->space);
    if (isnan(number) || number < range.low || number > range.high) return;
    void *value = tk_value_new(list->space->type, &list->storage);
    tk_float_store(list->space->type, number, value);
    add(list, value);
}

void tk_offer_span(tk_candidates *list, tk_span span) {
    if (!tk_space_holds_span(list->space, span)) return;
    void *value = tk_value_new(list->space->type, &list->storage);
    tk_span_store(list->space->type, span, 0, value, &list->storage);
    add(list, value);
}

static bool is_null_or_nan(const tk_type *type, const void *value) {
    if (type->kind == TK_KIND_FLOAT) return isnan(tk_float_load(type, value));
    return (type->kind == TK_KIND_STRING || type->kind == TK_KIND_POINTER) && !tk_pointer_load(value);
}

/* First, last, second, last but one...: if a long list is cut short, both of its ends are in it. */
static size_t from_both_ends(size_t turn, size_t count) { return turn % 2 ? count - 1 - turn / 2 : turn / 2; }

bool tk_offer_listed(tk_candidates *list) {
    const tk_space *space = list->space;
    const tk_type *type = space->type;
    bool listed = tk_space_is_listed(space);
    size_t enumerators = type->kind == TK_KIND_ENUM && !space->is_length ? type->count : 0;
    size_t count = listed ? space->domain.oneof_count : enumerators;
    for (size_t turn = 0; turn < count && list->count < TK_MOST_CANDIDATES; turn++) {
        size_t index = count > TK_MOST_CANDIDATES ? from_both_ends(turn, count) : turn;
        const void *value = listed ? tk_space_listed(space, index) : NULL;
        if (!listed)
            tk_offer_integer(list, tk_enumerator_value(type, index));
        else if (!is_null_or_nan(type, value) && tk_space_holds(space, value))
            add(list, value);
    }
    return count > 0;
}

void tk_candidates_take(const tk_candidates *list, size_t index, void *into) {
    /* What was built here is not the hooks' to copy, and a shallow copy would outlive the storage. */
    tk_type type = *list->space->type;
    if (!tk_space_is_listed(list->space)) type.hooks = NULL;
    tk_value_copy(&type, &list->space->domain, list->values[index], into, list->space->arena);
}

size_t tk_candidates_end(tk_candidates *list) {
    tk_arena_clear(&list->storage);
    return list->count;
}
