/* Calls the functions that name, parse and marshal constants, whatever their signatures. */
#include "constants/checks.h"

#include "core/own.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 4095 }; /* all ones, so that a narrow parameter still gets a large number */

static const char *keep(tk_survey *now, tk_text text) {
    if (!text.data) return "";
    tk_defer(now->t, NULL, text.data);
    return text.data;
}

const char *tk_survey_format(tk_survey *now, const char *format, ...) {
    tk_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&text, format, arguments);
    va_end(arguments);
    return keep(now, text);
}

const char *tk_survey_quote(tk_survey *now, tk_rendering rendering) {
    if (!rendering.text) return "NULL";
    tk_text text = {0};
    tk_text_add(&text, "\"");
    for (size_t i = 0; i < rendering.length; i++) {
        unsigned char c = (unsigned char)rendering.text[i];
        if (c < ' ' || c > '~')
            tk_text_format(&text, "\\%03o", c);
        else
            tk_text_format(&text, c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    tk_text_add(&text, "\"");
    return keep(now, text);
}

const char *tk_survey_name_of(tk_survey *now, long long value) {
    TK_EACH_VALUE (constant, now)
        if (constant->value == value) return constant->name;
    TK_EACH_CONSTANT (constant, now->group->constants)
        if (constant->value == value) return constant->name;
    return now->group->is_flags ? tk_survey_format(now, "%#llx", (unsigned long long)value)
                                : tk_survey_format(now, "%lld", value);
}

void tk_survey_call(tk_survey *now, const tk_routine *routine, tk_exchange *exchange, const char *arguments) {
    tk_test_progress(now->t);
    tk_text_format(&now->t->journal, "  %s(%s)", routine->name, arguments);
    {
        TK_USER_SCOPE;
        routine->call(exchange);
    }
    tk_text_truncate(&now->t->journal, 0);
}

static tk_exchange call_writer(tk_survey *now, const tk_routine *routine, tk_exchange exchange,
                               const char *shown, int fill) {
    if (!now->buffer) now->buffer = tk_alloc(now->t, CAPACITY + 1);
    if (routine->has_buffer) {
        exchange.buffer = memset(now->buffer, fill, CAPACITY);
        exchange.capacity = exchange.length = CAPACITY;
    }
    tk_survey_call(now, routine, &exchange, shown);
    /* Nothing says whether the caller is to free it. */
    if (routine->may_give_away && exchange.text) tk_own_keep_reachable(exchange.text);
    return exchange;
}

/* How far the buffer differs from what it was filled with. */
static size_t extent(const char *buffer, int fill) {
    size_t length = CAPACITY;
    while (length && buffer[length - 1] == (char)fill) length--;
    return length;
}

/* A result of 1 may be a length or a success, so two fills show how many bytes are written. */
static size_t marshalled_length(tk_survey *now, const tk_routine *routine, tk_exchange given,
                                const char *shown) {
    call_writer(now, routine, given, shown, UCHAR_MAX);
    size_t written = extent(now->buffer, UCHAR_MAX);
    long long status = call_writer(now, routine, given, shown, 0).status;
    if (extent(now->buffer, 0) > written) written = extent(now->buffer, 0);
    bool is_padded = written == CAPACITY;
    if (status > (is_padded ? 0 : 1) && (size_t)status <= written) return (size_t)status;
    size_t text = strlen(now->buffer);
    bool is_terminated = !routine->is_binary && text && (is_padded || text + 1 == written);
    return is_terminated ? text : written;
}

static tk_rendering render(tk_survey *now, const tk_routine *routine, tk_exchange given, const char *shown) {
    tk_exchange done = call_writer(now, routine, given, shown, 0);
    tk_rendering made = {.number = done.number,
                         .is_refused = done.status < 0 || (routine->status_is_bool && !done.status)};
    const char *text = routine->has_text && (done.text || routine->has_buffer == 0) ? done.text : done.buffer;
    if (routine->has_text && routine->has_buffer && !done.text) made.is_refused = true;
    if (!text) return made;
    bool marshals = routine == now->group->marshal, in_buffer = text == done.buffer;
    if (routine->has_length && !made.is_refused && (!in_buffer || done.length <= CAPACITY))
        made.length = marshals ? done.length : strnlen(text, done.length);
    else
        made.length = marshals && in_buffer ? marshalled_length(now, routine, given, shown) : strlen(text);
    made.text = memcpy(tk_alloc(now->t, made.length + 1), text, made.length);
    return made;
}

tk_rendering tk_survey_render(tk_survey *now, const tk_routine *routine, long long value) {
    return render(now, routine, (tk_exchange){.value = value}, tk_survey_name_of(now, value));
}

tk_rendering tk_survey_render_error(tk_survey *now, const tk_user_error *error, const char *shown) {
    return render(now, now->group->format, (tk_exchange){.error = error}, shown);
}

tk_parsed tk_survey_read(tk_survey *now, const tk_routine *routine, tk_rendering input, long long preset) {
    tk_exchange exchange = {.value = preset, .number = input.number, .length = input.length};
    /* A copy, since a parser may write in its text. */
    if (input.text) exchange.text = memcpy(tk_alloc(now->t, input.length + 1), input.text, input.length);
    tk_survey_call(now, routine, &exchange,
                   routine->has_number ? tk_survey_format(now, "%lld", input.number)
                                       : tk_survey_quote(now, input));
    return (tk_parsed){exchange.value, exchange.status};
}

static bool equal_in(size_t bytes, long long left, long long right) {
    unsigned long long difference = (unsigned long long)left ^ (unsigned long long)right;
    return !(bytes && bytes < sizeof difference ? difference << (sizeof difference - bytes) * CHAR_BIT
                                                : difference);
}

/* An int and an unsigned enum differ in sign alone. */
bool tk_same_constant(const tk_routine *routine, long long left, long long right) {
    return equal_in(routine->value_size < sizeof(int) ? sizeof(int) : routine->value_size, left, right);
}

/* In the pattern, %d stands for any number. */
static bool matches(const char *pattern, const char *text) {
    while (*pattern) {
        char *end = NULL;
        if (strncmp(pattern, "%d", 2) == 0) (void)strtoull(text, &end, 0);
        if (end && end != text) {
            pattern += 2;
            text = end;
        } else if (*pattern++ != *text++) {
            return false;
        }
    }
    return !*text;
}

bool tk_is_fallback(const tk_constant_group *group, tk_rendering rendering) {
    if (!group->has_fallback) return false;
    if (!group->fallback) return !rendering.text || rendering.is_refused || !rendering.length;
    return rendering.text && matches(group->fallback, rendering.text);
}

typedef struct {
    const tk_survey *now;
    size_t bytes;
    long long *found;
    size_t count;
} search;

static void consider(search *seen, long long value) {
    if (seen->count == TK_MAX_STRANGERS || (seen->now->group->message && equal_in(seen->bytes, value, 0)))
        return;
    TK_EACH_CONSTANT (constant, seen->now->group->constants)
        if (constant->role != TK_CONSTANT_COUNT && equal_in(seen->bytes, constant->value, value)) return;
    for (size_t i = 0; i < seen->count; i++)
        if (equal_in(seen->bytes, seen->found[i], value)) return;
    seen->found[seen->count++] = value;
}

static void consider_bits(search *seen) {
    unsigned long long used = 0;
    TK_EACH_CONSTANT (constant, seen->now->group->constants)
        if (constant->role <= TK_CONSTANT_UNKNOWN || constant->role == TK_CONSTANT_EXCEPTED)
            used |= (unsigned long long)constant->value;
    for (size_t bit = 0; bit < seen->bytes * CHAR_BIT && bit < sizeof used * CHAR_BIT; bit++)
        if (!(used >> bit & 1)) consider(seen, (long long)(1ULL << bit));
}

size_t tk_survey_strangers(const tk_survey *now, const tk_routine *routine,
                           long long into[TK_MAX_STRANGERS]) {
    /* Libraries keep a code in the low byte and more above it, so no far value has a small low byte. */
    static const long long far[] = {-1, 0, 1000, -1100, 0x3fffffb7, -0x3fffff49, INT_MAX, -INT_MAX + 200};
    search seen = {now, routine->value_size, into, 0};
    if (now->group->is_flags) {
        consider_bits(&seen);
        return seen.count;
    }
    for (size_t i = 0; i < sizeof far / sizeof *far; i++) consider(&seen, far[i]);
    for (size_t i = now->group->constants.count; i-- > 0;) {
        unsigned long long value = (unsigned long long)now->group->constants.items[i].value;
        consider(&seen, (long long)(value + 1));
        consider(&seen, (long long)(value - 1));
    }
    return seen.count;
}
