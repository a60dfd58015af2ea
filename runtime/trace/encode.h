/* Writes values as the JSON of a trace. docs/traces.md has the format. */
#ifndef TK_TRACE_ENCODE_H
#define TK_TRACE_ENCODE_H

#include "core/text.h"
#include "trace/rules.h"

typedef struct tk_encoder {
    tk_text *into;
    tk_scope scope;
    bool redacts;
} tk_encoder;

void tk_encode_value(const tk_encoder *encoder, const tk_path *path, const tk_type *type, const void *value);

/* A string if the bytes are text, and otherwise {"hex":"..."}. */
void tk_encode_bytes(tk_text *into, const char *start, size_t length);
void tk_encode_hex(tk_text *into, const void *start, size_t length); /* a string of digits */
void tk_encode_number(tk_text *into, long long number);

/* Whether only the user's hooks know what a value holds, so that a trace cannot. */
bool tk_type_is_sealed(const tk_type *type);

#endif
