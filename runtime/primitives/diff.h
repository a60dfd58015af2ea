/* Readable accounts of how two unequal texts or runs of bytes differ. Neither ends with a newline. */
#ifndef TK_PRIMITIVES_DIFF_H
#define TK_PRIMITIVES_DIFF_H

#include "core/text.h"
#include "value/span.h"

#include <stdbool.h>

/* The changed lines, each with a few around it. */
void tk_diff_lines(tk_span got, tk_span want, tk_text *into);

/* The first differing offset, and the bytes around it in hexadecimal. */
void tk_diff_bytes(tk_span got, tk_span want, tk_text *into);

/* The length of what both begin with. */
size_t tk_diff_offset(tk_span got, tk_span want);

static inline bool tk_diff_is_empty(tk_span got, tk_span want) {
    return got.length == want.length && tk_diff_offset(got, want) == got.length;
}

#endif
