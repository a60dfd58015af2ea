/* Values of described types: generating, copying, comparing and printing them.
 *
 * A value is the address of an object of its type. What it points to in turn lives in an arena, which also
 * runs the type's release hook. Padding is never read. A domain may always be NULL. */
#ifndef TK_VALUE_VALUE_H
#define TK_VALUE_VALUE_H

#include "core/arena.h"
#include "core/text.h"

#include <testkit/random.h>
#include <testkit/type.h>

/* A zeroed, suitably aligned object of the type. */
void *tk_value_new(const tk_type *type, tk_arena *arena);

/* A deep copy: strings, bytes and slices get blocks of exactly their size, and empty bytes a pointer that is
 * not NULL. Bytes keep the alignment that `domain` asks for. */
void tk_value_copy(const tk_type *type, const tk_domain *domain, const void *value, void *into,
                   tk_arena *arena);

/* Field by field. NaN equals NaN, 0.0 equals -0.0, and a NULL string equals only NULL. */
bool tk_value_equal(const tk_type *type, const void *left, const void *right);

/* One line for each differing leaf, such as `user.address.zip: got 1, want 2`, where `root` is "user". */
void tk_value_diff(const tk_type *type, const void *got, const void *want, const char *root, tk_text *into);

/* As a C expression on one line, in ASCII: 42, COLOR_RED, "a\n", (struct point){.x = 1, .y = 2}. Bytes are a
 * string literal. Long strings and arrays are cut short, with a comment that gives their length. */
void tk_value_print(const tk_type *type, const void *value, tk_text *into);

/* An integer, enum or bool as a number. False if it is negative or does not fit. */
bool tk_value_to_size(const tk_type *type, const void *value, size_t *size);

/* Where generated values come from and go. */
typedef struct tk_generator {
    const tk_type *type;
    const tk_domain *domain;
    tk_random *random;
    tk_arena *arena;
} tk_generator;

/* An ordinary value that any implementation should take, as far as the domain allows: a small positive
 * number, a declared enumerator, 3 to 8 lower-case letters and digits, or the address of a zeroed block. */
void tk_value_plain(const tk_generator *generator, void *into);

/* The index-th boundary value in the domain: zero, the limits, empty, long, bytes with NUL and high bits, and
 * so on; never NaN or NULL. False once there are no more. */
bool tk_value_edge(const tk_generator *generator, size_t index, void *into);

/* The index-th value in the domain that is easy to confuse with `value` but not equal to it: a prefix, an
 * extension, another last byte, one high bit or one field changed. False once there are no more. */
bool tk_value_relative(const tk_generator *generator, const void *value, size_t index, void *into);

#endif
