/* Drawing what a codec is given: samples, generated values, and the long runs and noise that bytes can hold.
 */
#include "codec/codec.h"

#include "core/own.h"
#include "engine/values.h"
#include "subject/fixture.h"
#include "subject/sample.h"

#include <string.h>

enum { SAMPLE_NUMBERS = 1000, MOST_STRETCHES = 3, MOST_PIECES = 6, MOST_FEEDS = 300 };

static uint64_t choose(const tk_codec *codec, uint64_t most, uint64_t proposal) {
    return tk_choose(codec->stream, most, proposal < most ? proposal : most, TK_MARK_NONE);
}

size_t tk_codec_choose(const tk_codec *codec, size_t most) {
    return choose(codec, most, tk_roll(codec->stream, most + 1));
}

static const tk_fixture_entry *fixture_sample(const tk_codec *codec, const tk_method *method) {
    return tk_fixture_sample(codec->source.interface, method, tk_codec_input(method));
}

bool tk_codec_is_sampled(const tk_codec *codec, const tk_method *method) {
    return tk_codec_input(method)->sample || fixture_sample(codec, method);
}

tk_datum tk_codec_sample(const tk_codec *codec, const tk_method *method, uint64_t number) {
    const tk_role *role = tk_codec_input(method);
    void *value = tk_value_new(role->type, codec->arena);
    tk_sample_numbered(codec->t, fixture_sample(codec, method), role, number, value, codec->arena);
    return tk_datum_load(role->type, value);
}

/* Counters wrap and blocks end at powers of two. */
static size_t propose_length(tk_stream *stream, size_t longest) {
    static const size_t edges[] = {16, 32, 64, 128, 128, 256, 256, 256, 512, 1024, 4096, 16384, 32768, 65536};
    size_t edge = edges[tk_roll(stream, TK_COUNT(edges))];
    if (edge > longest || !tk_roll(stream, 3)) return tk_roll(stream, longest < 600 ? longest : 600);
    return edge - 2 + tk_roll(stream, 5);
}

/* A few choices make many bytes, so that a length shrinks as one number. */
static void add_stretch(const tk_codec *codec, const tk_role *role, size_t longest, tk_text *into) {
    enum { RUN, CYCLE, NOISE } shape = (int)tk_codec_choose(codec, NOISE);
    size_t length = choose(codec, longest, propose_length(codec->stream, longest));
    uint64_t seed = choose(codec, UINT8_MAX, tk_roll(codec->stream, 4) ? tk_roll(codec->stream, 256) : 0);
    tk_random noise = tk_random_from_seed(seed);
    unsigned mask = role->domain && (role->domain->ascii || role->domain->utf8) ? 0x7f : 0xff;
    char *bytes = tk_arena_alloc(codec->arena, length, 0);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (char)((shape == RUN ? seed : shape == CYCLE ? seed + i : tk_random_next(&noise)) & mask);
        if (!bytes[i] && role->type->kind == TK_KIND_STRING) bytes[i] = 'a';
    }
    tk_text_add_span(into, bytes, length);
}

static tk_datum stretch(const tk_codec *codec, const tk_space *space, const tk_role *role, tk_datum drawn,
                        size_t longest) {
    tk_stream *stream = codec->stream;
    tk_text text = {0};
    tk_text_add_span(&text, drawn.span.start, drawn.span.length);
    for (size_t left =
             choose(codec, MOST_STRETCHES, tk_roll(stream, 2) ? 1 + tk_roll(stream, MOST_STRETCHES) : 0);
         left; left--)
        add_stretch(codec, role, longest, &text);
    tk_arena_defer(codec->arena, NULL, text.data);
    tk_lengths lengths = tk_space_lengths(space);
    size_t length = text.length < lengths.max ? text.length : lengths.max;
    tk_span whole = {tk_text_string(&text), length - length % lengths.step};
    return tk_codec_admits(role, whole) ? (tk_datum){.span = whole} : drawn;
}

tk_datum tk_codec_draw_input(const tk_codec *codec, const tk_method *method, size_t longest,
                             bool *is_sample) {
    const tk_role *role = tk_codec_input(method);
    bool is_mixed = role->generates_too && !fixture_sample(codec, method);
    *is_sample =
        tk_codec_is_sampled(codec, method) && (!is_mixed || choose(codec, 1, !tk_roll(codec->stream, 6)));
    if (*is_sample)
        return tk_codec_sample(
            codec, method,
            choose(codec, SAMPLE_NUMBERS - 1,
                   tk_roll(codec->stream, tk_roll(codec->stream, 2) ? 8 : SAMPLE_NUMBERS)));
    tk_space space = tk_space_of(&(tk_generator){role->type, role->domain, .arena = codec->arena});
    void *value = tk_value_new(role->type, codec->arena);
    tk_draw_value(codec->stream, TK_POOL_VALUES, &space, value);
    tk_datum drawn = tk_datum_load(role->type, value);
    return drawn.type || tk_space_is_listed(&space) ? drawn : stretch(codec, &space, role, drawn, longest);
}

tk_pair tk_codec_draw_pair(const tk_codec *codec, size_t longest) {
    bool is_sample = false;
    tk_datum value = tk_codec_draw_input(codec, codec->encoder, longest, &is_sample);
    tk_result encoded = tk_codec_apply(codec, codec->encoder, value, (tk_manner){0});
    if (!encoded.is_ok && !is_sample) {
        if (tk_result_is_foreign(encoded)) tk_stream_drop(codec->stream);
        tk_test_hint(codec->t,
                     "if it is right to refuse this value, add 'domain val ...' or 'status invalid=...'");
    }
    tk_codec_expect_ok(codec, codec->encoder, encoded, is_sample ? "a sample" : "a generated value");
    return (tk_pair){value, encoded};
}

tk_manner tk_codec_draw_pieces(const tk_codec *codec, size_t length) {
    const tk_role *role = tk_codec_input(codec->feed);
    size_t count = 1 + tk_codec_choose(codec, MOST_PIECES - 1),
           *sizes = tk_arena_alloc(codec->arena, count * sizeof *sizes, 0), least = 1 + length / MOST_FEEDS,
           step = role->domain && role->domain->align ? role->domain->align : 1;
    for (size_t i = 0; i < count; i++) {
        size_t size =
            least + choose(codec, length, tk_roll(codec->stream, tk_roll(codec->stream, 3) ? 4 : length + 1));
        sizes[i] = (size + step - 1) / step * step;
    }
    return (tk_manner){.pieces = sizes, .piece_count = count};
}
