/* Reading and writing numbers and pointers. */
#include "value/scalar.h"

#include "value/value.h"

#include <float.h>
#include <math.h>
#include <string.h>

tk_wide tk_wide_truncate(tk_wide number, unsigned width, bool is_signed) {
    if (width == 0) return 0;
    if (width >= TK_WIDE_BITS) return number;
    tk_wide above = ~(tk_wide)0 << width;
    return is_signed && (number >> (width - 1) & 1) ? number | above : number & ~above;
}

tk_wide tk_integer_load(const tk_type *type, const void *value) {
    const unsigned char *bytes = value;
    tk_wide number = 0;
    for (size_t index = type->size; index--;)
        number = number << CHAR_BIT | bytes[tk_byte_position(index, type->size)];
    return tk_wide_truncate(number, (unsigned)type->size * CHAR_BIT, type->is_signed);
}

void tk_integer_store(const tk_type *type, tk_wide number, void *into) {
    unsigned char *bytes = into;
    for (size_t index = 0; index < type->size; index++, number >>= CHAR_BIT)
        bytes[tk_byte_position(index, type->size)] = (unsigned char)number;
}

tk_wide tk_enumerator_value(const tk_type *type, size_t index) {
    tk_wide declared = (tk_wide)type->enumerators[index].value;
    return tk_wide_truncate(declared, (unsigned)type->size * CHAR_BIT, type->is_signed);
}

bool tk_value_to_size(const tk_type *type, const void *value, size_t *size) {
    if (type->kind != TK_KIND_INTEGER && type->kind != TK_KIND_ENUM && type->kind != TK_KIND_BOOL)
        return false;
    tk_wide number = tk_integer_load(type, value);
    if (tk_wide_is_negative(type, number) || (size_t)number != number) return false;
    *size = (size_t)number;
    return true;
}

const tk_float_format *tk_float_format_of(const tk_type *type) {
    enum { X87_MANTISSA = 64, X87_BYTES = 10 };
    static const tk_float_format formats[] = {
        {FLT_MAX, FLT_MIN, FLT_DIG, FLT_DECIMAL_DIG, sizeof(float), "f"},
        {DBL_MAX, DBL_MIN, DBL_DIG, DBL_DECIMAL_DIG, sizeof(double), ""},
        {LDBL_MAX, LDBL_MIN, LDBL_DIG, LDBL_DECIMAL_DIG,
         LDBL_MANT_DIG == X87_MANTISSA ? X87_BYTES : sizeof(long double), "L"},
    };
    return &formats[(type->size > sizeof(float)) + (type->size > sizeof(double))];
}

typedef union any_float {
    float single;
    double twice;
    long double extended;
} any_float;

long double tk_float_load(const tk_type *type, const void *value) {
    any_float loaded = {.extended = 0};
    memcpy(&loaded, value, tk_float_format_of(type)->significant_bytes);
    if (type->size == sizeof(float)) return loaded.single;
    return type->size == sizeof(double) ? loaded.twice : loaded.extended;
}

void tk_float_store(const tk_type *type, long double number, void *into) {
    any_float stored = {.extended = number};
    if (type->size == sizeof(float)) stored.single = (float)number;
    if (type->size == sizeof(double)) stored.twice = (double)number;
    memset(into, 0, type->size);
    memcpy(into, &stored, tk_float_format_of(type)->significant_bytes);
}

long double tk_float_next(const tk_type *type, long double number, long double target) {
    if (type->size == sizeof(float)) return nexttowardf((float)number, target);
    return type->size == sizeof(double) ? nexttoward((double)number, target) : nexttowardl(number, target);
}

void *tk_pointer_load(const void *value) {
    void *pointer = NULL;
    memcpy(&pointer, value, sizeof pointer);
    return pointer;
}

void tk_pointer_store(const void *pointer, void *into) { memcpy(into, &pointer, sizeof pointer); }
