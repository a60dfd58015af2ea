/* Writes values as the JSON of a trace. docs/traces.md has the format. */
#ifndef TK_TRACE_ENCODE_H
#define TK_TRACE_ENCODE_H

#include "core/text.h"
#include "trace/rules.h"

#include <string.h>

typedef struct tk_encoder {
    tk_text *into;
    tk_scope scope;
    bool redacts;
} tk_encoder;

/* As tk_text_add_span and tk_text_add, but inline while there is room: a line has dozens of pieces. */
static inline void tk_put_span(tk_text *into, const char *start, size_t length) {
    if (!length || into->length + length >= into->capacity) {
        tk_text_add_span(into, start, length);
        return;
    }
    memcpy(into->data + into->length, start, length);
    into->data[into->length += length] = 0;
}

static inline void tk_put(tk_text *into, const char *text) { tk_put_span(into, text, strlen(text)); }

void tk_encode_value(const tk_encoder *encoder, const tk_path *path, const tk_type *type, const void *value);

/* A string if the bytes are text, and otherwise {"hex":"..."}. */
void tk_encode_bytes(tk_text *into, const char *start, size_t length);
void tk_encode_hex(tk_text *into, const void *start, size_t length); /* a string of digits */
void tk_encode_number(tk_text *into, long long number);

/* Whether only the user's hooks know what a value holds, so that a trace cannot. */
bool tk_type_is_sealed(const tk_type *type);

#endif
