/* Reporting a benchmark, and holding it to its ceilings. */
#include "bench/bench.h"

#include "bench/measurement.h"
#include "core/own.h"
#include "interpose/heap.h"

#include <stdio.h>
#include <string.h>

static size_t subject_start, subject_length;

void tk_bench_place_subject(size_t start, size_t length) {
    subject_start = start;
    subject_length = length;
}

void tk_bench_print(tk_meter *meter, const char *suffix) {
    TK_RUNTIME_SCOPE;
    tk_measurement summary = {0};
    tk_measurement_summarise(&summary, &meter->readings);
    (void)printf("%s%s: mean %s", meter->t->name, suffix, tk_duration_text(summary.mean).text);
    for (size_t i = 0; i < TK_SHOWN_PERCENTILES; i++)
        (void)printf(", p%u %s", tk_shown_percentiles[i], tk_duration_text(summary.percentiles[i]).text);
    if (summary.counted) (void)printf(", at most %zu allocations", summary.most_allocations);
    (void)printf("\n");
}

void tk_bench_report(tk_meter *meter, const char *suffix, unsigned threads, bool is_optimised) {
    TK_RUNTIME_SCOPE;
    const char *obstacle = tk_timing_obstacle(is_optimised);
    tk_text name = {0};
    tk_text_format(&name, "%s%s", meter->t->name, suffix);
    if (meter->t->benches > 1) tk_text_format(&name, "#%u", meter->t->benches);
    tk_measurement summary = {name.data, name.length, subject_start, subject_length, .threads = threads};
    (void)snprintf(summary.obstacle, sizeof summary.obstacle, "%s", obstacle ? obstacle : "");
    tk_measurement_summarise(&summary, &meter->readings);
    if (!tk_measurement_post(&summary)) tk_bench_print(meter, suffix);
    tk_text_free(&name);
}

static void find_excess(tk_meter *meter, tk_text *why) {
    const tk_ceilings *ceilings = &meter->goal.ceilings;
    const tk_readings *readings = &meter->readings;
    if (tk_meter_is_slow(meter, why))
        tk_text_format(why, "; it was too slow in each of %u measurements", meter->attempts);
    if (!ceilings->has_allocations || readings->most_allocations <= ceilings->allocations) return;
    tk_text_format(why, "%sa call made %zu allocation%s, and may make %zu\n  the first is in ",
                   why->length ? "; " : "", readings->most_allocations,
                   readings->most_allocations == 1 ? "" : "s", ceilings->allocations);
    tk_heap_describe_caller(readings->allocator, why);
}

void tk_bench_judge(tk_meter *meter, const char *preface, tk_origin origin, bool is_optimised) {
    TK_RUNTIME_SCOPE;
    const tk_goal *goal = &meter->goal;
    tk_test *t = meter->t;
    tk_text why = {0};
    find_excess(meter, &why);
    if (why.length) {
        tk_text message = {0};
        tk_text_format(&message, "%s%s", preface, why.data);
        tk_text_free(&why);
        tk_test_fail_with(t, origin, &message);
    }
    if (goal->ceilings.has_allocations && !goal->counts)
        tk_skip(t,
                "allocations cannot be counted: valgrind or another malloc has taken the place of Testkit's");
    if ((goal->ceilings.latency || goal->ceilings.percentile_count) && !goal->is_timing_valid) {
        t->waived = true;
        tk_skip(t, "times mean nothing, since %s", tk_timing_obstacle(is_optimised));
    }
    if (meter->readings.singles.count < tk_ceilings_want(&goal->ceilings))
        tk_skip(t, "the percentiles want %zu calls, and there was time for %zu",
                tk_ceilings_want(&goal->ceilings), meter->readings.singles.count);
}
