/* Turns choices into values of described types. Every run of choices gives a value in the domain. */
#include "engine/values.h"

#include "core/own.h"
#include "value/hooks.h"

#include <math.h>
#include <string.h>

enum { TOKENS = 1000, LONGEST_SLICE = 16 };

static uint64_t draw_magnitude(tk_drawing *drawing, uint64_t most) {
    return tk_choose(drawing->stream, most, tk_propose_magnitude(drawing, most), TK_MARK_NONE);
}

static bool draw_sign(tk_drawing *drawing) {
    tk_stream *stream = drawing->stream;
    bool flips =
        tk_stream_invents(stream) && (!drawing->model || drawing->deviates) && tk_roll(stream, 5) == 1;
    return tk_choose(stream, 1, tk_drawing_follow(drawing) ^ flips, TK_MARK_NONE);
}

static uint64_t at_most_64_bits(tk_wide number) {
    return number == (uint64_t)number ? (uint64_t)number : UINT64_MAX;
}

/* The distance from the origin of a range that reaches so far on each side, and whether it is downwards. */
static uint64_t draw_offset(tk_drawing *drawing, uint64_t below, uint64_t above, tk_mark mark,
                            bool *is_below) {
    uint64_t most = above > below ? above : below,
             magnitude = tk_choose(drawing->stream, most, tk_propose_magnitude(drawing, most), mark);
    *is_below = (above && below && draw_sign(drawing) && magnitude <= below) || magnitude > above;
    return magnitude;
}

uint64_t tk_draw_around(tk_stream *stream, uint64_t origin, uint64_t below, uint64_t above) {
    tk_drawing drawing = tk_drawing_begin(stream, TK_POOL_NUMBERS);
    bool is_below = false;
    uint64_t magnitude = draw_offset(&drawing, below, above, TK_MARK_NONE, &is_below);
    tk_drawing_end(&drawing);
    return is_below ? origin - magnitude : origin + magnitude;
}

static tk_wide draw_integer(tk_drawing *drawing, const tk_space *space) {
    const tk_type *type = space->type;
    tk_integers range = tk_space_integers(space);
    if (tk_wide_less(type, range.high, range.low)) return range.low;
    tk_wide origin = tk_wide_less(type, 0, range.low)    ? range.low
                     : tk_wide_less(type, range.high, 0) ? range.high
                                                         : 0;
    tk_wide up = range.high - origin, down = origin - range.low;
    uint64_t above = at_most_64_bits(range.step == 1 ? up : up / range.step),
             below = at_most_64_bits(range.step == 1 ? down : down / range.step);
    if (space->is_length)
        above = space->depth >= TK_DEEPEST_SLICE ? 0 : above < LONGEST_SLICE ? above : LONGEST_SLICE;
    bool is_below = false;
    uint64_t magnitude =
        draw_offset(drawing, below, above, space->is_length ? TK_MARK_COUNT : TK_MARK_NONE, &is_below);
    return is_below ? origin - magnitude * range.step : origin + magnitude * range.step;
}

/* Whole numbers are simplest, then those in 256ths, then any. Never -0.0, which equals 0.0 and yet differs.
 */
static long double draw_float(tk_drawing *drawing, const tk_space *space) {
    tk_stream *stream = drawing->stream;
    tk_floats range = tk_space_floats(space);
    uint64_t form =
        tk_choose(stream, 3, drawing->model ? tk_drawing_follow(drawing) : tk_roll(stream, 4), TK_MARK_FORM);
    uint64_t magnitude = draw_magnitude(drawing, UINT64_MAX);
    long double origin = fminl(fmaxl(0, range.low), range.high), offset = (long double)magnitude;
    bool is_below = draw_sign(drawing) ? range.low < origin : range.high <= origin;
    long double room = is_below ? origin - range.low : range.high - origin;
    tk_random scatter = tk_random_from_seed(magnitude);
    if (form == 1) offset /= 256;
    if (form == 2) offset = room * tk_random_double(&scatter);
    if (form == 3) offset = ldexpl(room, -(int)(magnitude % 2100));
    if (offset > room) offset = room > 0 ? fmodl(offset, room) : 0;
    tk_wide storage[2] = {0};
    tk_float_store(space->type,
                   fminl(fmaxl(is_below ? origin - offset : origin + offset, range.low), range.high),
                   storage);
    return tk_float_load(space->type, storage) + 0.0L;
}

/* The bytes that a space allows, numbered from 'a'. */
typedef struct {
    unsigned first, count;
    bool is_lower_case; /* of keys, since a subject may rightly ignore their case */
} charset;

static uint64_t choice_for(charset set, unsigned char byte) {
    if (set.is_lower_case && byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
    return (byte + set.count - 'a') % set.count;
}

static char byte_for(charset set, uint64_t choice) {
    return (char)(set.first + (choice + 'a' - set.first) % set.count);
}

/* Mending only the end keeps the sequences that a cut has spared. */
static void mend_utf8(char *bytes, size_t length) {
    for (size_t i = length; i-- > 0;) {
        if (length - i <= 4 && tk_span_is_utf8((tk_span){bytes, length})) return;
        if (bytes[i] & 0x80) bytes[i] = 'a';
    }
}

static void draw_span(tk_drawing *drawing, const tk_space *space, void *into) {
    tk_stream *stream = drawing->stream;
    tk_lengths lengths = tk_space_lengths(space);
    size_t longest = lengths.max < TK_LONGEST_DRAWN ? lengths.max : TK_LONGEST_DRAWN, length = lengths.min,
           old = 0;
    uint64_t most = longest > lengths.min ? (longest - lengths.min) / lengths.step : 0;
    charset set = {space->type->kind != TK_KIND_BYTES, space->domain.ascii ? 128 : 256,
                   drawing->pool == &stream->pools[TK_POOL_KEYS]};
    set.count -= set.first;
    size_t changed = SIZE_MAX;
    if (drawing->model) {
        /* Behind a slice of another length, the model's choice is that of some other part. */
        uint64_t followed = tk_drawing_follow(drawing);
        length = old =
            lengths.min + (followed < TK_LONGEST_DRAWN ? followed : TK_LONGEST_DRAWN) * lengths.step;
        uint64_t way = drawing->deviates ? tk_roll(stream, 6) : UINT64_MAX;
        if (way == 0) length -= length > lengths.min;
        if (way == 1) length = lengths.min + tk_roll(stream, old - lengths.min + 1);
        if (way == 2 || way == 3) length += lengths.step * (way == 2 ? 1 : 1 + tk_roll(stream, 8));
        if (way == 4 || way == 5) changed = way == 4 ? old - 1 : tk_roll(stream, old + 1);
    } else if (tk_stream_invents(stream)) {
        length = tk_propose_length(drawing, lengths.min, lengths.min + most * lengths.step);
    }
    uint64_t extra = (length - lengths.min) / lengths.step;
    length =
        lengths.min + tk_choose(stream, most, extra < most ? extra : most, TK_MARK_LENGTH) * lengths.step;
    char few[64], *bytes = length <= sizeof few ? few : tk_arena_alloc(&stream->arena, length, 0);
    for (size_t i = 0; i < length; i++) {
        uint64_t proposal = i < old                     ? tk_drawing_follow(drawing)
                            : tk_stream_invents(stream) ? choice_for(set, tk_propose_byte(drawing, i))
                                                        : 0;
        if (i == changed)
            proposal = choice_for(set, (unsigned char)(byte_for(set, proposal) ^ 1 << tk_roll(stream, 8)));
        bytes[i] = byte_for(set, tk_choose(stream, set.count - 1, proposal, TK_MARK_BYTE));
    }
    for (size_t i = length; i < old; i++) tk_drawing_follow(drawing);
    if (space->domain.utf8) mend_utf8(bytes, length);
    tk_span_store(space->type, (tk_span){bytes, length}, space->domain.align, into, space->arena);
}

static void draw_part(tk_drawing *drawing, const tk_space *space, void *into);

static void draw_elements(tk_drawing *drawing, const tk_space *sequence, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    for (size_t i = 0; i < elements.count; i++) draw_part(drawing, &space, tk_element(elements, i));
}

static bool is_drawn_slice(const tk_space *owner, const tk_field *field) {
    return field->type->kind == TK_KIND_SLICE && !field->overlaps && !owner->in_union;
}

static const tk_field *first_slice_of(const tk_space *owner, const tk_field *length) {
    const tk_type *type = owner->type;
    for (const tk_field *field = type->fields; field < type->fields + type->count; field++)
        if (field->length == length && is_drawn_slice(owner, field)) return field;
    return NULL;
}

static void draw_field(tk_drawing *drawing, const tk_space *owner, const tk_field *field, void *object) {
    if (!tk_space_generates(owner, field)) return;
    tk_space space = tk_space_of_field(owner, field);
    tk_wide scratch = 0;
    draw_part(drawing, &space, tk_field_open(owner->type, field, object, &scratch));
    tk_field_close(owner->type, field, object, &scratch);
}

/* Slices come last, each straight after its length, so that the two can shrink together. */
static void draw_struct(tk_drawing *drawing, const tk_space *owner, void *object) {
    const tk_field *fields = owner->type->fields, *end = fields + owner->type->count;
    for (const tk_field *field = fields; field < end; field++)
        if (field->type->kind != TK_KIND_SLICE && !first_slice_of(owner, field))
            draw_field(drawing, owner, field, object);
    for (const tk_field *field = fields; field < end; field++) {
        if (!is_drawn_slice(owner, field)) continue;
        if (field->length && first_slice_of(owner, field->length) == field)
            draw_field(drawing, owner, field->length, object);
        tk_space space = tk_space_of_field(owner, field);
        draw_elements(drawing, &space, tk_space_allocate_slice(owner, field, object));
    }
}

/* Where the values are a list or come from the user's function, a token seeds the ordinary generator. */
static void draw_by_token(tk_drawing *drawing, tk_space space, void *into) {
    tk_random random = tk_random_from_seed(draw_magnitude(drawing, TOKENS - 1));
    space.random = &random;
    tk_space_plain(&space, into);
}

static void draw_member(tk_drawing *drawing, const tk_space *space, void *into) {
    const tk_type *type = space->type;
    bool is_listed = tk_space_is_listed(space);
    size_t count = is_listed ? space->domain.oneof_count : type->count,
           index = draw_magnitude(drawing, count - 1);
    for (size_t tried = 0; tried < count; tried++, index = (index + 1) % count) {
        if (is_listed)
            tk_value_copy(type, &space->domain, tk_space_listed(space, index), into, space->arena);
        else
            tk_integer_store(type, tk_enumerator_value(type, index), into);
        if (tk_space_holds(space, into)) return;
    }
}

static void draw_part(tk_drawing *drawing, const tk_space *space, void *into) {
    const tk_type *type = space->type;
    bool is_listed = tk_space_is_listed(space), is_hooked = !is_listed && tk_space_is_hooked(space);
    if (is_hooked || type->kind >= TK_KIND_SLICE)
        draw_by_token(drawing, *space, into);
    else if (is_listed || (type->kind == TK_KIND_ENUM && type->count && !space->is_length))
        draw_member(drawing, space, into);
    else if (type->kind == TK_KIND_FLOAT)
        tk_float_store(type, draw_float(drawing, space), into);
    else if (type->kind <= TK_KIND_ENUM)
        tk_integer_store(type, draw_integer(drawing, space), into);
    else if (type->kind == TK_KIND_ARRAY)
        draw_elements(drawing, space, tk_array_elements(type, into));
    else if (type->kind == TK_KIND_STRUCT)
        draw_struct(drawing, space, into);
    else
        draw_span(drawing, space, into);
}

void tk_draw_value(tk_stream *stream, unsigned pool, const tk_space *space, void *into) {
    tk_drawing drawing = tk_drawing_begin(stream, pool);
    draw_part(&drawing, space, into);
    tk_drawing_end(&drawing);
}

uint64_t tk_draw_token(tk_stream *stream, unsigned pool) {
    tk_drawing drawing = tk_drawing_begin(stream, pool);
    uint64_t token = draw_magnitude(&drawing, TOKENS - 1);
    tk_drawing_end(&drawing);
    return token;
}
