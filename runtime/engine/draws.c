/* The public draws. */
#include "core/own.h"
#include "engine/values.h"

#include <math.h>

static void narrate(const tk_stream *stream, const tk_type *type, const void *value) {
    if (!stream->narrates) return;
    TK_RUNTIME_SCOPE;
    tk_text_add(&stream->t->journal, "    // drew ");
    tk_value_print(type, value, &stream->t->journal);
    tk_text_add(&stream->t->journal, "\n");
}

static tk_stream *stream_for(tk_test *t, bool is_valid) {
    tk_stream *stream = tk_stream_of(t);
    if (!is_valid) tk_stream_fail(stream, TK_FAILURE_HARNESS, t->origin, "a draw was given an empty range");
    return stream;
}

static void draw(tk_test *t, unsigned pool, const tk_type *type, bool is_valid, tk_domain domain,
                 void *into) {
    TK_RUNTIME_SCOPE;
    tk_stream *stream = stream_for(t, is_valid);
    tk_draw_value(stream, pool, &(tk_space){type, domain, .arena = &stream->arena}, into);
    narrate(stream, type, into);
}

int64_t tk_draw_int(tk_test *t, int64_t low, int64_t high) {
    static const tk_type type = {"int64_t", TK_KIND_INTEGER, sizeof low, .is_signed = true};
    tk_stream *stream = stream_for(t, low <= high);
    uint64_t origin = (uint64_t)(low > 0    ? low
                                 : high < 0 ? high
                                            : 0),
             number = tk_draw_around(stream, origin, origin - (uint64_t)low, (uint64_t)high - origin);
    narrate(stream, &type, &number);
    return (int64_t)number;
}

uint64_t tk_draw_uint(tk_test *t, uint64_t low, uint64_t high) {
    static const tk_type type = {"uint64_t", TK_KIND_INTEGER, sizeof low, .is_signed = false};
    tk_stream *stream = stream_for(t, low <= high);
    uint64_t number = tk_draw_around(stream, low, 0, high - low);
    narrate(stream, &type, &number);
    return number;
}

double tk_draw_double(tk_test *t, double low, double high) {
    static const tk_type type = {"double", TK_KIND_FLOAT, sizeof low, .is_signed = false};
    double number = 0;
    draw(t, TK_POOL_FLOATS, &type, islessequal(low, high), (tk_domain){.min = &low, .max = &high}, &number);
    return number;
}

char *tk_draw_string(tk_test *t, size_t shortest, size_t longest) {
    char *string = NULL;
    draw(t, TK_POOL_TEXTS, &tk_type_string, shortest <= longest,
         (tk_domain){true, shortest, longest, .min = NULL}, &string);
    return string;
}

tk_bytes tk_draw_bytes(tk_test *t, size_t shortest, size_t longest) {
    tk_bytes bytes = {0};
    draw(t, TK_POOL_TEXTS, &tk_type_bytes, shortest <= longest,
         (tk_domain){true, shortest, longest, .min = NULL}, &bytes);
    return bytes;
}

void *tk_draw_described(tk_test *t, const tk_type *type) {
    void *value = tk_value_new(type, &tk_stream_of(t)->arena);
    draw(t, TK_POOL_OTHERS, type, true, (tk_domain){0}, value);
    return value;
}

size_t tk_draw_choice(tk_test *t, size_t count) {
    tk_stream *stream = tk_stream_of(t);
    if (!count)
        tk_stream_fail(stream, TK_FAILURE_HARNESS, t->origin,
                       "tk_draw_choice was given nothing to choose from");
    size_t index = tk_choose(stream, count - 1, tk_pick(stream, count), TK_MARK_NONE);
    if (stream->narrates) tk_text_format(&stream->t->journal, "    // chose %zu\n", index);
    return index;
}

_Bool tk_draw_bool(tk_test *t) { return tk_draw_choice(t, 2); }

/* Each element begins with a choice, also one that must be there, so that any can be cut out. */
_Bool tk_draw_more(tk_test *t, size_t length, size_t shortest, size_t longest) {
    tk_stream *stream = tk_stream_of(t);
    bool is_free = length >= shortest && length < longest;
    bool more = stream->odometer ? is_free && length < stream->length && tk_pick(stream, 2)
                                 : tk_roll(stream, 2 + (stream->length < 64 ? stream->length / 4 : 16)) > 0;
    more = tk_choose(stream, is_free, is_free && more, TK_MARK_NONE);
    return is_free ? more : length < longest;
}

void tk_assume(tk_test *t, _Bool condition) {
    if (!condition) tk_stream_drop(tk_stream_of(t));
}

void tk_note(tk_test *t, const char *format, ...) {
    const tk_stream *stream = tk_stream_of(t);
    if (!stream->narrates) return;
    va_list arguments;
    va_start(arguments, format);
    tk_text_add(&stream->t->journal, "    ");
    tk_text_vformat(&stream->t->journal, format, arguments);
    tk_text_add(&stream->t->journal, "\n");
    va_end(arguments);
}
