/* Hand-written benchmarks: set ceilings, loop, end.
 *
 *     tk_bench *bench = tk_bench_begin(t);
 *     tk_bench_max_allocs(bench, 0);
 *     while (tk_bench_loop(bench)) tk_bench_keep(hash("key"));
 *     tk_bench_end(bench);
 */
#ifndef TESTKIT_BENCH_H
#define TESTKIT_BENCH_H

#include <testkit/clock.h>
#include <testkit/heap.h>
#include <testkit/test.h>

/* It belongs to the test, and serves the test's own thread. */
typedef struct tk_bench {
    size_t tk_left; /* for tk_bench_loop alone */
} tk_bench;

/* A benchmark that stands by itself, named bench/<suite>/<name>. Its body has `tk_test *t`. */
#define TK_BENCHMARK(suite, name)                                                               \
    static void tk_benchmark_##suite##_##name(tk_test *t);                                      \
    __attribute__((__constructor__)) static void tk_register_benchmark_##suite##_##name(void) { \
        tk_benchmark_add("bench/" #suite "/" #name, TK_HERE, tk_benchmark_##suite##_##name);    \
    }                                                                                           \
    static void tk_benchmark_##suite##_##name(tk_test *t)

#define tk_bench_begin(t) tk_bench_begin_at(t, TK_HERE, TK_IS_OPTIMISED, TK_INTERPOSER)

/* Ceilings for one pass of the loop, to be set before it. */
void tk_bench_max_allocs(tk_bench *bench, size_t allocations);
void tk_bench_max_latency(tk_bench *bench, tk_time limit);
void tk_bench_max_percentile(tk_bench *bench, double percent, tk_time limit);

_Bool tk_bench_turn(tk_bench *bench);

/* Whether the loop is to make another pass. */
static inline _Bool tk_bench_loop(tk_bench *bench) {
    if (!bench->tk_left) return tk_bench_turn(bench);
    bench->tk_left--;
    return 1;
}

/* What is done between these two is neither timed nor counted. */
void tk_bench_pause(tk_bench *bench);
void tk_bench_resume(tk_bench *bench);

/* Reports, and holds the loop to its ceilings. A benchmark that never comes here fails its test. */
void tk_bench_end(tk_bench *bench);

/* Keeps the compiler from leaving out the work that gives this value. */
#define tk_bench_keep(...) __asm__ __volatile__("" : : "r,m"(__VA_ARGS__) : "memory")

/* The rest serves the macros. */

#ifdef __OPTIMIZE__
#define TK_IS_OPTIMISED 1
#else
#define TK_IS_OPTIMISED 0
#endif

tk_bench *tk_bench_begin_at(tk_test *t, tk_origin origin, _Bool is_optimised, const char *interposer);
void tk_benchmark_add(const char *name, tk_origin origin, void (*body)(tk_test *t));

#endif
