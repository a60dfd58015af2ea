/* The validator that compares benchmarks with their baseline, or captures that. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/slowdown.h"

#include <stdio.h>

/* A batch is BENCH_RUNS runs. */
enum { ROUNDS = 3, MOST_BATCHES = 6, CAPTURED_BATCHES = 4 };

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

static const Benchmark *in(const Benchmarks *all, const Benchmark *namesake) {
    return g_hash_table_lookup(all->by_name, namesake->name);
}

/* A busy machine can both feign a slowdown and excuse one, so what looks slower is run until the machine is
 * calm. */
static bool wait_for_calm(const Project *project, Benchmarks *now, const Benchmarks *baseline) {
    for (int batch = 1; batch < MOST_BATCHES; batch++) {
        Suspects doubtful = {0};
        EACH (benchmark, now->items) {
            const Benchmark *before = in(baseline, benchmark);
            if (before && is_in_doubt(benchmark, before, config_threshold(project->config)))
                PUSH(doubtful, benchmark);
        }
        if (!doubtful.count) break;
        if (!measure(project, doubtful, now)) return false;
    }
    return true;
}

static void compare_times(const Project *project, Benchmarks now, const Benchmarks *baseline) {
    double threshold = config_threshold(project->config);
    Suspects suspects = {0};
    for (int round = 0; round < ROUNDS; round++) {
        if (round) now = benchmarks_new();
        if ((round && !measure(project, suspects, &now)) || !wait_for_calm(project, &now, baseline)) return;
        suspects = (Suspects){0};
        EACH (benchmark, now.items) {
            const Benchmark *before = in(baseline, benchmark);
            if (!before) continue;
            if (is_slower(benchmark, before, threshold))
                PUSH(suspects, benchmark);
            else if (is_in_doubt(benchmark, before, threshold))
                remark("%s looks slower, but so does the machine; compare again when it is idle",
                       benchmark->name);
        }
        if (!suspects.count) return;
    }
    EACH (suspect, suspects)
        error_at(NOWHERE, "%s has slowed from %.4g ns to %.4g ns, by more than %g%% in each of %d rounds",
                 suspect->name, calm_time(in(baseline, suspect)), calm_time(suspect), threshold * 100,
                 ROUNDS);
}

static void compare_counts(const Benchmarks *now, const Benchmarks *baseline) {
    EACH (before, baseline->items) {
        const Benchmark *after = in(now, before);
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
    for (int batch = 0; !batch || (batch < CAPTURED_BATCHES && has_times(&now)); batch++)
        if (!measure(project, (Suspects){0}, &now)) return 0;
    if (!now.items.count || !baseline_write(path, &now)) return 0;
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
