/* The validator that compares benchmarks with their baseline, or captures that. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/benchmarks.h"

#include <stdio.h>

enum { ROUNDS = 3, FEWEST_SLOPES = 8 };

#define SIGNIFICANCE 0.01
#define SLOPE_MARGIN 0.15

typedef LIST(const Benchmark *) Suspects;

static G_GNUC_PRINTF(1, 2) void remark(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)printf("bench-regression: %s\n", (char *)pool_take(g_strdup_vprintf(format, arguments)));
    va_end(arguments);
}

static const char *baseline_path(const Project *project) {
    const Config *config = project->config;
    return config->baseline ? path_join(config->directory, config->baseline)
                            : path_join(project->source_directory, "testdata/bench-baseline.ini");
}

/* A test with several benchmarks numbers the later ones, and that of a `put` has one for new keys. */
static const char *test_of(const Benchmark *benchmark) {
    const char *mark = strrchr(benchmark->name, '#');
    bool is_later = mark && mark[1] && (same(mark, "#insert") || !mark[1 + strspn(mark + 1, "0123456789")]);
    return is_later ? pool_span(benchmark->name, (size_t)(mark - benchmark->name)) : benchmark->name;
}

/* Each run is a process of its own, since where memory happens to lie changes times. Without suspects, all
 * run. */
static bool measure(const Project *project, Suspects suspects, Benchmarks *into) {
    for (int run = 0; run < BENCH_RUNS; run++)
        EACH (program, project->benches) {
            Names names = {0};
            EACH (suspect, suspects)
                if (same(suspect->program, program)) PUSH(names, test_of(suspect));
            if ((names.count || !suspects.count) && !benchmarks_run(into, program, names)) return false;
        }
    return true;
}

static double yardstick_of(const Benchmark *benchmark, size_t run) {
    return MAX(benchmark->yardsticks.items[run], 1);
}

/* Adds a slope for every two runs whose yardsticks differ by a fifth or more. The calmer must be about as
 * calm as `usual`, since code that is slowed already may slow no further. */
static void add_slopes(Numbers *slopes, const Benchmark *benchmark, double usual) {
    const double *times = benchmark->times.items;
    for (size_t calm = 0; calm < benchmark->times.count; calm++)
        for (size_t busy = 0; busy < benchmark->times.count; busy++) {
            double strain = yardstick_of(benchmark, busy) / yardstick_of(benchmark, calm) - 1;
            if (strain >= 1.0 / 5 && yardstick_of(benchmark, calm) <= usual + usual / 10 && times[calm] > 0)
                PUSH(*slopes, CLAMP((times[busy] / times[calm] - 1) / strain, 0, 1));
        }
}

/* The most that a benchmark may feel what slows the yardstick: from 0, not at all, to 1, as much. Only runs
 * of the same code are compared. */
static double sensitivity_of(const Benchmark *now, const Benchmark *before, double usual) {
    Numbers slopes = {0};
    add_slopes(&slopes, now, usual);
    add_slopes(&slopes, before, usual);
    if (slopes.count < FEWEST_SLOPES) return 1;
    double typical = median_of(slopes);
    /* Noise flattens slopes, so only one that is nearly flat is believed. */
    return typical < 1.0 / 4 ? typical + SLOPE_MARGIN : 1;
}

/* The times as they would be where the yardstick takes `usual`. */
static Numbers corrected(const Benchmark *benchmark, double sensitivity, double usual) {
    Numbers times = {0};
    for (size_t i = 0; i < benchmark->times.count; i++)
        PUSH(times, benchmark->times.items[i] / (1 + sensitivity * (yardstick_of(benchmark, i) / usual - 1)));
    return times;
}

/* A busy machine slows the yardstick too. Below half a nanosecond, a difference is one of alignment. */
static bool is_slower(const Benchmark *now, const Benchmark *before, double threshold) {
    if (!now->times.count || !before->times.count ||
        median_of(now->times) - median_of(before->times) < 1.0 / 2)
        return false;
    double usual = MAX(median_of(before->yardsticks), 1), sensitivity = sensitivity_of(now, before, usual);
    return chance_of_ranks(before->times, 1 + threshold, now->times) <= SIGNIFICANCE &&
           chance_of_ranks(corrected(before, sensitivity, usual), 1 + threshold,
                           corrected(now, sensitivity, usual)) <= SIGNIFICANCE;
}

static void compare_times(const Project *project, Benchmarks now, const Benchmarks *baseline) {
    double threshold = config_threshold(project->config);
    Suspects suspects = {0};
    for (int round = 0; round < ROUNDS; round++) {
        if (round) now = benchmarks_new();
        if (round && !measure(project, suspects, &now)) return;
        suspects = (Suspects){0};
        EACH (benchmark, now.items) {
            const Benchmark *before = g_hash_table_lookup(baseline->by_name, benchmark->name);
            if (before && is_slower(benchmark, before, threshold)) PUSH(suspects, benchmark);
        }
        if (!suspects.count) return;
    }
    EACH (suspect, suspects) {
        double before = median_of(
                   ((const Benchmark *)g_hash_table_lookup(baseline->by_name, suspect->name))->times),
               after = median_of(suspect->times);
        error_at(NOWHERE, "%s has slowed from %.4g ns to %.4g ns, by more than %g%% in each of %d rounds",
                 suspect->name, before, after, threshold * 100, ROUNDS);
    }
}

static void compare_counts(const Benchmarks *now, const Benchmarks *baseline) {
    EACH (before, baseline->items) {
        const Benchmark *after = g_hash_table_lookup(now->by_name, before->name);
        if (!after)
            error_at(NOWHERE,
                     "%s is in the baseline, but did not run; if that is meant, capture the baseline again",
                     before->name);
        else if (before->most.calls && !after->fewest.calls)
            error_at(NOWHERE, "the allocations of %s could not be counted", before->name);
        else if (!before->most.calls && after->fewest.calls)
            remark("the baseline has no count of the allocations of %s", before->name);
        else if (counts_exceed(after->fewest, before->most))
            error_at(NOWHERE,
                     "%s makes %" G_GUINT64_FORMAT " allocations in %" G_GUINT64_FORMAT
                     " calls; it made %" G_GUINT64_FORMAT " in %" G_GUINT64_FORMAT,
                     before->name, after->fewest.allocations, after->fewest.calls, before->most.allocations,
                     before->most.calls);
    }
    EACH (after, now->items)
        if (!g_hash_table_contains(baseline->by_name, after->name))
            remark("%s is not in the baseline", after->name);
}

static bool has_times(const Benchmarks *all) {
    EACH (benchmark, all->items)
        if (benchmark->times.count) return true;
    return false;
}

static size_t capture(const Project *project, const char *path) {
    Benchmarks now = benchmarks_new();
    if (!measure(project, (Suspects){0}, &now) || !now.items.count || !baseline_write(path, &now)) return 0;
    remark("wrote '%s'%s", path,
           has_times(&now) ? "" : ", with counts only, since times mean nothing in this build");
    return now.items.count;
}

size_t validate_bench_regression(const Project *project) {
    const char *path = baseline_path(project);
    if (project->captures) return capture(project, path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && !project->config->baseline) {
        if (project->benches.count) remark("'testkit validate --capture bench-regression' makes a baseline");
        return 0;
    }
    Benchmarks baseline = benchmarks_new(), now = benchmarks_new();
    if (!baseline_read(path, &baseline) || !measure(project, (Suspects){0}, &now)) return 0;
    compare_counts(&now, &baseline);
    if (!same(baseline.machine, now.machine))
        remark("comparing counts only: the baseline is from '%s', and this is '%s'", baseline.machine,
               now.machine);
    else if (!has_times(&baseline) || !has_times(&now))
        remark("comparing counts only: times mean nothing in %s",
               has_times(&now) ? "the baseline's build" : "this build");
    else
        compare_times(project, now, &baseline);
    return baseline.items.count;
}
