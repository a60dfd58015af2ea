/* Reading and writing numbers and pointers, at any alignment. */
#ifndef TK_VALUE_SCALAR_H
#define TK_VALUE_SCALAR_H

#include <limits.h>
#include <stdbool.h>
#include <testkit/type.h>

/* Any integer, in two's complement and sign-extended if its type is signed. It also serves as storage for an
 * integer of any type. */
#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 tk_wide;
#else
typedef uint64_t tk_wide;
#endif

enum { TK_WIDE_BITS = sizeof(tk_wide) * CHAR_BIT };

/* Keeps the low `width` bits, and extends the sign of the highest if `is_signed`. */
tk_wide tk_wide_truncate(tk_wide number, unsigned width, bool is_signed);

static inline bool tk_wide_is_negative(const tk_type *type, tk_wide number) {
    return type->is_signed && number >> (TK_WIDE_BITS - 1);
}

static inline bool tk_wide_less(const tk_type *type, tk_wide left, tk_wide right) {
    bool left_negative = tk_wide_is_negative(type, left);
    return left_negative == tk_wide_is_negative(type, right) ? left < right : left_negative;
}

/* Where the byte of the given significance lies in an object of `size` bytes. */
static inline size_t tk_byte_position(size_t significance, size_t size) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 - significance : significance;
}

/* For integers, enums and bools. */
tk_wide tk_integer_load(const tk_type *type, const void *value);
void tk_integer_store(const tk_type *type, tk_wide number, void *into);
tk_wide tk_enumerator_value(const tk_type *type, size_t index);

typedef struct tk_float_format {
    long double max, min_normal;
    int digits, round_trip_digits; /* decimal */
    size_t significant_bytes;      /* the rest is padding */
    const char *suffix;            /* of a literal */
} tk_float_format;

const tk_float_format *tk_float_format_of(const tk_type *type);
long double tk_float_load(const tk_type *type, const void *value);
void tk_float_store(const tk_type *type, long double number, void *into);

/* The type's next value after `number`, going towards `target`. */
long double tk_float_next(const tk_type *type, long double number, long double target);

void *tk_pointer_load(const void *value);
void tk_pointer_store(const void *pointer, void *into);

#endif
