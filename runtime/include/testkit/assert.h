/* Assertions. Each evaluates its operands once and is true if it holds. One that fails stops the test on the
 * test's own thread; on any other it records the failure and is false.
 *
 * A printf-style message may follow the operands. Put a compound literal in parentheses. */
#ifndef TESTKIT_ASSERT_H
#define TESTKIT_ASSERT_H

#include <testkit/operand.h>

/* tk_equal(t, got, want): numbers by value, whatever their types, with NaN equal to NaN; two strings by
 * content; other pointers by address. */
#define tk_equal(t, got, ...) TK_COMPARE(TK_SITE(t, #got), TK_RELATION_EQUAL, got, __VA_ARGS__)
#define tk_not_equal(t, got, ...) TK_COMPARE(TK_SITE(t, #got), TK_RELATION_NOT_EQUAL, got, __VA_ARGS__)

/* tk_less(t, got, bound). Strings are in the order of strcmp. NaN and a NULL string are in no order. */
#define tk_less(t, got, ...) TK_COMPARE(TK_SITE(t, #got), TK_RELATION_LESS, got, __VA_ARGS__)
#define tk_at_most(t, got, ...) TK_COMPARE(TK_SITE(t, #got), TK_RELATION_AT_MOST, got, __VA_ARGS__)
#define tk_greater(t, got, ...) TK_COMPARE(TK_SITE(t, #got), TK_RELATION_GREATER, got, __VA_ARGS__)
#define tk_at_least(t, got, ...) TK_COMPARE(TK_SITE(t, #got), TK_RELATION_AT_LEAST, got, __VA_ARGS__)

/* tk_near(t, got, want, tolerance): the two numbers are at most `tolerance` apart. */
#define tk_near(t, got, want, ...)                                                                         \
    (__extension__({                                                                                       \
        typedef TK_OPERAND_TYPE(got) tk_got_type;                                                          \
        typedef TK_OPERAND_TYPE(want) tk_want_type;                                                        \
        typedef TK_OPERAND_TYPE(TK_LAST_OPERAND(__VA_ARGS__)) tk_tolerance_type;                           \
        TK_DEMAND(TK_TYPE_IS_NUMBER(tk_got_type) && TK_TYPE_IS_NUMBER(tk_want_type) &&                     \
                      TK_TYPE_IS_NUMBER(tk_tolerance_type),                                                \
                  only_numbers_can_be_near);                                                               \
        tk_assert_near(TK_SITE(t, #got), TK_OPERAND(tk_got_type, (got)), TK_OPERAND(tk_want_type, (want)), \
                       TK_OPERAND(tk_tolerance_type, TK_LAST_OPERAND(__VA_ARGS__)),                        \
                       TK_MESSAGE(__VA_ARGS__));                                                           \
    }))

/* tk_true(t, condition), tk_null(t, pointer) */
#define tk_true(t, ...) TK_TRUTH(TK_SITE(t, #__VA_ARGS__), 1, __VA_ARGS__)
#define tk_false(t, ...) TK_TRUTH(TK_SITE(t, #__VA_ARGS__), 0, __VA_ARGS__)
#define tk_null(t, ...) TK_NULLNESS(TK_SITE(t, #__VA_ARGS__), TK_RELATION_EQUAL, __VA_ARGS__)
#define tk_not_null(t, ...) TK_NULLNESS(TK_SITE(t, #__VA_ARGS__), TK_RELATION_NOT_EQUAL, __VA_ARGS__)

/* tk_contains(t, text, part) */
#define tk_contains(t, got, ...)                                                   \
    TK_RELATE(TK_SITE(t, #got), TK_RELATION_CONTAINS, TK_TYPES_ARE_STRINGS, (got), \
              TK_LAST_OPERAND(__VA_ARGS__), TK_MESSAGE(__VA_ARGS__))

/* tk_equal_bytes(t, got, got_size, want, want_size) */
#define tk_equal_bytes(t, got, got_size, want, ...)                                      \
    tk_assert_bytes(TK_SITE(t, #got), got, got_size, want, TK_LAST_OPERAND(__VA_ARGS__), \
                    TK_MESSAGE(__VA_ARGS__))

/* tk_equal_as(t, User, got, want): two values of a struct or enum that a generated header describes, field by
 * field. `name` is the typedef name, or else the tag. */
#define tk_equal_as(t, name, got, ...)                                                                  \
    (__extension__({                                                                                    \
        typedef __typeof__(*tk_type_of_##name.tk_witness) tk_described_type;                            \
        tk_assert_described(                                                                            \
            TK_SITE(t, #got), tk_type_of_##name.tk_description, TK_DESCRIBED(tk_described_type, (got)), \
            TK_DESCRIBED(tk_described_type, TK_LAST_OPERAND(__VA_ARGS__)), TK_MESSAGE(__VA_ARGS__));    \
    }))

/* tk_equal_status(t, got, want): equal integers, shown as errno names of either sign. */
#define tk_equal_status(t, got, ...) TK_STATUS(TK_SITE(t, #got), NULL, got, __VA_ARGS__)

/* tk_equal_status_as(t, name, got, want): shown as the enumerators of a described enum. */
#define tk_equal_status_as(t, name, got, ...) \
    TK_STATUS(TK_SITE(t, #got), tk_type_of_##name.tk_description, got, __VA_ARGS__)

/* tk_equal_status_by(t, mdb_strerror, got, want): shown as the string that `namer(code)` gives, after a
 * failure. */
#define tk_equal_status_by(test, namer, got, ...)                                     \
    (__extension__({                                                                  \
        const tk_site tk_place = TK_SITE(test, #got);                                 \
        tk_operand tk_left, tk_right;                                                 \
        TK_STATUSES((got), TK_LAST_OPERAND(__VA_ARGS__));                             \
        tk_left = TK_OPERAND(tk_got_type, tk_got);                                    \
        tk_right = TK_OPERAND(tk_want_type, tk_want);                                 \
        if (!tk_operands_equal(tk_left, tk_right)) {                                  \
            tk_left = tk_operand_named(tk_place.t, tk_left, namer(tk_got));           \
            tk_right = tk_operand_named(tk_place.t, tk_right, namer(tk_want));        \
        }                                                                             \
        tk_assert_status(tk_place, NULL, tk_left, tk_right, TK_MESSAGE(__VA_ARGS__)); \
    }))

/* Several claims about one value, of which every one that fails is reported:
 *
 *     tk_that(t, port, tk_is_at_least(1024), tk_is_not(8080)); */
#define tk_that(t, got, ...)                                                                  \
    (__extension__({                                                                          \
        typedef TK_OPERAND_TYPE(got) tk_got_type;                                             \
        tk_assert_claims(TK_SITE(t, #got), TK_OPERAND(tk_got_type, (got)),                    \
                         (tk_claim[]){__VA_ARGS__, {.relation = TK_RELATION_END}}, "%s", ""); \
    }))
#define tk_is(want) TK_CLAIM(TK_RELATION_EQUAL, TK_TYPES_COMPARE, want)
#define tk_is_not(other) TK_CLAIM(TK_RELATION_NOT_EQUAL, TK_TYPES_COMPARE, other)
#define tk_is_less(bound) TK_CLAIM(TK_RELATION_LESS, TK_TYPES_COMPARE, bound)
#define tk_is_at_most(bound) TK_CLAIM(TK_RELATION_AT_MOST, TK_TYPES_COMPARE, bound)
#define tk_is_greater(bound) TK_CLAIM(TK_RELATION_GREATER, TK_TYPES_COMPARE, bound)
#define tk_is_at_least(bound) TK_CLAIM(TK_RELATION_AT_LEAST, TK_TYPES_COMPARE, bound)
#define tk_has(part) TK_CLAIM(TK_RELATION_CONTAINS, TK_TYPES_ARE_STRINGS, part)

/* Runs `check` as a test of its own, clean-ups included. Holds if that test fails with a report that contains
 * `expected`. */
#define tk_rejects(t, check, context, expected) tk_rejects_at(t, TK_HERE, check, context, expected, #check)
_Bool tk_rejects_at(tk_test *t, tk_origin origin, void (*check)(tk_test *t, void *context), void *context,
                    const char *expected, const char *description);

#endif
