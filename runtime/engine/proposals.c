/* What a case proposes for its values: its tastes, repeats, relatives and boundaries. */
#include "engine/values.h"

#include "core/own.h"

#include <string.h>

#define ANY_OF(stream, ...) \
    ((const unsigned[]){    \
        __VA_ARGS__})[tk_roll(stream, sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))]

enum { ALL_BYTES = 256, UNICODE = 257, PRINTABLE = 258, LONG_CASE = 200, DRAWS_A_STYLE = 4000 };
enum { VAST_CASE = 10000, MANY_KEYS = 2000, MOST_KEYS = 6000 };

/* Few letters or bits give few values however many are drawn, and the subject would stay small. */
static void spread(tk_stream *stream, tk_pool *pool) {
    pool->variety = stream->length > VAST_CASE ? MOST_KEYS : MANY_KEYS;
    pool->novelty = 14;
    pool->kinship = ANY_OF(stream, 0, 4);
    pool->magnitude = ANY_OF(stream, 16, 32, 64);
    pool->letters = ANY_OF(stream, 26, PRINTABLE, ALL_BYTES);
    pool->length = ANY_OF(stream, 8, 20);
}

static void choose_style(tk_stream *stream, tk_pool *pool, unsigned number) {
    bool is_long = stream->length > LONG_CASE;
    /* Half of the longest cases grow from start to end. */
    bool is_vast =
        stream->length > VAST_CASE && (pool->variety ? pool->variety == MOST_KEYS : tk_roll(stream, 2));
    pool->variety = number != TK_POOL_KEYS ? UINT_MAX
                    : is_long              ? ANY_OF(stream, 6, 20, 70, 150, 300, MANY_KEYS)
                                           : ANY_OF(stream, 1, 2, 3, 4, 6, 10, 20, UINT_MAX);
    pool->novelty = number == TK_POOL_KEYS ? ANY_OF(stream, 4, 8, 12) : ANY_OF(stream, 8, 12, 15, 16);
    pool->kinship = ANY_OF(stream, 0, 0, 4, 8, 14);
    pool->extremity = is_long ? ANY_OF(stream, 0, 0, 0, 1) : ANY_OF(stream, 0, 0, 1, 2, 8);
    pool->magnitude = ANY_OF(stream, 2, 4, 4, 6, 8, 10, 16, 32, 64);
    pool->stride = ANY_OF(stream, 0, 0, 0, 0, 0, 3, 4, 8, 16, 32);
    pool->letters = ANY_OF(stream, 1, 2, 2, 4, 26, PRINTABLE, ALL_BYTES, UNICODE);
    pool->length = ANY_OF(stream, 1, 2, 3, 4, 8, 8, 20, 70);
    if (number == TK_POOL_KEYS && (is_vast || pool->variety == MANY_KEYS)) spread(stream, pool);
}

tk_drawing tk_drawing_begin(tk_stream *stream, unsigned number) {
    tk_pool *pool = &stream->pools[number];
    tk_drawing drawing = {stream, pool, .start = stream->made->count};
    const size_t *earlier = stream->repeated;
    stream->repeated = NULL;
    tk_stream_beat(stream);
    if (!tk_stream_invents(stream)) return drawing;
    if (stream->odometer && !earlier) {
        drawing.letter = (unsigned)tk_pick(stream, stream->odometer->alphabet);
        return drawing;
    }
    /* A workload is a few cases, and must not stake all on the tastes that it began with. */
    if (!stream->odometer && pool->draws++ % DRAWS_A_STYLE == 0) choose_style(stream, pool, number);
    if (!earlier && pool->count) {
        bool is_new = pool->count < pool->variety && tk_roll(stream, 16) < pool->novelty;
        drawing.deviates = is_new && tk_roll(stream, 16) < pool->kinship;
        /* What was touched lately is likeliest to be in an unusual state. */
        size_t reach = pool->count > 4 && !tk_roll(stream, 3) ? 4 : pool->count;
        if (!is_new || drawing.deviates) earlier = &pool->starts[pool->count - 1 - tk_roll(stream, reach)];
    }
    if (earlier) drawing.model = &stream->made->choices[*earlier];
    if (earlier) drawing.model_end = drawing.model + drawing.model->extent;
    return drawing;
}

void tk_drawing_end(tk_drawing *drawing) {
    tk_stream *stream = drawing->stream;
    tk_pool *pool = &stream->pools[drawing->pool - stream->pools];
    if (stream->made->count == drawing->start) return;
    tk_choice *first = &stream->made->choices[drawing->start];
    first->extent = (uint32_t)(stream->made->count - drawing->start);
    first->pool = (uint8_t)(pool - stream->pools);
    if (!tk_stream_invents(stream) || (drawing->model && !drawing->deviates)) return;
    if (pool->count == pool->capacity) {
        pool->capacity = pool->capacity * 4 + 64;
        size_t *starts = tk_arena_alloc(&stream->arena, pool->capacity * sizeof *starts, 0);
        if (pool->count) memcpy(starts, pool->starts, pool->count * sizeof *starts);
        pool->starts = starts;
    }
    pool->starts[pool->count++] = drawing->start;
}

static uint64_t deviate(tk_stream *stream, uint64_t number, uint64_t most) {
    unsigned width = 64 - (unsigned)__builtin_clzll(most | 1), half = (width + 1) / 2;
    uint64_t low_half = ((uint64_t)1 << half) - 1, noise = tk_splitmix(&stream->random);
    switch (tk_roll(stream, 6)) {
    case 0: return number + 1;
    case 1: return number - (number > 0);
    case 2: return number ^ (uint64_t)1 << tk_roll(stream, width);
    case 3: return number ^ (noise & low_half);
    case 4: return number ^ (noise & low_half) << half;
    default: return number; /* the sign or another field is what differs */
    }
}

uint64_t tk_propose_magnitude(tk_drawing *drawing, uint64_t most) {
    tk_stream *stream = drawing->stream;
    const tk_pool *pool = drawing->pool;
    if (!tk_stream_invents(stream)) return 0;
    if (drawing->model) {
        uint64_t number = tk_drawing_follow(drawing);
        return drawing->deviates ? deviate(stream, number, most) : number;
    }
    if (stream->odometer) return drawing->letter;
    if (tk_roll(stream, 16) < pool->extremity) {
        unsigned width = 64 - (unsigned)__builtin_clzll(most | 1);
        uint64_t edges[] = {0, most, most - (most > 0), ((uint64_t)1 << tk_roll(stream, width)) - 1,
                            (uint64_t)1 << tk_roll(stream, width)};
        return edges[tk_roll(stream, sizeof edges / sizeof *edges)];
    }
    uint64_t number = tk_splitmix(&stream->random) >> (64 - pool->magnitude);
    return most >> pool->stride > 3 ? number << pool->stride : number;
}

size_t tk_propose_length(tk_drawing *drawing, size_t shortest, size_t longest) {
    tk_stream *stream = drawing->stream;
    size_t length = 1;
    if (!stream->odometer && tk_roll(stream, 16) < drawing->pool->extremity)
        length = tk_roll(stream, 4)
                     ? ANY_OF(stream, 1, 8, 16, 16, 24, 32, 64, 128, 256, 256, 512, 1024, 4096) +
                           tk_roll(stream, 3) - 1
                 : tk_roll(stream, 2) ? longest
                                      : 0;
    else if (!stream->odometer)
        length = shortest + tk_roll(stream, drawing->pool->length) + (!shortest && tk_roll(stream, 8));
    return length < shortest ? shortest : length < longest ? length : longest;
}

unsigned char tk_propose_byte(tk_drawing *drawing, size_t position) {
    static const char unicode[] = "\xc3\xa9\xe2\x82\xac\xf0\x9d\x84\x9e";
    tk_stream *stream = drawing->stream;
    unsigned letters = drawing->pool->letters;
    if (stream->odometer) return (unsigned char)('a' + drawing->letter);
    if (letters == UNICODE && position % 10) return (unsigned char)unicode[position % 10 - 1];
    if (letters == PRINTABLE) return (unsigned char)(' ' + tk_roll(stream, '~' - ' ' + 1));
    if (letters != ALL_BYTES)
        return (unsigned char)('a' + tk_roll(stream, letters == UNICODE ? 26 : letters));
    return (unsigned char)(tk_roll(stream, 4) ? tk_roll(stream, 256)
                                              : ANY_OF(stream, 0, 1, ' ', 0x7f, 0x80, 0xff));
}
