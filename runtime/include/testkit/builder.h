/* What the header of every generated builder needs, and tk_chain. */
#ifndef TESTKIT_BUILDER_H
#define TESTKIT_BUILDER_H

#include <testkit/assert.h>
#include <testkit/generated.h>
#include <testkit/test.h>
#include <testkit/type.h>

/* tk_chain(builder, (setter, arguments...), ...): calls 1 to 16 setters from left to right, each on the
 * result of the last. tk_chain(b, (f, 1), (g, 2, 3)) is g(f(b, 1), 2, 3). */
#define tk_chain(builder, ...) \
    TK_CHAIN_OF(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, )(builder, __VA_ARGS__)

#define TK_CHAIN_OF(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, steps, ...) TK_CHAIN_##steps
#define TK_CHAIN_SPREAD(...) __VA_ARGS__
#define TK_CHAIN_CALL(builder, setter, ...) setter(builder, __VA_ARGS__)
#define TK_CHAIN_APPLY(...) TK_CHAIN_CALL(__VA_ARGS__)
#define TK_CHAIN_1(builder, step) TK_CHAIN_APPLY(builder, TK_CHAIN_SPREAD step)
#define TK_CHAIN_2(builder, step, ...) TK_CHAIN_1(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_3(builder, step, ...) TK_CHAIN_2(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_4(builder, step, ...) TK_CHAIN_3(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_5(builder, step, ...) TK_CHAIN_4(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_6(builder, step, ...) TK_CHAIN_5(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_7(builder, step, ...) TK_CHAIN_6(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_8(builder, step, ...) TK_CHAIN_7(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_9(builder, step, ...) TK_CHAIN_8(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_10(builder, step, ...) TK_CHAIN_9(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_11(builder, step, ...) TK_CHAIN_10(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_12(builder, step, ...) TK_CHAIN_11(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_13(builder, step, ...) TK_CHAIN_12(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_14(builder, step, ...) TK_CHAIN_13(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_15(builder, step, ...) TK_CHAIN_14(TK_CHAIN_1(builder, step), __VA_ARGS__)
#define TK_CHAIN_16(builder, step, ...) TK_CHAIN_15(TK_CHAIN_1(builder, step), __VA_ARGS__)

#endif
