/* For Testkit's own macros: compile-time checks that C makes only a warning of, or lets pass. */
#ifndef TESTKIT_TYPED_H
#define TESTKIT_TYPED_H

#include <testkit/test.h>

#define TK_SAME_TYPE(left, right) __builtin_types_compatible_p(__typeof__(left), __typeof__(right))

/* The type of an expression's value: without qualifiers, and a pointer for an array. */
#define TK_PLAIN(expression) __typeof__(((void)0, (expression)))

#define TK_CLASS(expression) __builtin_classify_type(((void)0, (expression)))
#define TK_IS_POINTER(expression) (TK_CLASS(expression) == __builtin_classify_type((char *)0))
#define TK_IS_FLOAT(expression) (TK_CLASS(expression) == __builtin_classify_type(0.0))
#define TK_IS_INTEGER(expression) \
    (TK_CLASS(expression) > 0 && TK_CLASS(expression) < __builtin_classify_type((char *)0))
#define TK_POINTEE(expression) *__builtin_choose_expr(TK_IS_POINTER(expression), (expression), (char *)0)
#define TK_POINTS_TO_VOID(expression) __builtin_types_compatible_p(__typeof__(TK_POINTEE(expression)), void)

#define TK_ASSERT_ASSIGNABLE(target, value)                                                           \
    __extension__ _Static_assert(TK_IS_POINTER(target)                                                \
                                     ? TK_IS_POINTER(value) &&                                        \
                                           (TK_POINTS_TO_VOID(target) || TK_POINTS_TO_VOID(value) ||  \
                                            TK_SAME_TYPE(TK_POINTEE(target), TK_POINTEE(value)))      \
                                 : TK_IS_INTEGER(target) ? TK_IS_INTEGER(value)                       \
                                 : TK_IS_FLOAT(target)   ? TK_IS_INTEGER(value) || TK_IS_FLOAT(value) \
                                                         : TK_SAME_TYPE(target, ((void)0, value)),      \
                                 "the value is of the wrong type for this method")

/* `function` is of the type of `target`, or NULL. */
#define TK_ASSERT_CALLABLE(target, function)                                                                \
    __extension__ _Static_assert(TK_SAME_TYPE(target, TK_POINTEE(function)) || TK_POINTS_TO_VOID(function), \
                                 "the function is of the wrong type for this method")

/* The address of `value` as an object of the type of `target`, which lasts to the end of the block. */
#define TK_VALUE(target, ...)                                                                         \
    (__extension__({ TK_ASSERT_ASSIGNABLE(target, (__VA_ARGS__)); }),                                 \
     (const void *)(TK_PLAIN(target)[1]){__builtin_choose_expr(                                       \
         TK_IS_POINTER(target),                                                                       \
         (TK_POINTER_OR_CHARS(target))(__UINTPTR_TYPE__) __builtin_choose_expr(TK_IS_POINTER(target), \
                                                                               (__VA_ARGS__), 0),     \
         __builtin_choose_expr(TK_IS_INTEGER(target), TK_FITTED(target, (__VA_ARGS__)), (__VA_ARGS__)))})

/* An integer in the type of `target`. The test fails unless it still equals `value`, as == sees it. */
#define TK_FITTED(target, value)                                                                     \
    (__extension__({                                                                                 \
        enum { tk_is_integer = TK_IS_INTEGER(target) };                                              \
        __auto_type tk_given = +__builtin_choose_expr(tk_is_integer, value, 0);                      \
        __auto_type tk_kept = (TK_PLAIN(__builtin_choose_expr(tk_is_integer, (target), 0)))tk_given; \
        typedef __typeof__((__typeof__(tk_given))0 + (__typeof__(tk_kept))0) tk_common;              \
        if ((tk_common)tk_given != (tk_common)tk_kept)                                               \
            tk_stub_misfit(TK_HERE, (long double)tk_given, (long double)tk_kept);                    \
        tk_kept;                                                                                     \
    }))
void tk_stub_misfit(tk_origin origin, long double given, long double kept);

/* The type of `target`, or long long for a narrower integer, so that the runtime sees what does not fit. */
#define TK_WIDENED(target) \
    TK_PLAIN(              \
        __builtin_choose_expr(TK_IS_INTEGER(target) && sizeof(target) < sizeof(long long), 0LL, (target)))
#define TK_POINTER_OR_CHARS(target) \
    TK_PLAIN(__builtin_choose_expr(TK_IS_POINTER(target), (target), (char *)0))

/* Statements in which a conversion between a number and a pointer, or two kinds of pointer, is an error. */
#define TK_STRICTLY(...)                                                                \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wint-conversion\"") \
        _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")                \
            __VA_ARGS__ _Pragma("GCC diagnostic pop")

#endif
