/* C literals, in ASCII and the same in every locale. */
#ifndef TK_VALUE_LITERAL_H
#define TK_VALUE_LITERAL_H

#include "core/text.h"
#include "value/scalar.h"
#include "value/span.h"

/* A string literal is cut short after this many bytes. */
enum { TK_LITERAL_BYTES = 64 };

void tk_literal_integer(const tk_type *type, tk_wide number, tk_text *into);
void tk_literal_float(const tk_type *type, long double number, tk_text *into);
void tk_literal_string(tk_span span, tk_text *into);
void tk_literal_pointer(const void *pointer, tk_text *into);

/* From now on a pointer is shown by the order in which it first appeared, which another process repeats. */
void tk_literal_number_addresses(void);

#endif
