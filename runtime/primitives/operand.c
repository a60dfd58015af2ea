/* Captures, orders and prints the operands of assertions. */
#include "primitives/operand.h"

#include "core/own.h"
#include "value/literal.h"
#include "value/value.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof((tk_operand){0}.value) >= sizeof(long double), "an operand holds any number");

static tk_wide integer_of(tk_operand operand) {
    tk_wide number;
    memcpy(&number, operand.value, sizeof number);
    return number;
}

static bool is_negative(tk_operand integer) {
    return integer.kind == TK_OPERAND_SIGNED && integer_of(integer) >> (TK_WIDE_BITS - 1);
}

const void *tk_operand_pointer(tk_operand operand) { return tk_pointer_load(operand.value); }

long double tk_operand_number(tk_operand operand) {
    long double number;
    if (operand.kind != TK_OPERAND_FLOAT)
        return is_negative(operand) ? -(long double)-integer_of(operand) : (long double)integer_of(operand);
    memcpy(&number, operand.value, sizeof number);
    return number;
}

static tk_wide next_integer(va_list *arguments, size_t size, bool is_signed) {
    if (size < sizeof(int)) return (tk_wide)va_arg(*arguments, int);
    if (size == sizeof(int))
        return tk_wide_truncate(va_arg(*arguments, unsigned), size * CHAR_BIT, is_signed);
    if (size == sizeof(uint64_t)) return tk_wide_truncate(va_arg(*arguments, uint64_t), 64, is_signed);
    return va_arg(*arguments, tk_wide);
}

tk_operand tk_operand_of(int kind, size_t size, ...) {
    TK_RUNTIME_SCOPE;
    uint64_t value[2] = {0};
    va_list arguments;
    va_start(arguments, size);
    if (kind == TK_OPERAND_STRING || kind == TK_OPERAND_POINTER) {
        const void *pointer = va_arg(arguments, void *);
        memcpy(value, &pointer, sizeof pointer);
    } else if (kind == TK_OPERAND_FLOAT) {
        long double number =
            size > sizeof(double) ? va_arg(arguments, long double) : va_arg(arguments, double);
        memcpy(value, &number, sizeof number);
    } else {
        tk_wide number = next_integer(&arguments, size, kind == TK_OPERAND_SIGNED);
        memcpy(value, &number, sizeof number);
    }
    va_end(arguments);
    /* Built in place: copying what was just stored in parts would stall the processor. */
    return (tk_operand){(tk_operand_kind)kind, size, {value[0], value[1]}, NULL};
}

tk_operand tk_operand_named(tk_test *t, tk_operand operand, const char *name) {
    TK_RUNTIME_SCOPE;
    size_t size = name ? strlen(name) + 1 : 0;
    operand.name = name ? memcpy(tk_alloc(t, size), name, size) : "";
    return operand;
}

static tk_order order_from(bool below, bool above) {
    return below ? TK_ORDER_BELOW : above ? TK_ORDER_ABOVE : TK_ORDER_SAME;
}

static tk_order order_strings(const char *left, const char *right) {
    if (!left || !right) return left == right ? TK_ORDER_ALIKE : TK_ORDER_APART;
    int sign = strcmp(left, right);
    return order_from(sign < 0, 0 < sign);
}

static tk_order order_floats(long double left, long double right) {
    if (isnan(left) || isnan(right)) return isnan(left) && isnan(right) ? TK_ORDER_ALIKE : TK_ORDER_APART;
    return order_from(left < right, right < left);
}

tk_order tk_operand_order(tk_operand left, tk_operand right) {
    if (left.kind == TK_OPERAND_STRING && right.kind == TK_OPERAND_STRING)
        return order_strings(tk_operand_pointer(left), tk_operand_pointer(right));
    if (left.kind == TK_OPERAND_STRING || left.kind == TK_OPERAND_POINTER) {
        uintptr_t first = (uintptr_t)tk_operand_pointer(left);
        uintptr_t second = (uintptr_t)tk_operand_pointer(right);
        return order_from(first < second, second < first);
    }
    if (left.kind == TK_OPERAND_FLOAT || right.kind == TK_OPERAND_FLOAT)
        return order_floats(tk_operand_number(left), tk_operand_number(right));
    if (is_negative(left) != is_negative(right)) return order_from(is_negative(left), is_negative(right));
    return order_from(integer_of(left) < integer_of(right), integer_of(right) < integer_of(left));
}

bool tk_operands_equal(tk_operand left, tk_operand right) {
    TK_RUNTIME_SCOPE;
    return tk_operand_order(left, right) & (TK_ORDER_SAME | TK_ORDER_ALIKE);
}

long double tk_operand_distance(tk_operand left, tk_operand right) {
    tk_order order = tk_operand_order(left, right);
    if (order == TK_ORDER_SAME) return 0; /* also for infinities */
    if (left.kind == TK_OPERAND_FLOAT || right.kind == TK_OPERAND_FLOAT ||
        is_negative(left) != is_negative(right))
        return fabsl(tk_operand_number(left) - tk_operand_number(right));
    tk_wide difference = integer_of(left) - integer_of(right);
    return (long double)(order == TK_ORDER_ABOVE ? difference : -difference);
}

void tk_operand_print(tk_operand operand, tk_operand other, tk_text *into) {
    tk_type type = {.size = operand.size, .is_signed = operand.kind == TK_OPERAND_SIGNED};
    switch (operand.kind) {
    case TK_OPERAND_BOOL: tk_text_add(into, integer_of(operand) ? "true" : "false"); break;
    case TK_OPERAND_SIGNED:
    case TK_OPERAND_UNSIGNED: tk_literal_integer(&type, integer_of(operand), into); break;
    case TK_OPERAND_FLOAT: tk_literal_float(&type, tk_operand_number(operand), into); break;
    case TK_OPERAND_STRING:
    case TK_OPERAND_POINTER:
        if (operand.kind == TK_OPERAND_STRING &&
            (other.kind == TK_OPERAND_STRING || !tk_operand_pointer(other)))
            tk_literal_string(tk_span_load(&tk_type_string, operand.value), into);
        else
            tk_literal_pointer(tk_operand_pointer(operand), into);
        break;
    }
}

static const char *enumerator_name(const tk_type *type, tk_operand operand) {
    for (size_t index = 0; type->kind == TK_KIND_ENUM && index < type->count; index++)
        if (type->enumerators[index].value == (int64_t)integer_of(operand))
            return type->enumerators[index].name;
    return NULL;
}

void tk_operand_print_status(tk_operand operand, const tk_type *type, tk_text *into) {
    const char *name = type ? enumerator_name(type, operand) : operand.name;
    const char *sign = "";
    tk_wide magnitude = is_negative(operand) ? -integer_of(operand) : integer_of(operand);
    if (!type && !name && magnitude > 0 && magnitude <= INT_MAX) {
        name = strerrorname_np((int)magnitude);
        sign = is_negative(operand) ? "-" : "";
    }
    if (name && *name) tk_text_format(into, "%s%s (", sign, name);
    tk_operand_print(operand, operand, into);
    if (name && *name) tk_text_add(into, ")");
}
