/* Values that are easy to confuse with a given one.
 *
 * A relative is a copy with one variation applied. A variation replaces pointers and never writes through
 * them, because the copy may be shallow or a hook's. */
#include "core/own.h"
#include "value/candidates.h"

#include <math.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { ENOUGH_VARIATIONS = 12 };

static void offer_integers(tk_candidates *list, tk_wide number) {
    static const unsigned narrower_types[] = {8, 16, 32, 64};
    const tk_space *space = list->space;
    unsigned width = space->width ? space->width : (unsigned)space->type->size * CHAR_BIT;
    tk_wide step = tk_space_integers(space).step;
    tk_offer_integer(list, number - step);
    tk_offer_integer(list, number + step);
    if (space->is_length) {
        tk_offer_integer(list, number / 2 / step * step);
        return;
    }
    /* The highest bit that the domain lets change. */
    for (size_t bit = width, before = list->count; bit-- && list->count == before;)
        tk_offer_integer(list, tk_wide_truncate(number ^ (tk_wide)1 << bit, width, space->type->is_signed));
    for (size_t index = 0; index < COUNT(narrower_types) && narrower_types[index] + 1 < width; index++)
        tk_offer_integer(list, number ^ (tk_wide)1 << narrower_types[index]);
    if (space->type->is_signed) tk_offer_integer(list, -number);
}

static void offer_floats(tk_candidates *list, long double number) {
    tk_offer_float(list, tk_float_next(list->space->type, number, INFINITY));
    tk_offer_float(list, tk_float_next(list->space->type, number, -INFINITY));
    tk_offer_float(list, -number);
    tk_offer_float(list, truncl(number));
    tk_offer_float(list, number + 0.5L);
    tk_offer_float(list, number * 2);
}

/* Replaces the bytes from `start` up to `end` with `count` of `filler`. */
static void offer_edit(tk_candidates *list, tk_span span, size_t start, size_t end, size_t count,
                       int filler) {
    size_t length = start + count + (span.length - end);
    char *edited = tk_own_alloc(length, 0);
    memcpy(edited, span.start, start);
    memset(edited + start, filler, count);
    memcpy(edited + start + count, span.start + end, span.length - end);
    tk_offer_span(list, (tk_span){edited, length});
    tk_own_free(edited);
}

/* Changes the character that covers `position`, and keeps the length. */
static void offer_other_character(tk_candidates *list, tk_span span, size_t position) {
    bool utf8 = list->space->domain.utf8;
    size_t start = utf8 ? tk_span_boundary(span, position) : position;
    size_t end = position + 1;
    while (utf8 && tk_span_boundary(span, end) != end) end++;
    offer_edit(list, span, start, end, end - start, span.start[start] == 'a' ? 'b' : 'a');
}

static void offer_prefix(tk_candidates *list, tk_span span, size_t length) {
    tk_offer_span(list,
                  (tk_span){span.start, list->space->domain.utf8 ? tk_span_boundary(span, length) : length});
}

static void offer_spans(tk_candidates *list, tk_span span) {
    enum { HIGH_BIT = 0x80, CASE_BIT = 'a' ^ 'A' };
    if (!span.start) span = (tk_span){"", 0};
    size_t step = tk_space_lengths(list->space).step;
    size_t end = span.length;
    offer_prefix(list, span, end > step ? end - step : 0);
    offer_edit(list, span, end, end, step, 'a');
    if (end) {
        offer_other_character(list, span, end - 1);
        offer_edit(list, span, end - 1, end, 1, span.start[end - 1] ^ HIGH_BIT);
        offer_other_character(list, span, 0);
        offer_other_character(list, span, end / 2);
        int lower = span.start[0] | CASE_BIT;
        if (lower >= 'a' && lower <= 'z') offer_edit(list, span, 0, 1, 1, span.start[0] ^ CASE_BIT);
    }
    offer_edit(list, span, end, end, step, '\0');
    offer_edit(list, span, end, end, step, ' ');
    offer_prefix(list, span, end / 2 / step * step);
}

static void offer_relatives(tk_candidates *list) {
    const tk_type *type = list->space->type;
    const void *value = list->excluded;
    if ((list->space->in_union && !tk_type_is_flat(type)) || tk_offer_listed(list)) return;
    switch (type->kind) {
    case TK_KIND_BOOL:
    case TK_KIND_INTEGER:
    case TK_KIND_ENUM: offer_integers(list, tk_integer_load(type, value)); break;
    case TK_KIND_FLOAT: offer_floats(list, tk_float_load(type, value)); break;
    case TK_KIND_STRING:
    case TK_KIND_TEXT:
    case TK_KIND_BYTES: offer_spans(list, tk_span_load(type, value)); break;
    default: break;
    }
}

static size_t count_variations(const tk_space *space, const void *value);
static void vary(const tk_space *space, size_t index, void *value);

/* The parts of a value take turns: the first variation of each, then the second of each, and so on. */
typedef struct turns {
    size_t *counts; /* of each part's variations */
    size_t parts;
} turns;

/* A dozen in all, or more if that is what it takes to vary every part once. Frees the turns. */
static size_t count_turns(turns all) {
    size_t total = 0;
    size_t varied = 0;
    for (size_t part = 0; part < all.parts; part++) {
        total += all.counts[part];
        varied += all.counts[part] > 0;
    }
    tk_own_free(all.counts);
    size_t enough = varied > ENOUGH_VARIATIONS ? varied : ENOUGH_VARIATIONS;
    return total < enough ? total : enough;
}

/* Returns the part whose turn `index` is, and makes `index` one of that part's. Frees the turns. */
static size_t take_turn(turns all, size_t *index) {
    for (size_t round = 0, left = *index;; round++) {
        for (size_t part = 0; part < all.parts; part++) {
            if (all.counts[part] <= round || left--) continue;
            tk_own_free(all.counts);
            *index = round;
            return part;
        }
    }
}

/* Of a sequence, the last, the first and the middle element vary. */
enum { VARIED_ELEMENTS = 3 };

static void *varied_element(tk_elements elements, size_t part) {
    const size_t positions[VARIED_ELEMENTS] = {elements.count - 1, 0, (elements.count - 1) / 2};
    return tk_element(elements, positions[part]);
}

static turns turns_of_elements(const tk_space *sequence, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    turns all = {tk_own_alloc(VARIED_ELEMENTS * sizeof(size_t), 0), 0};
    for (; elements.start && all.parts < elements.count && all.parts < VARIED_ELEMENTS; all.parts++)
        all.counts[all.parts] = count_variations(&space, varied_element(elements, all.parts));
    return all;
}

static void vary_elements(const tk_space *sequence, size_t index, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    size_t part = take_turn(turns_of_elements(sequence, elements), &index);
    vary(&space, index, varied_element(elements, part));
}

static turns turns_of_fields(const tk_space *owner, const void *object) {
    const tk_type *type = owner->type;
    turns all = {tk_own_alloc(type->count * sizeof(size_t), 0), type->count};
    for (size_t part = 0; part < type->count; part++) {
        const tk_field *field = &type->fields[part];
        if (!tk_space_generates(owner, field)) continue;
        tk_wide scratch = 0;
        tk_space space = tk_space_of_field(owner, field);
        if (field->type->kind != TK_KIND_SLICE)
            all.counts[part] = count_variations(&space, tk_field_open(type, field, object, &scratch));
        else if (!space.in_union)
            all.counts[part] = count_turns(turns_of_elements(&space, tk_slice_elements(type, field, object)));
    }
    return all;
}

/* Moves a slice that had `old_count` elements to a block of the length that it has now. */
static tk_elements reallocate_slice(const tk_space *owner, const tk_field *slice, size_t old_count,
                                    void *object) {
    const void *old = tk_slice_elements(owner->type, slice, object).start;
    tk_elements elements = tk_space_allocate_slice(owner, slice, object);
    size_t kept = old_count < elements.count ? old_count : elements.count;
    if (old) memcpy(elements.start, old, kept * elements.type->size);
    tk_space sequence = tk_space_of_field(owner, slice);
    tk_space space = tk_space_of_elements(&sequence);
    for (size_t at = old ? kept : 0; at < elements.count; at++)
        tk_space_plain(&space, tk_element(elements, at));
    return elements;
}

static void vary_fields(const tk_space *owner, size_t index, void *object) {
    const tk_type *type = owner->type;
    const tk_field *field = &type->fields[take_turn(turns_of_fields(owner, object), &index)];
    tk_space space = tk_space_of_field(owner, field);
    if (field->type->kind == TK_KIND_SLICE) {
        size_t count = tk_slice_elements(type, field, object).count;
        vary_elements(&space, index, reallocate_slice(owner, field, count, object));
        return;
    }
    tk_wide scratch = 0;
    void *value = tk_field_open(type, field, object, &scratch);
    size_t old_count = 0;
    if (space.is_length) (void)tk_value_to_size(field->type, value, &old_count);
    vary(&space, index, value);
    tk_field_close(type, field, object, &scratch);
    for (size_t at = 0; at < type->count && !owner->in_union; at++)
        if (type->fields[at].length == field && !type->fields[at].overlaps)
            reallocate_slice(owner, &type->fields[at], old_count, object);
}

static size_t count_variations(const tk_space *space, const void *value) {
    if (tk_space_is_hooked(space)) return 0;
    if (space->type->kind == TK_KIND_ARRAY)
        return count_turns(turns_of_elements(space, tk_array_elements(space->type, value)));
    if (!tk_candidates_suit(space)) return count_turns(turns_of_fields(space, value));
    tk_candidates list = {.space = space, .excluded = value};
    offer_relatives(&list);
    return tk_candidates_end(&list);
}

static void vary(const tk_space *space, size_t index, void *value) {
    if (tk_candidates_suit(space)) {
        tk_candidates list = {.space = space, .excluded = value};
        offer_relatives(&list);
        tk_candidates_take(&list, index, value);
        tk_candidates_end(&list);
    } else if (space->type->kind == TK_KIND_ARRAY) {
        vary_elements(space, index, tk_array_elements(space->type, value));
    } else {
        vary_fields(space, index, value);
    }
}

static void make_relative(const tk_space *space, const void *value, size_t variation, void *into) {
    tk_value_copy(space->type, &space->domain, value, into, space->arena);
    vary(space, variation, into);
}

/* An `equal` hook may overlook a variation, and the rest of the value may lie outside the domain. */
static bool is_usable(const tk_space *space, const void *value, size_t variation) {
    tk_arena arena = {0};
    tk_random random = *space->random;
    tk_space trial = *space;
    trial.arena = &arena;
    trial.random = &random;
    void *relative = tk_value_new(space->type, &arena);
    make_relative(&trial, value, variation, relative);
    bool usable = !tk_value_equal(space->type, value, relative) && tk_space_holds(space, relative);
    tk_arena_clear(&arena);
    return usable;
}

bool tk_value_relative(const tk_generator *generator, const void *value, size_t index, void *into) {
    tk_space space = tk_space_of(generator);
    size_t count = count_variations(&space, value);
    for (size_t variation = 0; variation < count; variation++) {
        if (!is_usable(&space, value, variation) || index--) continue;
        make_relative(&space, value, variation, into);
        return true;
    }
    return false;
}
