/* A growing string. */
#include "core/text.h"

#include "core/own.h"

#include <stdio.h>
#include <string.h>

static char *reserve(tk_text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (needed > text->capacity) {
        text->capacity = needed * 2;
        text->data = tk_own_resize(text->data, text->capacity);
    }
    return text->data + text->length;
}

void tk_text_add_span(tk_text *text, const char *start, size_t length) {
    TK_RUNTIME_SCOPE;
    char *end = reserve(text, length);
    if (length) memcpy(end, start, length);
    end[length] = '\0';
    text->length += length;
}

void tk_text_add(tk_text *text, const char *string) {
    TK_RUNTIME_SCOPE;
    tk_text_add_span(text, string, strlen(string));
}

void tk_text_vformat(tk_text *text, const char *format, va_list arguments) {
    TK_RUNTIME_SCOPE;
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0) return;
    (void)vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void tk_text_format(tk_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(text, format, arguments);
    va_end(arguments);
}

void tk_text_add_shell_word(tk_text *text, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@,";
    bool quoted = !*word || word[strspn(word, plain)];
    if (quoted) tk_text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            tk_text_add(text, "'\\''");
        else
            tk_text_add_span(text, word, 1);
    }
    if (quoted) tk_text_add(text, "'");
}

void tk_text_truncate(tk_text *text, size_t length) {
    if (length >= text->length) return;
    text->length = length;
    text->data[length] = '\0';
}

void tk_text_free(tk_text *text) {
    tk_own_free(text->data);
    *text = (tk_text){0};
}
