/* Printing the parts of a value, for diffs. */
#ifndef TK_VALUE_PRINT_H
#define TK_VALUE_PRINT_H

#include "core/text.h"
#include "value/field.h"

/* tk_value_print, except that in a union no pointer is followed and no hook is called. */
void tk_print_part(const tk_type *type, const void *value, bool in_union, tk_text *into);

/* An expression that points to the elements. */
void tk_print_slice(tk_elements elements, tk_text *into);

#endif
