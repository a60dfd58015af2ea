/* Hand-written benchmarks. */
#include "bench/bench.h"

#include "core/cases.h"
#include "core/own.h"

#include <testkit/bench.h>

typedef struct {
    tk_bench bench; /* first */
    tk_meter *meter;
    tk_origin origin;
    bool is_optimised, has_paused, has_resumed, has_ended;
} loop;

static void expect_end(void *context) {
    const loop *own = context;
    tk_meter_discard(own->meter);
    if (!own->has_ended && own->meter->t->verdict == TK_PASSED)
        tk_test_record(own->meter->t, own->origin,
                       "this benchmark never came to tk_bench_end, so it checked nothing");
}

tk_bench *tk_bench_begin_at(tk_test *t, tk_origin origin, _Bool is_optimised, const char *interposer) {
    TK_RUNTIME_SCOPE;
    (void)interposer;
    loop *own = tk_alloc(t, sizeof *own);
    *own = (loop){{0}, tk_meter_new(t, tk_usual_goal(t, is_optimised)), origin, .is_optimised = is_optimised};
    t->benches++;
    tk_defer(t, expect_end, own);
    return &own->bench;
}

static tk_ceilings *ceilings_of(tk_bench *bench, bool is_valid, const char *rule) {
    const loop *own = (loop *)bench;
    if (own->meter->phase != TK_METER_IDLE)
        tk_fail_at(own->meter->t, own->origin, "ceilings go before the loop");
    if (!is_valid) tk_fail_at(own->meter->t, own->origin, "%s", rule);
    return &own->meter->goal.ceilings;
}

void tk_bench_max_allocs(tk_bench *bench, size_t allocations) {
    tk_ceilings *ceilings = ceilings_of(bench, true, "");
    ceilings->has_allocations = true;
    ceilings->allocations = allocations;
}

void tk_bench_max_latency(tk_bench *bench, tk_time limit) {
    ceilings_of(bench, limit > 0, "a ceiling on time must be above zero")->latency = limit;
}

void tk_bench_max_percentile(tk_bench *bench, double percent, tk_time limit) {
    bool has_room = ((loop *)bench)->meter->goal.ceilings.percentile_count < TK_MOST_PERCENTILES;
    tk_ceilings *ceilings =
        ceilings_of(bench, percent > 0 && percent <= 100 && limit > 0 && has_room,
                    "up to 16 percentiles, above 0 and up to 100, may each have a time above zero");
    ceilings->percentiles[ceilings->percentile_count++] = (struct tk_percentile){percent, limit};
}

_Bool tk_bench_turn(tk_bench *bench) {
    size_t size = tk_meter_turn(((loop *)bench)->meter);
    bench->tk_left = size ? size - 1 : 0;
    return size;
}

void tk_bench_pause(tk_bench *bench) {
    loop *own = (loop *)bench;
    own->has_paused |= own->meter->is_running;
    tk_meter_pause(own->meter);
}

void tk_bench_resume(tk_bench *bench) {
    loop *own = (loop *)bench;
    own->has_resumed |= own->meter->size > 0;
    tk_meter_resume(own->meter);
}

void tk_bench_end(tk_bench *bench) {
    loop *own = (loop *)bench;
    tk_meter_discard(own->meter);
    if (own->has_ended) return;
    own->has_ended = true;
    if (own->meter->phase != TK_METER_DONE)
        tk_fail_at(own->meter->t, own->origin,
                   "the loop of this benchmark must go on until tk_bench_loop is false");
    if (own->has_paused && !own->has_resumed)
        tk_fail_at(own->meter->t, own->origin,
                   "this loop calls tk_bench_pause but never tk_bench_resume, so most passes were not timed");
    tk_bench_report(own->meter, "", 1, own->is_optimised);
    tk_bench_judge(own->meter, "", own->origin, own->is_optimised);
}

typedef struct {
    const char *name;
    tk_origin origin;
    void (*body)(tk_test *t);
} benchmark;

static void run_benchmark(tk_test *t, const void *context) {
    const benchmark *own = context;
    t->is_benchmark = true;
    own->body(t);
    if (!t->benches) tk_fail_at(t, own->origin, "this benchmark never calls tk_bench_begin");
}

static void list_benchmark(tk_case_list *list, const void *context) {
    static const char *const labels[] = {"tier4", TK_LABEL_BENCHMARK, TK_LABEL_SERIAL, NULL};
    const benchmark *own = context;
    tk_case_list_add(list, (tk_case){own->name, labels, own->origin, run_benchmark, own});
}

void tk_benchmark_add(const char *name, tk_origin origin, void (*body)(tk_test *t)) {
    benchmark *own = tk_own_alloc(sizeof *own, 0);
    *own = (benchmark){name, origin, body};
    tk_cases_register(list_benchmark, own);
}
