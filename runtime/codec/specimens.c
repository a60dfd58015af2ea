/* The values behind wire fixtures. Users commit their encodings, so these must never change: they owe nothing
 * to the generators of searches, to the width of a `long`, or to the order of a struct's fields. Other values
 * need other names. */
#include "codec/codec.h"

#include "value/hooks.h"
#include "value/space.h"

#include <string.h>

typedef enum { LEAST, SMALL, LARGE } scale;

/* Two fields get different values by their names. */
typedef struct {
    scale scale;
    uint32_t salt;
} place;

/* FNV-1a. */
static uint32_t mixed(uint32_t salt, unsigned char byte) { return (salt ^ byte) * 16777619U; }

static place named(place outer, const char *name) {
    for (; name && *name; name++) outer.salt = mixed(outer.salt, (unsigned char)*name);
    return outer;
}

/* A large number has 31 bits at most, which every `int` and `long` holds. */
static tk_wide integer_for(const tk_space *space, place here) {
    const tk_type *type = space->type;
    if (space->is_length) {
        size_t count = space->depth >= 2 ? 0 : here.scale == LEAST ? 0 : here.scale == SMALL ? 2 : 5;
        return count < space->counts.min   ? space->counts.min
               : count > space->counts.max ? space->counts.max
                                           : count;
    }
    tk_integers range = tk_space_integers(space);
    tk_wide origin = tk_wide_less(type, 0, range.low)    ? range.low
                     : tk_wide_less(type, range.high, 0) ? range.high
                                                         : 0;
    bool descends = origin == range.high && origin != range.low;
    /* Whether a char or a bit-field has a sign depends on the machine. */
    unsigned bits = space->width ? space->width : type->size < 4 ? (unsigned)type->size * 8 : 32;
    tk_wide room = descends ? origin - range.low : range.high - origin, most = here.scale == SMALL ? 100
                                                                               : bits > 1
                                                                                   ? (1U << (bits - 1)) - 1
                                                                                   : 1;
    if (here.scale == SMALL && bits < 8) most = bits > 1 ? (1U << (bits - 1)) - 1 : 1;
    tk_wide steps = (room < most ? room : most) / range.step,
            distance = here.scale == LEAST || !steps ? 0 : (1 + (here.salt >> 1) % steps) * range.step;
    return descends ? origin - distance : origin + distance;
}

static long double float_for(const tk_space *space, place here) {
    tk_floats range = tk_space_floats(space);
    long double wish =
        here.scale == LEAST ? 0 : (long double)(1 + here.salt % (here.scale == SMALL ? 40 : 4000)) / 4;
    return wish < range.low ? range.low : wish > range.high ? range.high : wish;
}

/* Letters with a run among them; large bytes then go through all that they may hold. */
static void make_span(const tk_space *space, place here, void *into) {
    tk_lengths lengths = tk_space_lengths(space);
    size_t wish = here.scale == LEAST ? 0 : here.scale == SMALL ? 11 : 600;
    size_t length = wish < lengths.min ? lengths.min : wish > lengths.max ? lengths.max : wish;
    length -= length % lengths.step;
    bool is_binary = space->type->kind == TK_KIND_BYTES && !space->domain.ascii && !space->domain.utf8;
    char *bytes = tk_arena_alloc(space->arena, length, 0);
    for (size_t i = 0; i < length; i++) {
        size_t position = i < 4 ? i : i < 8 || (i >= 16 && i < 316) ? 4 : i;
        bytes[i] = (char)(is_binary && i >= 316 ? i : 'a' + (here.salt % 26 + position * 7) % 26);
    }
    tk_span_store(space->type, (tk_span){bytes, length}, space->domain.align, into, space->arena);
}

static void make(const tk_space *space, place here, void *into);

static void make_elements(const tk_space *sequence, place here, tk_elements elements) {
    tk_space space = tk_space_of_elements(sequence);
    for (size_t i = 0; i < elements.count; i++)
        make(&space, (place){here.scale, mixed(here.salt, (unsigned char)i)}, tk_element(elements, i));
}

/* Slices come last, when their lengths are known. */
static void make_struct(const tk_space *owner, place here, void *object) {
    const tk_type *type = owner->type;
    for (int slices = 0; slices < 2; slices++)
        for (const tk_field *field = type->fields; field < type->fields + type->count; field++) {
            if ((field->type->kind == TK_KIND_SLICE) != slices || field->overlaps) continue;
            tk_space space = tk_space_of_field(owner, field);
            tk_wide scratch = 0;
            if (slices) {
                make_elements(&space, named(here, field->name),
                              tk_space_allocate_slice(owner, field, object));
                continue;
            }
            make(&space, named(here, field->name), tk_field_open(type, field, object, &scratch));
            tk_field_close(type, field, object, &scratch);
        }
}

/* One of the first three, so that a list may grow at its end. */
static size_t member_for(place here, size_t count) {
    return (size_t)here.scale < count ? (size_t)here.scale : 0;
}

static void make_enumerator(const tk_space *space, place here, void *into) {
    size_t count = space->type->count;
    for (size_t tried = 0; tried < count; tried++) {
        tk_integer_store(space->type,
                         tk_enumerator_value(space->type, (member_for(here, count) + tried) % count), into);
        if (tk_space_holds(space, into)) return;
    }
}

static void make(const tk_space *space, place here, void *into) {
    const tk_type *type = space->type;
    if (tk_space_is_listed(space))
        tk_value_copy(type, &space->domain,
                      tk_space_listed(space, member_for(here, space->domain.oneof_count)), into,
                      space->arena);
    else if (tk_space_is_hooked(space))
        tk_hook_generate(type, 1 + (uint64_t)here.scale, into, space->arena);
    else if (type->kind == TK_KIND_ENUM && type->count && !space->is_length)
        make_enumerator(space, here, into);
    else if (type->kind == TK_KIND_FLOAT)
        tk_float_store(type, float_for(space, here), into);
    else if (type->kind <= TK_KIND_ENUM)
        tk_integer_store(type, integer_for(space, here), into);
    else if (type->kind <= TK_KIND_BYTES)
        make_span(space, here, into);
    else if (type->kind == TK_KIND_ARRAY)
        make_elements(space, here, tk_array_elements(type, into));
    else if (type->kind == TK_KIND_STRUCT)
        make_struct(space, here, into);
}

tk_specimen tk_codec_specimen(const tk_codec *codec, const tk_method *method, unsigned index) {
    static const char *const scales[] = {"least", "small", "large"}, *const samples[] = {
                                                                         "sample-0", "sample-1", "sample-2"};
    if (tk_codec_is_sampled(codec, method)) {
        tk_datum value = tk_codec_sample(codec, method, index);
        bool is_repeat = index && tk_datum_equal(value, tk_codec_sample(codec, method, 0));
        return (tk_specimen){is_repeat ? NULL : samples[index], value, true};
    }
    const tk_role *role = tk_codec_input(method);
    tk_space space = tk_space_of(&(tk_generator){role->type, role->domain, .arena = codec->arena});
    void *value = tk_value_new(role->type, codec->arena);
    make(&space, (place){(scale)index, 2166136261U}, value);
    return (tk_specimen){scales[index], tk_datum_load(role->type, value), false};
}
