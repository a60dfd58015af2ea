/* Encoding and decoding through a codec's methods, and the checks that do. Each use has a fresh subject. */
#ifndef TK_CODEC_CODEC_H
#define TK_CODEC_CODEC_H

#include "engine/stream.h"
#include "suite/checks.h"
#include "value/span.h"

/* A value, or an encoding. */
typedef struct tk_datum {
    const tk_type *type; /* NULL for bytes and strings, which are `span` */
    const void *value;
    tk_span span;
} tk_datum;

typedef struct tk_codec {
    tk_test *t;
    const tk_trial *trial;
    tk_source source;
    tk_stream *stream; /* NULL outside a search */
    tk_arena *arena;   /* has all values and results */
    const tk_method *encode, *decode, *bound, *feed, *finish;
    const tk_method *encoder, *decoder; /* the one-shot method, or else `feed`, or NULL */
    bool fences_start;                  /* inputs have their fence before them, in place of after */
} tk_codec;

tk_codec tk_codec_of(tk_test *t, const tk_trial *trial, tk_stream *stream);

/* The role that takes a value or an encoding, and the one that gives it; NULL if there is none. */
const tk_role *tk_codec_input(const tk_method *method);
const tk_role *tk_codec_output(const tk_method *method);
bool tk_codec_decodes(const tk_method *method);

tk_datum tk_datum_load(const tk_type *type, const void *value);
const void *tk_datum_store(const tk_codec *codec, const tk_role *role, tk_datum datum);
bool tk_datum_equal(tk_datum left, tk_datum right);

/* Whether the role's domain allows these bytes. A string cannot have a NUL. */
bool tk_codec_admits(const tk_role *role, tk_span bytes);

/* How to make a call. All may be zero. */
typedef struct tk_manner {
    bool has_capacity; /* otherwise the buffer is as large as it takes */
    size_t capacity;
    bool is_final;        /* a buffer that turns out too small is not replaced */
    bool inverts_filling; /* of the buffer, before the call */
    const size_t *pieces; /* the sizes in which a stream is fed, over and over; without any, all at once */
    size_t piece_count;
} tk_manner;

typedef struct tk_result {
    bool is_ok;       /* it gave a whole result */
    tk_status status; /* `small` also where it asked for more room by the length that it gave */
    tk_datum datum;
    size_t claimed;     /* the length that it gave for what is in its buffer */
    bool is_terminated; /* it wrote a NUL behind the result */
    bool may_be_error;  /* only an inferred `ok` reads its result as the length of its text */
    bool ended_early;   /* the stream gave `end`, and so may not have seen all */
} tk_result;

/* `method` is `encode`, `decode`, or `feed`, which is followed by `finish`. Writing past a buffer fails the
 * test. */
tk_result tk_codec_apply(const tk_codec *codec, const tk_method *method, tk_datum input, tk_manner manner);

size_t tk_codec_bound(const tk_codec *codec, tk_datum value);

/* Whether the encoder has said that the value is none of its own. */
static inline bool tk_result_is_foreign(tk_result result) {
    return result.status == TK_STATUS_INVALID || result.status == TK_STATUS_UNSUPPORTED;
}

/* These fail the test, unless the result is ok, and unless it is also `wanted`. */
void tk_codec_expect_ok(const tk_codec *codec, const tk_method *method, tk_result result, const char *given);
void tk_codec_expect(const tk_codec *codec, const tk_method *method, tk_result result, tk_datum wanted,
                     const char *given);
_Noreturn void tk_codec_fail(const tk_codec *codec, const tk_method *method, const char *format, ...)
    TK_PRINTF(3, 4);

/* Values */

bool tk_codec_is_sampled(const tk_codec *codec, const tk_method *method);
tk_datum tk_codec_sample(const tk_codec *codec, const tk_method *method, uint64_t number);

/* Bytes are drawn up to about `longest`, and beyond that only rarely. */
tk_datum tk_codec_draw_input(const tk_codec *codec, const tk_method *method, size_t longest, bool *is_sample);

typedef struct tk_pair {
    tk_datum value;
    tk_result encoded;
} tk_pair;

enum { TK_SHORT_VALUE = 600, TK_LONG_VALUE = 70000 };

/* A value with its encoding. The case is dropped if the encoder refuses a generated value as invalid. */
tk_pair tk_codec_draw_pair(const tk_codec *codec, size_t longest);

/* A choice up to `most`, and sizes in which to feed a stream. */
size_t tk_codec_choose(const tk_codec *codec, size_t most);
tk_manner tk_codec_draw_pieces(const tk_codec *codec, size_t length);

/* The values of the wire fixtures. */
enum { TK_SPECIMENS = 3 };
typedef struct tk_specimen {
    const char *name; /* NULL where there is no such value */
    tk_datum value;
    bool is_sample;
} tk_specimen;

tk_specimen tk_codec_specimen(const tk_codec *codec, const tk_method *method, unsigned index);

/* The checks. `method` is the one that the check is named under, or NULL. */
typedef void tk_codec_check(tk_codec *codec, const tk_method *method);

tk_codec_check tk_codec_round_trip, tk_codec_deterministic, tk_codec_chunking;
tk_codec_check tk_codec_suffices, tk_codec_exact_buffer, tk_codec_short_buffer;
tk_codec_check tk_codec_truncation, tk_codec_damage, tk_codec_corpus;
tk_codec_check tk_codec_wire_written, tk_codec_wire_read;

#endif
