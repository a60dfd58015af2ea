/* Boundary values. */
#include "core/own.h"
#include "value/candidates.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { LONGEST_EDGE = 4096 };

/* Where small buffers and one-byte counters end. */
static const size_t telling_lengths[] = {16, 17, 31, 32, 64, 255, 256};

static tk_wide round_up(tk_wide number, tk_wide step) { return (number + step - 1) / step * step; }

static void offer_integers(tk_candidates *list) {
    /* Just past what a char, a short, an int, an unsigned and a double hold. */
    static const uint64_t overflowing[] = {0x100, 0x10000, 0x80000000, 0x100000000, 0x20000000000001};
    tk_integers range = tk_space_integers(list->space);
    tk_offer_integer(list, 0);
    tk_offer_integer(list, range.step);
    if (list->space->type->is_signed) tk_offer_integer(list, -range.step);
    tk_offer_integer(list, range.high);
    tk_offer_integer(list, range.low);
    for (size_t index = 0; index < COUNT(overflowing); index++)
        tk_offer_integer(list, round_up(overflowing[index], range.step));
    tk_offer_integer(list, range.high - range.step);
    tk_offer_integer(list, range.low + range.step);
}

/* Only the outermost slices grow long, or their sizes would multiply. */
static void offer_counts(tk_candidates *list) {
    tk_integers range = tk_space_integers(list->space);
    tk_offer_integer(list, range.low);
    if (list->space->depth >= TK_DEEPEST_SLICE) return;
    tk_offer_integer(list, range.low + range.step);
    if (list->space->depth > 0) return;
    for (size_t index = 0; index < COUNT(telling_lengths); index++)
        tk_offer_integer(list, round_up(telling_lengths[index], range.step));
    if (range.high <= LONGEST_EDGE) tk_offer_integer(list, range.high);
}

/* No infinity and no negative zero: much correct code refuses the one, or tells the other from zero. */
static void offer_floats(tk_candidates *list) {
    const tk_type *type = list->space->type;
    tk_floats range = tk_space_floats(list->space);
    const long double numbers[] = {
        0,
        1,
        -1,
        range.high,
        range.low,
        0.1L,        /* inexact in binary */
        0x1p24L + 1, /* too precise for a float */
        0x1p64L,     /* too large for an integer */
        tk_float_format_of(type)->min_normal,
        tk_float_next(type, 0, 1),
    };
    for (size_t index = 0; index < COUNT(numbers); index++) tk_offer_float(list, numbers[index]);
}

/* Letters that end with as many of the ending's characters as fit. */
static void offer_text(tk_candidates *list, size_t length, tk_span ending) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    size_t kept = tk_span_boundary(ending, length);
    char *text = tk_own_alloc(length, 0);
    for (size_t index = 0; index < length; index++) text[index] = letters[index % (sizeof letters - 1)];
    memcpy(text + length - kept, ending.start, kept);
    tk_offer_span(list, (tk_span){text, length});
    tk_own_free(text);
}

static void offer_spans(tk_candidates *list) {
#define ENDING(literal) \
    { literal, sizeof(literal) - 1 }
    static const tk_span endings[] = {
        ENDING("\0b"),
        ENDING("\0"),
        ENDING("\xff\xfe\x80"),
        ENDING("\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80"), /* UTF-8 sequences of two, three and four bytes */
        ENDING(" \"%s'\\ "),
    };
#undef ENDING
    const tk_span none = {"", 0};
    tk_lengths lengths = tk_space_lengths(list->space);
    offer_text(list, tk_lengths_fit(lengths, 0), none);
    offer_text(list, tk_lengths_fit(lengths, 1), none);
    for (size_t index = 0; index < COUNT(endings); index++)
        offer_text(list, tk_lengths_fit(lengths, endings[index].length + 1), endings[index]);
    for (size_t index = 0; index < COUNT(telling_lengths); index++)
        offer_text(list, tk_lengths_fit(lengths, telling_lengths[index]), none);
    if (lengths.max <= LONGEST_EDGE) offer_text(list, lengths.max, none);
}

static void offer_edges(tk_candidates *list) {
    if (tk_offer_listed(list)) return;
    switch (list->space->type->kind) {
    case TK_KIND_BOOL:
    case TK_KIND_INTEGER:
    case TK_KIND_ENUM: (list->space->is_length ? offer_counts : offer_integers)(list); break;
    case TK_KIND_FLOAT: offer_floats(list); break;
    case TK_KIND_STRING:
    case TK_KIND_TEXT:
    case TK_KIND_BYTES: offer_spans(list); break;
    default: break;
    }
}

static size_t count_edges(const tk_space *space);

static size_t count_element_edges(const tk_space *sequence) {
    bool is_slice = sequence->type->kind == TK_KIND_SLICE;
    if (is_slice ? sequence->in_union || sequence->depth >= TK_DEEPEST_SLICE : sequence->type->count == 0)
        return 0;
    tk_space space = tk_space_of_elements(sequence);
    return count_edges(&space);
}

static size_t count_field_edges(const tk_space *owner) {
    size_t most = 0;
    for (size_t index = 0; index < owner->type->count; index++) {
        const tk_field *field = &owner->type->fields[index];
        tk_space space = tk_space_of_field(owner, field);
        size_t count = tk_space_generates(owner, field) ? count_edges(&space) : 0;
        if (count > most) most = count;
    }
    return most;
}

static size_t count_edges(const tk_space *space) {
    if (tk_space_is_hooked(space)) return 0;
    if (space->type->kind == TK_KIND_ARRAY || space->type->kind == TK_KIND_SLICE)
        return count_element_edges(space);
    if (!tk_candidates_suit(space)) return count_field_edges(space);
    tk_candidates list = {.space = space};
    offer_edges(&list);
    return tk_candidates_end(&list);
}

static void make_edge(const tk_space *space, size_t index, void *into);

/* The index-th edge, going round again after the last; a plain value where there is none. */
static void make_part(const tk_space *space, size_t edges, size_t index, void *into) {
    if (edges)
        make_edge(space, index % edges, into);
    else
        tk_space_plain(space, into);
}

/* An array has one edge throughout. A slice runs through them all, since at some indices it is empty. */
static void make_elements(const tk_space *sequence, size_t index, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    size_t edges = count_element_edges(sequence);
    size_t period = sequence->type->kind == TK_KIND_SLICE ? edges : 1;
    for (size_t at = 0; at < elements.count; at++) {
        void *element = tk_element(elements, at);
        if (edges && at >= period)
            tk_value_copy(space.type, &space.domain, tk_element(elements, at - period), element, space.arena);
        else
            make_part(&space, edges, index + at, element);
    }
}

static void make_fields(const tk_space *owner, size_t index, void *object) {
    const tk_type *type = owner->type;
    for (size_t at = 0; at < type->count; at++) {
        const tk_field *field = &type->fields[at];
        if (field->type->kind == TK_KIND_SLICE || !tk_space_generates(owner, field)) continue;
        tk_wide scratch = 0;
        tk_space space = tk_space_of_field(owner, field);
        make_part(&space, count_edges(&space), index, tk_field_open(type, field, object, &scratch));
        tk_field_close(type, field, object, &scratch);
    }
    /* Slices come last, when their lengths are known. */
    for (size_t at = 0; at < type->count; at++) {
        const tk_field *field = &type->fields[at];
        if (field->type->kind != TK_KIND_SLICE || field->overlaps || owner->in_union) continue;
        tk_space space = tk_space_of_field(owner, field);
        make_elements(&space, index, tk_space_allocate_slice(owner, field, object));
    }
}

static void make_edge(const tk_space *space, size_t index, void *into) {
    if (tk_candidates_suit(space)) {
        tk_candidates list = {.space = space};
        offer_edges(&list);
        tk_candidates_take(&list, index, into);
        tk_candidates_end(&list);
    } else if (space->type->kind == TK_KIND_ARRAY) {
        make_elements(space, index, tk_array_elements(space->type, into));
    } else {
        make_fields(space, index, into);
    }
}

bool tk_value_edge(const tk_generator *generator, size_t index, void *into) {
    tk_space space = tk_space_of(generator);
    if (index >= count_edges(&space)) return false;
    memset(into, 0, space.type->size);
    make_edge(&space, index, into);
    return true;
}
