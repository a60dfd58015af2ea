/* What the assertions of <testkit/assert.h> expand to. Nothing here is for direct use. */
#ifndef TESTKIT_OPERAND_H
#define TESTKIT_OPERAND_H

#include <testkit/test.h>
#include <testkit/type.h>

/* Where an assertion stands. `arguments` is its source text, from the expression under test on. */
typedef struct tk_site {
    tk_test *t;
    tk_origin origin;
    const char *arguments;
} tk_site;

typedef enum tk_operand_kind {
    TK_OPERAND_BOOL,
    TK_OPERAND_SIGNED,
    TK_OPERAND_UNSIGNED,
    TK_OPERAND_FLOAT,
    TK_OPERAND_STRING,
    TK_OPERAND_POINTER
} tk_operand_kind;

typedef struct tk_operand {
    tk_operand_kind kind;
    size_t size;
    uint64_t value[2]; /* an integer of the widest type, a long double or a pointer */
    const char *name;  /* of a status */
} tk_operand;

typedef enum tk_relation {
    TK_RELATION_END,
    TK_RELATION_EQUAL,
    TK_RELATION_NOT_EQUAL,
    TK_RELATION_LESS,
    TK_RELATION_AT_MOST,
    TK_RELATION_GREATER,
    TK_RELATION_AT_LEAST,
    TK_RELATION_CONTAINS
} tk_relation;

typedef struct tk_claim {
    tk_relation relation;
    tk_operand operand;
} tk_claim;

/* The value follows as a variadic argument, which takes any scalar without a cast or a warning. */
tk_operand tk_operand_of(int kind, size_t size, ...);
_Bool tk_operands_equal(tk_operand left, tk_operand right);
tk_operand tk_operand_named(tk_test *t, tk_operand operand, const char *name);

_Bool tk_assert_claims(tk_site site, tk_operand got, const tk_claim *claims, const char *format, ...)
    TK_PRINTF(4, 5);
_Bool tk_assert_near(tk_site site, tk_operand got, tk_operand want, tk_operand tolerance, const char *format,
                     ...) TK_PRINTF(5, 6);
_Bool tk_assert_bytes(tk_site site, const void *got, size_t got_size, const void *want, size_t want_size,
                      const char *format, ...) TK_PRINTF(6, 7);
_Bool tk_assert_described(tk_site site, const tk_type *type, const void *got, const void *want,
                          const char *format, ...) TK_PRINTF(5, 6);
/* Operands without a name get that of an enumerator of `type`, or else of an errno value. */
_Bool tk_assert_status(tk_site site, const tk_type *type, tk_operand got, tk_operand want, const char *format,
                       ...) TK_PRINTF(5, 6);

#define TK_SITE(t, arguments) ((tk_site){(t), {__FILE__, __LINE__}, arguments})

/* The last operand shares `...` with the optional message, because C99 wants at least one argument there. */
#define TK_LAST_OPERAND(...) TK_HEAD(__VA_ARGS__, 0)
#define TK_HEAD(first, ...) (first)
#define TK_TAIL(first, ...) __VA_ARGS__
#define TK_NO_MESSAGE(first) "%s", ""
#define TK_MESSAGE(...)                                                                                      \
    TK_ARGUMENT_21(__VA_ARGS__, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL,      \
                   TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, TK_TAIL, \
                   TK_TAIL, TK_NO_MESSAGE, 0)                                                                \
    (__VA_ARGS__)
#define TK_ARGUMENT_21(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, chosen, ...) chosen

/* A compile error that shows `complaint`. In strict C99, glibc's _Static_assert would drop its message. */
#define TK_DEMAND(condition, complaint)               \
    (__extension__({                                  \
        typedef char complaint[(condition) ? 1 : -1]; \
        (void)sizeof(complaint);                      \
    }))

/* Arrays and functions become pointers, and a bit-field is allowed. */
#define TK_OPERAND_TYPE(expression) __typeof__(((void)0, (expression)))

/* Questions about a type. The classes are the compilers': 1 to 4 integers, 5 pointers, and -1 nullptr_t. */
#define TK_TYPE_CLASS(T) __builtin_classify_type(*(T *)0)
#define TK_TYPE_IS(T, Other) __builtin_types_compatible_p(T, Other)
#define TK_TYPE_IS_INTEGER(T) (TK_TYPE_CLASS(T) >= 1 && TK_TYPE_CLASS(T) <= 4)
#define TK_TYPE_IS_FLOAT(T) (TK_TYPE_IS(T, float) || TK_TYPE_IS(T, double) || TK_TYPE_IS(T, long double))
#define TK_TYPE_IS_NUMBER(T) (TK_TYPE_IS_INTEGER(T) || TK_TYPE_IS_FLOAT(T))
#define TK_TYPE_IS_STRING(T) (TK_TYPE_IS(T, char *) || TK_TYPE_IS(T, const char *))
#define TK_TYPE_IS_POINTER(T) (TK_TYPE_CLASS(T) == 5 || (TK_TYPE_CLASS(T) < 0 && sizeof(T) == sizeof(void *)))
#define TK_TYPE_POINTEE(T) __typeof__(*__builtin_choose_expr(TK_TYPE_CLASS(T) == 5, *(T *)0, (void *)0))
#define TK_TYPE_IS_SIGNED(T) ((__typeof__(__builtin_choose_expr(TK_TYPE_IS_INTEGER(T), *(T *)0, 0)))-1 < 1)

#define TK_TYPES_COMPARE(L, R)                                                         \
    ((TK_TYPE_IS_NUMBER(L) && TK_TYPE_IS_NUMBER(R)) ||                                 \
     (TK_TYPE_IS_POINTER(L) && TK_TYPE_IS_POINTER(R) &&                                \
      (TK_TYPE_IS(TK_TYPE_POINTEE(L), void) || TK_TYPE_IS(TK_TYPE_POINTEE(R), void) || \
       TK_TYPE_IS(TK_TYPE_POINTEE(L), TK_TYPE_POINTEE(R)))))
#define TK_TYPES_ARE_STRINGS(L, R) (TK_TYPE_IS_STRING(L) && TK_TYPE_IS_STRING(R))
#define TK_TYPES_ARE_POINTERS(L, R) (TK_TYPE_IS_POINTER(L) && TK_TYPE_IS_POINTER(R))

#define TK_OPERAND_KIND(T)                        \
    (TK_TYPE_IS(T, _Bool)    ? TK_OPERAND_BOOL    \
     : TK_TYPE_IS_STRING(T)  ? TK_OPERAND_STRING  \
     : TK_TYPE_IS_POINTER(T) ? TK_OPERAND_POINTER \
     : TK_TYPE_IS_FLOAT(T)   ? TK_OPERAND_FLOAT   \
     : TK_TYPE_IS_SIGNED(T)  ? TK_OPERAND_SIGNED  \
                             : TK_OPERAND_UNSIGNED)
#define TK_OPERAND(T, value) tk_operand_of(TK_OPERAND_KIND(T), sizeof(T), value)

/* The operands stay arguments of one call, so that temporaries such as `get().name` outlive it. */
#define TK_RELATE(site, how, suitable, got, want, ...)                                                       \
    (__extension__({                                                                                         \
        typedef TK_OPERAND_TYPE(got) tk_got_type;                                                            \
        typedef TK_OPERAND_TYPE(want) tk_want_type;                                                          \
        TK_DEMAND(suitable(tk_got_type, tk_want_type), operands_of_these_types_do_not_compare);              \
        tk_assert_claims(site, TK_OPERAND(tk_got_type, got),                                                 \
                         (tk_claim[]){{how, TK_OPERAND(tk_want_type, want)}, {.relation = TK_RELATION_END}}, \
                         __VA_ARGS__);                                                                       \
    }))
#define TK_COMPARE(site, how, got, ...) \
    TK_RELATE(site, how, TK_TYPES_COMPARE, (got), TK_LAST_OPERAND(__VA_ARGS__), TK_MESSAGE(__VA_ARGS__))
#define TK_TRUTH(site, want, ...)                                                                  \
    TK_RELATE(site, TK_RELATION_EQUAL, TK_TYPES_COMPARE, ((_Bool) !!TK_LAST_OPERAND(__VA_ARGS__)), \
              ((_Bool)want), TK_MESSAGE(__VA_ARGS__))
#define TK_NULLNESS(site, how, ...)                                                        \
    TK_RELATE(site, how, TK_TYPES_ARE_POINTERS, TK_LAST_OPERAND(__VA_ARGS__), ((void *)0), \
              TK_MESSAGE(__VA_ARGS__))

#define TK_CLAIM(how, suitable, want)                                 \
    {                                                                 \
        how, (TK_DEMAND(suitable(tk_got_type, TK_OPERAND_TYPE(want)), \
                        operands_of_these_types_do_not_compare),      \
              TK_OPERAND(TK_OPERAND_TYPE(want), (want)))              \
    }

/* Declares tk_got and tk_want, and their types. */
#define TK_STATUSES(got, want)                  \
    typedef TK_OPERAND_TYPE(got) tk_got_type;   \
    typedef TK_OPERAND_TYPE(want) tk_want_type; \
    const tk_got_type tk_got = got;             \
    const tk_want_type tk_want = want;          \
    TK_DEMAND(TK_TYPE_IS_INTEGER(tk_got_type) && TK_TYPE_IS_INTEGER(tk_want_type), a_status_is_an_integer)

#define TK_STATUS(site, type, got, ...)                                                                  \
    (__extension__({                                                                                     \
        TK_STATUSES((got), TK_LAST_OPERAND(__VA_ARGS__));                                                \
        tk_assert_status(site, type, TK_OPERAND(tk_got_type, tk_got), TK_OPERAND(tk_want_type, tk_want), \
                         TK_MESSAGE(__VA_ARGS__));                                                       \
    }))

/* A described value as an object. An enum is widened, since an enumerator or a status is an int. */
#define TK_DESCRIBED(T, value)                                                         \
    (TK_DEMAND(TK_TYPE_IS(T, TK_OPERAND_TYPE(value)) ||                                \
                   (TK_TYPE_IS_INTEGER(T) && TK_TYPE_IS(int, TK_OPERAND_TYPE(value))), \
               operand_is_not_of_the_described_type),                                  \
     (__typeof__(__builtin_choose_expr(TK_TYPE_IS_INTEGER(T), (int64_t)0, *(T *)0))[1]){value})

#endif
