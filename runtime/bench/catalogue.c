/* The table of tier 4 checks, and running one of them on one subject. */
#include "bench/bench.h"

#include "bench/drill.h"
#include "core/own.h"

#include <string.h>

static tk_goal goal_for(const tk_stage *stage) {
    return tk_usual_goal(stage->t, stage->trial.suite->is_optimised);
}

static tk_drill *drill_for(tk_stage *stage, bool inserts) {
    const tk_method *method = stage->trial.check->method;
    tk_drill *drill = tk_alloc(stage->t, sizeof *drill);
    tk_stage_open(stage, method, 1, 0);
    *drill = (tk_drill){.stage = stage, .regimen = tk_regimen_of(stage, method, inserts)};
    tk_stage_close(stage);
    return drill;
}

static tk_meter *measure(tk_stage *stage, tk_goal goal, bool inserts) {
    tk_meter *meter = tk_meter_new(stage->t, goal);
    tk_drill_run(drill_for(stage, inserts), meter);
    return meter;
}

/* A map does most of its work for new keys, which overwriting never shows. */
static bool also_inserts(const tk_stage *stage) {
    const tk_method *method = stage->trial.check->method;
    return method->verb == TK_VERB_PUT && tk_callable_role(&method->call, "key");
}

static void measure_alone(tk_stage *stage) {
    bool is_optimised = stage->trial.suite->is_optimised;
    tk_bench_report(measure(stage, goal_for(stage), false), "", 1, is_optimised);
    if (also_inserts(stage))
        tk_bench_report(measure(stage, goal_for(stage), true), "#insert", 1, is_optimised);
}

static void measure_crowd(tk_stage *stage) {
    const tk_check *check = stage->trial.check;
    tk_meter *meter = tk_meter_new(stage->t, goal_for(stage));
    tk_crowd_run(stage, check->method ? &check->method : check->terms->methods,
                 check->method ? 1 : check->terms->count, meter);
    tk_bench_report(meter, "", TK_CROWD, stage->trial.suite->is_optimised);
}

/* A gate's terms are numbers, beside the two ends of any lease. */
static const long double *numbers_of(const tk_stage *stage) { return stage->trial.check->terms->numbers; }

static const char *preface_of(bool inserts) { return inserts ? "with a new key, " : ""; }

static void hold(tk_stage *stage, tk_goal goal) {
    bool is_possible = goal.counts || (goal.time && goal.is_timing_valid);
    for (int inserts = 0; inserts <= also_inserts(stage); inserts++) {
        tk_meter *meter = is_possible ? measure(stage, goal, inserts) : tk_meter_new(stage->t, goal);
        if (is_possible && goal.time) tk_bench_print(meter, inserts ? "#insert" : "");
        tk_bench_judge(meter, preface_of(inserts), stage->trial.check->origin,
                       stage->trial.suite->is_optimised);
    }
}

static void hold_allocations(tk_stage *stage) {
    tk_goal goal = {tk_can_count_allocations(),
                    .ceilings = {true, .allocations = (size_t)*numbers_of(stage)}};
    hold(stage, goal);
}

static void hold_latency(tk_stage *stage) {
    tk_goal goal = goal_for(stage);
    goal.counts = false;
    goal.ceilings.latency = (tk_time)*numbers_of(stage);
    hold(stage, goal);
}

/* Pairs of a percentile and its limit, up to a zero. */
static void hold_percentiles(tk_stage *stage) {
    tk_goal goal = goal_for(stage);
    tk_ceilings *ceilings = &goal.ceilings;
    goal.counts = false;
    for (const long double *pair = numbers_of(stage);
         *pair && ceilings->percentile_count < TK_MOST_PERCENTILES; pair += 2)
        ceilings->percentiles[ceilings->percentile_count++] =
            (struct tk_percentile){(double)pair[0], (tk_time)pair[1]};
    hold(stage, goal);
}

static void hold_instructions(tk_stage *stage) {
    for (int inserts = 0; inserts <= also_inserts(stage); inserts++)
        tk_check_instructions(drill_for(stage, inserts), inserts ? "#insert" : "", preface_of(inserts),
                              (size_t)*numbers_of(stage));
}

static const struct {
    const char *kind;
    void (*run)(tk_stage *stage);
} catalogue[] = {
    {"hot-path", measure_alone},
    {"concurrent-4", measure_crowd},
    {"mixed/concurrent-4", measure_crowd},
    {"allocs", hold_allocations},
    {"latency", hold_latency},
    {"percentiles", hold_percentiles},
    {"instructions", hold_instructions},
};

static void run_own(tk_test *t, const tk_trial *trial) {
    tk_instance *instance = tk_instance_open(t, trial->source);
    tk_instance_hook(instance, "seed", NULL);
    tk_instance_run_entry(instance, trial->own, &(tk_hook){.method = trial->check->method->name});
    if (!t->benches) TK_FAIL_CHECK(t, "this benchmark never calls tk_bench_begin");
}

__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

static void look_for_leaks_again(void *unused) {
    (void)unused;
    __lsan_enable();
}

static void run_trial(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const tk_trial *trial = context;
    const char *kind = tk_trial_begin(t, trial);
    const tk_source *source = &trial->source;
    const char *subject = source->subject   ? source->subject->name
                          : source->fixture ? source->fixture->name
                                            : NULL;
    tk_bench_place_subject(strlen("bench//") + strlen(source->interface->label),
                           subject ? strlen(subject) + 1 : 0);
    t->is_benchmark = true;
    if (trial->own) {
        run_own(t, trial);
        return;
    }
    /* A loop does not track who owns what, and tier 1 looks for leaks. */
    if (__lsan_disable) {
        __lsan_disable();
        tk_defer(t, look_for_leaks_again, NULL);
    }
    for (size_t i = 0; i < TK_COUNT(catalogue); i++) {
        if (strcmp(catalogue[i].kind, kind) != 0) continue;
        tk_stage stage = tk_stage_survey(t, trial);
        catalogue[i].run(&stage);
        return;
    }
    tk_trial_refuse(t, kind);
}

void tk_bench_register(const tk_suite *bench) {
    tk_listing_register((tk_listing){bench, "bench", .run = run_trial});
}

void tk_codec_bench_register(const tk_suite *codec) {
    tk_suite *bench = memcpy(tk_own_alloc(sizeof *bench, 0), codec, sizeof *bench);
    for (; bench->check_count && !bench->checks->tier; bench->check_count--) bench->checks++;
    tk_own_keep_reachable(bench);
    if (bench->check_count) tk_listing_register((tk_listing){bench, "codec", .run = run_trial});
}
