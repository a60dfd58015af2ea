/* A growing string in the runtime's own memory. It starts zeroed. */
#ifndef TK_CORE_TEXT_H
#define TK_CORE_TEXT_H

#include <stdarg.h>
#include <stddef.h>
#include <testkit/test.h>

typedef struct tk_text {
    char *data; /* NUL-terminated, or NULL while nothing has been added */
    size_t length, capacity;
} tk_text;

void tk_text_add(tk_text *text, const char *string);
void tk_text_add_span(tk_text *text, const char *start, size_t length);
void tk_text_add_shell_word(tk_text *text, const char *word); /* quoted if need be */
void tk_text_format(tk_text *text, const char *format, ...) TK_PRINTF(2, 3);
void tk_text_vformat(tk_text *text, const char *format, va_list arguments) TK_PRINTF(2, 0);
void tk_text_truncate(tk_text *text, size_t length);
void tk_text_free(tk_text *text);

/* Never NULL. Valid until the text next changes. */
static inline const char *tk_text_string(const tk_text *text) { return text->data ? text->data : ""; }

#endif
