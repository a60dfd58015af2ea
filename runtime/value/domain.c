/* The bounds of a space, and whether a value lies within them. */
#include "value/space.h"

#include <math.h>
#include <string.h>

enum { LAST_ASCII = 0x7f };

static void raise_low(const tk_type *type, tk_integers *range, tk_wide low) {
    if (tk_wide_less(type, range->low, low)) range->low = low;
}

static void lower_high(const tk_type *type, tk_integers *range, tk_wide high) {
    if (tk_wide_less(type, high, range->high)) range->high = high;
}

/* How far the number lies above a multiple of the step. */
static tk_wide excess(const tk_type *type, tk_wide number, tk_wide step) {
    return tk_wide_is_negative(type, number) ? (step - -number % step) % step : number % step;
}

static tk_integers representable(const tk_space *space) {
    const tk_type *type = space->type;
    if (type->kind == TK_KIND_BOOL) return (tk_integers){0, 1, 1};
    unsigned width = space->width ? space->width : (unsigned)type->size * CHAR_BIT;
    tk_wide high = tk_wide_truncate(~(tk_wide)0, width - type->is_signed, false);
    return (tk_integers){type->is_signed ? ~high : 0, high, 1};
}

tk_integers tk_space_integers(const tk_space *space) {
    const tk_type *type = space->type;
    const tk_domain *domain = &space->domain;
    tk_integers range = representable(space);
    if (domain->min) raise_low(type, &range, tk_integer_load(type, domain->min));
    if (domain->max) lower_high(type, &range, tk_integer_load(type, domain->max));
    if (space->is_length) {
        raise_low(type, &range, space->counts.min);
        if (space->counts.max < SIZE_MAX) lower_high(type, &range, space->counts.max);
    } else if (tk_type_is_byte(type) && (domain->ascii || domain->utf8)) {
        raise_low(type, &range, 0); /* a lone byte is valid UTF-8 only if it is ASCII */
        lower_high(type, &range, LAST_ASCII);
    }
    if (domain->align > 1) {
        range.step = domain->align;
        range.low += (range.step - excess(type, range.low, range.step)) % range.step;
        range.high -= excess(type, range.high, range.step);
    }
    return range;
}

tk_floats tk_space_floats(const tk_space *space) {
    long double max = tk_float_format_of(space->type)->max;
    tk_floats range = {-max, max};
    if (space->domain.min) range.low = fmaxl(range.low, tk_float_load(space->type, space->domain.min));
    if (space->domain.max) range.high = fminl(range.high, tk_float_load(space->type, space->domain.max));
    return range;
}

tk_lengths tk_space_lengths(const tk_space *space) {
    const tk_domain *domain = &space->domain;
    tk_lengths lengths = {0, SIZE_MAX, 1};
    if (domain->has_length) lengths = (tk_lengths){domain->min_length, domain->max_length, 1};
    if (space->type->kind == TK_KIND_TEXT) {
        /* The terminator gives way only where the domain demands every byte. */
        size_t room = lengths.min < space->type->size ? space->type->size - 1 : space->type->size;
        if (lengths.max > room) lengths.max = room;
    }
    if (space->type->kind == TK_KIND_BYTES && domain->align > 1) {
        lengths.step = domain->align;
        lengths.min += (lengths.step - lengths.min % lengths.step) % lengths.step;
        lengths.max -= lengths.max % lengths.step;
    }
    return lengths;
}

size_t tk_lengths_fit(tk_lengths lengths, size_t wanted) {
    size_t length = wanted + (lengths.step - wanted % lengths.step) % lengths.step;
    if (length < lengths.min) length = lengths.min;
    return length < lengths.max ? length : lengths.max;
}

bool tk_space_holds_integer(const tk_space *space, tk_wide number) {
    tk_integers range = tk_space_integers(space);
    return !tk_wide_less(space->type, number, range.low) && !tk_wide_less(space->type, range.high, number) &&
           excess(space->type, number, range.step) == 0;
}

static bool holds_float(const tk_space *space, long double number) {
    const tk_domain *domain = &space->domain;
    return (!domain->min || number >= tk_float_load(space->type, domain->min)) &&
           (!domain->max || number <= tk_float_load(space->type, domain->max));
}

bool tk_space_holds_span(const tk_space *space, tk_span span) {
    tk_lengths lengths = tk_space_lengths(space);
    if (!span.start) return !space->domain.has_length;
    if (span.length < lengths.min || span.length > lengths.max || span.length % lengths.step) return false;
    if (space->type->kind != TK_KIND_BYTES && memchr(span.start, '\0', span.length)) return false;
    return (!space->domain.ascii || tk_span_is_ascii(span)) && (!space->domain.utf8 || tk_span_is_utf8(span));
}

static bool holds_elements(const tk_space *sequence, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    for (size_t index = 0; elements.start && index < elements.count; index++)
        if (!tk_space_holds(&space, tk_element(elements, index))) return false;
    return true;
}

static bool holds_field(const tk_space *owner, const tk_field *field, const void *object) {
    tk_wide scratch = 0;
    tk_space space = tk_space_of_field(owner, field);
    if (!tk_space_generates(owner, field)) return true;
    if (field->type->kind != TK_KIND_SLICE)
        return tk_space_holds(&space, tk_field_open(owner->type, field, object, &scratch));
    return space.in_union || holds_elements(&space, tk_slice_elements(owner->type, field, object));
}

static bool is_one_of(const tk_space *space, const void *value) {
    for (size_t index = 0; index < space->domain.oneof_count; index++)
        if (tk_value_equal(space->type, tk_space_listed(space, index), value)) return true;
    return false;
}

bool tk_space_holds(const tk_space *space, const void *value) {
    const tk_type *type = space->type;
    if (space->in_union && !tk_type_is_flat(type)) return true;
    if (tk_space_is_listed(space) && !is_one_of(space, value)) return false;
    switch (type->kind) {
    case TK_KIND_BOOL:
    case TK_KIND_INTEGER:
    case TK_KIND_ENUM: return tk_space_holds_integer(space, tk_integer_load(type, value));
    case TK_KIND_FLOAT: return holds_float(space, tk_float_load(type, value));
    case TK_KIND_STRING:
    case TK_KIND_TEXT:
    case TK_KIND_BYTES: return tk_space_holds_span(space, tk_span_load(type, value));
    case TK_KIND_ARRAY: return holds_elements(space, tk_array_elements(type, value));
    case TK_KIND_STRUCT:
        for (size_t index = 0; index < type->count; index++)
            if (!holds_field(space, &type->fields[index], value)) return false;
        return true;
    default: return true;
    }
}
