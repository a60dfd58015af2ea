/* Buffers of the size that `bound` gives, of just the right size, and of less. */
#include "codec/codec.h"

enum { SHORT_SIZES = 4, LARGEST_BUFFER = 1 << 24 };

static tk_manner sized(size_t capacity) { return (tk_manner){true, .capacity = capacity}; }

/* An encoder may choose another encoding where room is scarce. */
static void expect_encoding(const tk_codec *codec, tk_result result, tk_pair pair, const char *given) {
    tk_codec_expect_ok(codec, codec->encode, result, given);
    if (tk_datum_equal(result.datum, pair.encoded.datum)) return;
    if (codec->decoder) {
        tk_result back = tk_codec_apply(codec, codec->decoder, result.datum,
                                        (tk_manner){.capacity = pair.value.span.length});
        if (back.is_ok && tk_datum_equal(back.datum, pair.value)) return;
    }
    tk_codec_expect(codec, codec->encode, result, pair.encoded.datum, given);
}

void tk_codec_suffices(tk_codec *codec, const tk_method *method) {
    tk_pair pair = tk_codec_draw_pair(codec, TK_LONG_VALUE);
    size_t bound = tk_codec_bound(codec, pair.value), length = pair.encoded.datum.span.length;
    if (length > bound)
        tk_codec_fail(codec, method, "'%s' gave %zu, and the encoding has %zu bytes", method->name, bound,
                      length);
    if (tk_codec_output(codec->encode)->passing != TK_PASS_BUFFER || bound > LARGEST_BUFFER) return;
    if (pair.encoded.is_terminated && length == bound)
        tk_test_hint(codec->t, "if callers add room for the terminator, so must the template of 'bound'");
    expect_encoding(codec, tk_codec_apply(codec, codec->encode, pair.value, sized(bound)), pair,
                    "a buffer of the size that 'bound' gave");
}

typedef struct {
    tk_pair pair;
    tk_datum input;
    tk_result roomy;
    size_t needed;
} errand;

static errand draw_errand(const tk_codec *codec, const tk_method *method) {
    tk_pair pair = tk_codec_draw_pair(codec, TK_SHORT_VALUE);
    errand drawn = {pair, pair.value, .roomy = pair.encoded};
    if (method == codec->decode) {
        drawn.input = pair.encoded.datum;
        drawn.roomy =
            tk_codec_apply(codec, method, drawn.input, (tk_manner){.capacity = pair.value.span.length});
        tk_codec_expect(codec, method, drawn.roomy, pair.value, "an encoded value");
    }
    drawn.needed = drawn.roomy.datum.span.length + drawn.roomy.is_terminated;
    return drawn;
}

static void expect_whole(const tk_codec *codec, const tk_method *method, errand drawn, tk_result result,
                         const char *given) {
    if (method == codec->encode)
        expect_encoding(codec, result, drawn.pair, given);
    else
        tk_codec_expect(codec, method, result, drawn.pair.value, given);
}

/* A length of nothing is how many say no. One that leaves no room for the terminator says that the text has
 * been cut, as by snprintf. */
static bool is_refusal(errand drawn, tk_result result, size_t capacity) {
    size_t whole = drawn.roomy.datum.span.length;
    bool gives_length = drawn.roomy.claimed == whole;
    return !result.is_ok || (!result.datum.span.length && whole) ||
           (drawn.roomy.is_terminated && gives_length && result.claimed >= capacity);
}

void tk_codec_exact_buffer(tk_codec *codec, const tk_method *method) {
    errand drawn = draw_errand(codec, method);
    tk_result result = tk_codec_apply(codec, method, drawn.input, sized(drawn.needed));
    if (is_refusal(drawn, result, drawn.needed)) {
        if (method == codec->encode && codec->bound && tk_codec_bound(codec, drawn.input) > drawn.needed)
            return;
        tk_test_hint(codec->t, "if it needs spare room by design, add %s",
                     method == codec->encode ? "'op bound'" : "'skip exact-buffer \"why\"'");
    }
    expect_whole(codec, method, drawn, result, "a buffer of exactly the result's size");
}

void tk_codec_short_buffer(tk_codec *codec, const tk_method *method) {
    errand drawn = draw_errand(codec, method);
    for (size_t i = 0; i < SHORT_SIZES && drawn.needed; i++) {
        size_t capacity = i == 0   ? drawn.needed - 1
                          : i == 1 ? 0
                                   : tk_codec_choose(codec, drawn.needed - 1),
               shown = codec->t->journal.length;
        tk_result result = tk_codec_apply(codec, method, drawn.input, sized(capacity));
        /* An error such as ERANGE equals the length of some cut text. */
        bool is_error = result.may_be_error && !drawn.roomy.may_be_error && drawn.roomy.is_terminated;
        if (!is_error && !is_refusal(drawn, result, capacity))
            expect_whole(codec, method, drawn, result, "a buffer that is too small, which it did not refuse");
        tk_text_truncate(&codec->t->journal, shown);
    }
}
