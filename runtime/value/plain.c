/* Ordinary values, drawn at random. */
#include "core/own.h"
#include "value/hooks.h"
#include "value/space.h"

#include <math.h>
#include <string.h>

enum {
    VARIETY = 1000, /* how many numbers a draw chooses from */
    SHORTEST = 3,
    LONGEST = 8,
    POINTED_BYTES = 64,
    HOOK_ATTEMPTS = 200,
};

static size_t draw_below(const tk_space *space, size_t count) {
    return (size_t)tk_random_between(space->random, 0, count - 1);
}

/* How many steps lie between two members, up to those that give VARIETY values. */
static size_t steps_between(tk_wide low, tk_wide high, tk_wide step) {
    tk_wide steps = (high - low) / step;
    return steps < VARIETY ? (size_t)steps : VARIETY - 1;
}

/* The first VARIETY positive members, or what the domain has instead where it holds too few of those. */
static tk_integers plain_integers(const tk_space *space, tk_integers all) {
    enum { FEW = 100, MANY = 256 };
    const tk_type *type = space->type;
    tk_wide step = all.step;
    tk_wide breadth = steps_between(all.low, all.high, step) * step;
    tk_integers lowest = {all.low, all.low + breadth, step};
    tk_integers highest = {all.high - breadth, all.high, step};
    if (tk_wide_less(type, all.high, step)) return space->domain.min ? lowest : highest;
    if (!tk_wide_less(type, all.low, step * (VARIETY / 2))) return lowest;
    tk_wide low = tk_wide_less(type, all.low, step) ? step : all.low;
    tk_wide high = tk_wide_less(type, all.high, step * VARIETY) ? all.high : step * VARIETY;
    bool narrow = low == high || (steps_between(low, high, step) < FEW && breadth / step >= MANY);
    return narrow ? highest : (tk_integers){low, high, step};
}

/* One of the allowed lengths from `shortest` to `longest`, or the nearest to those. */
static size_t draw_length(const tk_space *space, tk_lengths allowed, size_t shortest, size_t longest) {
    return tk_lengths_fit(allowed, shortest + draw_below(space, longest - shortest + 1));
}

static size_t draw_count(const tk_space *space, tk_integers all) {
    size_t most = (size_t)all.high == all.high ? (size_t)all.high : SIZE_MAX;
    tk_lengths allowed = {(size_t)all.low, most, (size_t)all.step};
    if (space->depth >= TK_DEEPEST_SLICE) return allowed.min;
    return space->depth ? draw_length(space, allowed, 1, 2) : draw_length(space, allowed, SHORTEST, LONGEST);
}

static tk_wide draw_integer(const tk_space *space) {
    tk_integers all = tk_space_integers(space);
    if (tk_wide_less(space->type, all.high, all.low)) return space->is_length ? 0 : all.low;
    if (space->is_length) return draw_count(space, all);
    tk_integers range = plain_integers(space, all);
    return range.low + draw_below(space, steps_between(range.low, range.high, range.step) + 1) * range.step;
}

typedef bool eligibility(const tk_space *space, size_t index);

/* Uniform over the indices that are eligible. If none is, the domain is empty and the first must do. */
static size_t draw_eligible(const tk_space *space, size_t count, eligibility *is_eligible) {
    size_t chosen = 0;
    size_t seen = 0;
    for (size_t index = 0; index < count; index++)
        if (is_eligible(space, index) && draw_below(space, ++seen) == 0) chosen = index;
    return chosen;
}

static bool enumerator_is_eligible(const tk_space *space, size_t index) {
    return tk_space_holds_integer(space, tk_enumerator_value(space->type, index));
}

static bool listed_is_eligible(const tk_space *space, size_t index) {
    tk_space unlisted = *space;
    unlisted.domain.oneof_count = 0;
    return tk_space_holds(&unlisted, tk_space_listed(space, index));
}

static tk_wide draw_enumerator(const tk_space *space) {
    if (space->type->count == 0 || space->is_length) return draw_integer(space);
    return tk_enumerator_value(space->type, draw_eligible(space, space->type->count, enumerator_is_eligible));
}

/* A multiple of a power of two, so that it passes through decimal text and narrower types unharmed. */
static long double draw_float(const tk_space *space) {
    tk_floats all = tk_space_floats(space);
    if (all.low >= all.high) return all.low;
    long double low = fmaxl(all.low, 1);
    if (all.high <= 1) low = space->domain.min ? all.low : all.high - fmaxl(VARIETY, -all.high);
    low = fmaxl(low, all.low);
    long double finest = fabsl(tk_float_next(space->type, low, all.high) - low);
    long double step = fmaxl(0.25L, finest);
    while (step > finest && (all.high - low) / step < VARIETY) step /= 2;
    long double number = (ceill(low / step) + (long double)draw_below(space, VARIETY)) * step;
    return fminl(number, all.high);
}

static void draw_letters(const tk_space *space, char *into, size_t length) {
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    for (size_t index = 0; index < length; index++)
        into[index] = alphabet[draw_below(space, sizeof alphabet - 1)];
}

static void plain_span(const tk_space *space, void *into) {
    size_t length = draw_length(space, tk_space_lengths(space), SHORTEST, LONGEST);
    char *letters = tk_own_alloc(length, 0);
    draw_letters(space, letters, length);
    tk_span_store(space->type, (tk_span){letters, length}, space->domain.align, into, space->arena);
    tk_own_free(letters);
}

static void plain_elements(const tk_space *sequence, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    const tk_domain *domain = &space.domain;
    bool any_byte =
        tk_type_is_byte(space.type) && !domain->min && !domain->max && !domain->oneof && !domain->align;
    if (any_byte && sequence->type->kind == TK_KIND_SLICE)
        draw_letters(&space, elements.start, elements.count);
    else
        for (size_t index = 0; index < elements.count; index++)
            tk_space_plain(&space, tk_element(elements, index));
}

static void plain_struct(const tk_space *owner, void *object) {
    const tk_type *type = owner->type;
    for (size_t index = 0; index < type->count; index++) {
        const tk_field *field = &type->fields[index];
        if (field->type->kind == TK_KIND_SLICE || !tk_space_generates(owner, field)) continue;
        tk_wide scratch = 0;
        tk_space space = tk_space_of_field(owner, field);
        tk_space_plain(&space, tk_field_open(type, field, object, &scratch));
        tk_field_close(type, field, object, &scratch);
    }
    /* Slices come last, when their lengths are known. */
    for (size_t index = 0; index < type->count; index++) {
        const tk_field *field = &type->fields[index];
        if (field->type->kind != TK_KIND_SLICE || field->overlaps || owner->in_union) continue;
        tk_space space = tk_space_of_field(owner, field);
        plain_elements(&space, tk_space_allocate_slice(owner, field, object));
    }
}

/* A hook knows nothing of the domain, so its values are sifted. */
static void plain_by_hook(const tk_space *space, void *into) {
    for (unsigned attempt = 0; attempt < HOOK_ATTEMPTS; attempt++) {
        tk_hook_generate(space->type, 1 + draw_below(space, VARIETY), into, space->arena);
        if (tk_space_holds(space, into)) return;
    }
}

static void plain_by_kind(const tk_space *space, void *into) {
    const tk_type *type = space->type;
    switch (type->kind) {
    case TK_KIND_BOOL:
    case TK_KIND_INTEGER: tk_integer_store(type, draw_integer(space), into); break;
    case TK_KIND_ENUM: tk_integer_store(type, draw_enumerator(space), into); break;
    case TK_KIND_FLOAT: tk_float_store(type, draw_float(space), into); break;
    case TK_KIND_STRING:
    case TK_KIND_TEXT:
    case TK_KIND_BYTES: plain_span(space, into); break;
    case TK_KIND_ARRAY: plain_elements(space, tk_array_elements(type, into)); break;
    case TK_KIND_STRUCT: plain_struct(space, into); break;
    case TK_KIND_POINTER: tk_pointer_store(tk_arena_alloc(space->arena, POINTED_BYTES, 0), into); break;
    case TK_KIND_SLICE:
    case TK_KIND_OPAQUE: break; /* of all the bytes that it might hold, zeros are likeliest to be valid */
    }
}

void tk_space_plain(const tk_space *space, void *into) {
    if (tk_space_is_listed(space)) {
        size_t index = draw_eligible(space, space->domain.oneof_count, listed_is_eligible);
        tk_value_copy(space->type, &space->domain, tk_space_listed(space, index), into, space->arena);
    } else if (tk_space_is_hooked(space)) {
        plain_by_hook(space, into);
    } else {
        plain_by_kind(space, into);
    }
}

void tk_value_plain(const tk_generator *generator, void *into) {
    tk_space space = tk_space_of(generator);
    memset(into, 0, space.type->size);
    tk_space_plain(&space, into);
}
