/* What generated and hand-written benchmarks share. */
#ifndef TK_BENCH_BENCH_H
#define TK_BENCH_BENCH_H

#include "bench/meter.h"

/* Why times and instructions mean nothing in this build or this run, or NULL. */
const char *tk_timing_obstacle(bool is_optimised);

/* Whether the interposed malloc is the one in use. */
bool tk_can_count_allocations(void);

/* All that can be measured here, for as long as TESTKIT_BENCH_TIME says, and no ceiling. */
tk_goal tk_usual_goal(tk_test *t, bool is_optimised);

/* A meter that the test frees. A terminal shows the test's name until then. */
tk_meter *tk_meter_new(tk_test *t, tk_goal goal);

/* Where the subject stands in the names of this process's benchmarks. */
void tk_bench_place_subject(size_t start, size_t length);

/* Adds the readings to the program's report under the test's name and `suffix` or, where there is no
 * report, prints them. */
void tk_bench_report(tk_meter *meter, const char *suffix, unsigned threads, bool is_optimised);

/* Prints them. */
void tk_bench_print(tk_meter *meter, const char *suffix);

/* Fails the test if a ceiling is exceeded, and otherwise skips it if one could not be checked. A failure's
 * message starts with `preface`. */
void tk_bench_judge(tk_meter *meter, const char *preface, tk_origin origin, bool is_optimised);

#endif
