/* Ordering and printing the operands of assertions. */
#ifndef TK_PRIMITIVES_OPERAND_H
#define TK_PRIMITIVES_OPERAND_H

#include "core/text.h"

#include <stdbool.h>
#include <testkit/operand.h>

/* Flags, so that a relation is a set of them. */
typedef enum tk_order {
    TK_ORDER_BELOW = 1,
    TK_ORDER_SAME = 2,
    TK_ORDER_ABOVE = 4,
    TK_ORDER_ALIKE = 8,  /* equal but in no order: two NaNs or two NULL strings */
    TK_ORDER_APART = 16, /* only one is such a value */
} tk_order;

tk_order tk_operand_order(tk_operand left, tk_operand right);

/* How far apart two numbers are. Integers are subtracted before anything is rounded. */
long double tk_operand_distance(tk_operand left, tk_operand right);

long double tk_operand_number(tk_operand operand);
const void *tk_operand_pointer(tk_operand operand);

/* A string that was compared with `other` by address need not end, and is shown as an address. */
void tk_operand_print(tk_operand operand, tk_operand other, tk_text *into);

/* With its own name, or that of an enumerator of `type`, or without a type that of an errno value. */
void tk_operand_print_status(tk_operand operand, const tk_type *type, tk_text *into);

#endif
