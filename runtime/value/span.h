/* Strings, text and bytes, seen alike as a run of bytes. */
#ifndef TK_VALUE_SPAN_H
#define TK_VALUE_SPAN_H

#include "core/arena.h"

#include <testkit/type.h>

typedef struct tk_span {
    const char *start; /* NULL for a NULL string, and for bytes that have a length but no pointer */
    size_t length;
} tk_span;

tk_span tk_span_load(const tk_type *type, const void *value);

/* Stores a copy in a block of exactly its size; `alignment` applies to bytes. Text must fit its array. */
void tk_span_store(const tk_type *type, tk_span span, size_t alignment, void *into, tk_arena *arena);

bool tk_span_is_ascii(tk_span span);
bool tk_span_is_utf8(tk_span span);

/* The greatest position up to `position` that does not split a UTF-8 sequence. */
size_t tk_span_boundary(tk_span span, size_t position);

#endif
