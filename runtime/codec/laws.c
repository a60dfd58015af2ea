/* What holds of valid values: they come back, always encode alike, and may be fed in any pieces. */
#include "codec/codec.h"

#include "value/field.h"
#include "value/value.h"

#include <string.h>

static void expect_decoded(const tk_codec *codec, const tk_method *decoder, tk_datum encoding, tk_datum value,
                           tk_manner manner, const char *given) {
    manner.capacity = value.span.length;
    tk_codec_expect(codec, decoder, tk_codec_apply(codec, decoder, encoding, manner), value, given);
}

void tk_codec_round_trip(tk_codec *codec, const tk_method *method) {
    (void)method;
    codec->fences_start = tk_codec_choose(codec, 3) == 3;
    tk_pair pair = tk_codec_draw_pair(codec, TK_LONG_VALUE);
    expect_decoded(codec, codec->decoder, pair.encoded.datum, pair.value, (tk_manner){0}, "an encoded value");
}

/* A gap that could hold a pointer may be a field that nothing describes. */
static void soil_padding(const tk_type *type, char *object) {
    for (size_t i = 0; type->kind == TK_KIND_ARRAY && i < type->count; i++)
        soil_padding(type->element, object + i * type->element->size);
    if (type->kind != TK_KIND_STRUCT || type->hooks) return;
    for (size_t i = 0; i < type->count; i++)
        if (type->fields[i].bits || type->fields[i].overlaps) return;
    for (size_t i = 0; i < type->count; i++) {
        const tk_field *field = &type->fields[i];
        size_t end =
                   field->offset + (field->type->kind == TK_KIND_SLICE ? sizeof(void *) : field->type->size),
               next = i + 1 < type->count ? field[1].offset : type->size;
        if (next > end && next - end < sizeof(void *)) memset(object + end, 0x5a, next - end);
        soil_padding(field->type, object + field->offset);
    }
}

void tk_codec_deterministic(tk_codec *codec, const tk_method *method) {
    tk_pair pair = tk_codec_draw_pair(codec, TK_SHORT_VALUE);
    bool is_sample = false;
    tk_codec_apply(codec, method, tk_codec_draw_input(codec, method, TK_SHORT_VALUE, &is_sample),
                   (tk_manner){0});
    if (pair.value.type) {
        void *twin = tk_value_new(pair.value.type, codec->arena);
        tk_value_copy(pair.value.type, NULL, pair.value.value, twin, codec->arena);
        soil_padding(pair.value.type, twin);
        pair.value.value = twin;
    }
    codec->fences_start = true;
    tk_result again = tk_codec_apply(codec, method, pair.value, (tk_manner){.inverts_filling = true});
    if (again.is_ok && !tk_datum_equal(again.datum, pair.encoded.datum))
        tk_test_hint(codec->t,
                     "the second call had other addresses, other padding and other bytes in its buffer");
    tk_codec_expect(codec, method, again, pair.encoded.datum, "a value that it had encoded before");
}

/* Without the other direction, what the stream makes of the whole is all there is to go by. */
static void compare_with_whole(tk_codec *codec, const tk_method *feed) {
    bool is_sample = false;
    tk_datum input = tk_codec_draw_input(codec, feed, TK_LONG_VALUE, &is_sample);
    tk_result whole = tk_codec_apply(codec, feed, input, (tk_manner){.is_final = true});
    tk_result cut = tk_codec_apply(codec, feed, input, tk_codec_draw_pieces(codec, input.span.length));
    if (whole.is_ok)
        tk_codec_expect(codec, feed, cut, whole.datum, "pieces of what it had been fed whole");
    else if (cut.is_ok && !cut.ended_early && tk_result_is_foreign(whole))
        tk_codec_fail(codec, feed, "'%s' took in pieces what it had refused whole", feed->name);
}

void tk_codec_chunking(tk_codec *codec, const tk_method *method) {
    if (!codec->encoder || !codec->decoder) {
        compare_with_whole(codec, method);
        return;
    }
    tk_pair pair = tk_codec_draw_pair(codec, TK_LONG_VALUE);
    tk_datum input = tk_codec_decodes(method) ? pair.encoded.datum : pair.value;
    tk_manner pieces = tk_codec_draw_pieces(codec, input.span.length);
    if (tk_codec_decodes(method)) {
        expect_decoded(codec, method, input, pair.value, pieces, "an encoded value in pieces");
        return;
    }
    /* Its bytes may differ with the pieces, as long as they mean the same. */
    tk_result cut = tk_codec_apply(codec, method, input, pieces);
    tk_codec_expect_ok(codec, method, cut, "a value in pieces");
    expect_decoded(codec, codec->decoder, cut.datum, pair.value, (tk_manner){0},
                   "a value that was encoded in pieces");
}
