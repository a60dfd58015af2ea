/* Input that no encoder made. A decoder may take or refuse it: the fences and the engine judge how. */
#include "codec/codec.h"

#include "engine/corpus.h"

#include <string.h>

enum { MOST_EDITS = 4, LONGEST_EDIT = 10 };

static void clear(void *arena) { tk_arena_clear(arena); }

/* A case makes many of these calls, so their results do not stay. */
static void survive(const tk_codec *codec, const tk_method *method, tk_span bytes, tk_manner manner) {
    if (!tk_codec_admits(tk_codec_input(method), bytes)) return;
    size_t mark = tk_test_mark(codec->t);
    tk_codec brief = *codec;
    brief.arena = tk_alloc(codec->t, sizeof(tk_arena));
    tk_defer(codec->t, clear, brief.arena);
    manner.is_final = true;
    tk_codec_apply(&brief, method, (tk_datum){.span = bytes}, manner);
    tk_test_unwind(codec->t, mark);
}

static tk_pair draw_victim(const tk_codec *codec, const tk_method *method) {
    bool is_sample = false;
    if (codec->encoder) return tk_codec_draw_pair(codec, TK_SHORT_VALUE);
    return (tk_pair){.encoded.datum = tk_codec_draw_input(codec, method, TK_SHORT_VALUE, &is_sample)};
}

void tk_codec_truncation(tk_codec *codec, const tk_method *method) {
    tk_pair victim = draw_victim(codec, method);
    tk_span whole = victim.encoded.datum.span;
    tk_time deadline = codec->stream->deadline;
    for (size_t length = 0; length < whole.length && (!deadline || tk_monotonic_now() < deadline); length++) {
        size_t shown = codec->t->journal.length;
        survive(codec, method, (tk_span){whole.start, length},
                (tk_manner){.capacity = victim.value.span.length});
        if (length + 1 < whole.length) tk_text_truncate(&codec->t->journal, shown);
    }
}

/* `bytes` has room for LONGEST_EDIT more. Returns the new length. */
static size_t edit(const tk_codec *codec, unsigned char *bytes, size_t length) {
    static const unsigned char extremes[] = {0xff, 0, 0x80, 0x7f, 1, 0xfe};
    enum { FLIP, SET, FILL, INSERT, REMOVE, CUT } way = (int)tk_codec_choose(codec, CUT);
    /* Headers and lengths come first. */
    size_t at = tk_codec_choose(codec, tk_codec_choose(codec, 2) || length < 12 ? length : 12),
           rest = length - at, count = 1 + tk_codec_choose(codec, LONGEST_EDIT - 1),
           within = count < rest ? count : rest;
    unsigned char byte = (unsigned char)tk_codec_choose(codec, UINT8_MAX);
    if (way == FLIP && rest) bytes[at] ^= 1U << byte % 8;
    if (way == SET && rest) bytes[at] = byte;
    if (way == FILL) memset(bytes + at, extremes[byte % sizeof extremes], within);
    if (way == REMOVE) memmove(bytes + at, bytes + at + within, rest - within);
    if (way == INSERT) {
        memmove(bytes + at + count, bytes + at, rest);
        memset(bytes + at, byte, count);
    }
    return way == INSERT ? length + count : way == REMOVE ? length - within : way == CUT ? at : length;
}

void tk_codec_damage(tk_codec *codec, const tk_method *method) {
    tk_pair victim = draw_victim(codec, method);
    size_t length = victim.encoded.datum.span.length;
    unsigned char *bytes = tk_arena_alloc(codec->arena, length + (size_t)MOST_EDITS * LONGEST_EDIT, 0);
    memcpy(bytes, victim.encoded.datum.span.start, length);
    for (size_t left = 1 + tk_codec_choose(codec, MOST_EDITS - 1); left; left--)
        length = edit(codec, bytes, length);
    tk_manner manner = method == codec->feed ? tk_codec_draw_pieces(codec, length) : (tk_manner){0};
    manner.capacity = victim.value.span.length;
    manner.has_capacity = method != codec->feed && tk_codec_choose(codec, 1);
    codec->fences_start = tk_codec_choose(codec, 3) == 3;
    survive(codec, method, (tk_span){(const char *)bytes, length}, manner);
}

void tk_codec_corpus(tk_codec *codec, const tk_method *method) {
    (void)method;
    tk_span bytes = tk_draw_raw(codec->stream);
    size_t sizes[] = {1 + bytes.length / 64, 2 + bytes.length / 16};
    survive(codec, codec->decoder, bytes, (tk_manner){0});
    survive(codec, codec->decoder, bytes, (tk_manner){true, .capacity = bytes.length});
    if (codec->feed && tk_codec_decodes(codec->feed))
        survive(codec, codec->feed, bytes, (tk_manner){.pieces = sizes, .piece_count = TK_COUNT(sizes)});
}
