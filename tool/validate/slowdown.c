/* Chooses calm runs, corrects their times by the yardstick, and ranks them. */
#include "validate/slowdown.h"

enum { FEWEST_SLOPES = 8 };

#define SIGNIFICANCE 0.01
#define SLOPE_MARGIN 0.15
#define CALM_MARGIN 1.1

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
            if (strain >= 1.0 / 5 && yardstick_of(benchmark, calm) <= usual * CALM_MARGIN && times[calm] > 0)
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

/* The BENCH_RUNS runs with the fastest yardsticks. The benchmark's own times play no part in the choice,
 * which would bias the rank test. */
static Benchmark calmest_runs(const Benchmark *benchmark) {
    Benchmark chosen = *benchmark;
    chosen.times = chosen.yardsticks = (Numbers){0};
    const double *yardsticks = benchmark->yardsticks.items;
    for (size_t run = 0; run < benchmark->times.count; run++) {
        size_t calmer = 0;
        for (size_t other = 0; other < benchmark->times.count; other++)
            calmer +=
                other < run ? yardsticks[other] <= yardsticks[run] : yardsticks[other] < yardsticks[run];
        if (calmer >= BENCH_RUNS) continue;
        PUSH(chosen.times, benchmark->times.items[run]);
        PUSH(chosen.yardsticks, yardsticks[run]);
    }
    return chosen;
}

static double usual_yardstick(const Benchmark *before) {
    return MAX(median_of(calmest_runs(before).yardsticks), 1);
}

static bool is_as_calm(const Benchmark *now, const Benchmark *before) {
    size_t calm = 0;
    double bar = usual_yardstick(before) * CALM_MARGIN;
    for (size_t run = 0; run < now->times.count; run++) calm += now->yardsticks.items[run] <= bar;
    return calm >= BENCH_RUNS;
}

double calm_time(const Benchmark *benchmark) { return median_of(calmest_runs(benchmark).times); }

/* By the times of the calmest runs alone. Below half a nanosecond, a difference is one of alignment. */
static bool looks_slower(const Benchmark *now, const Benchmark *before, double threshold) {
    return now->times.count && before->times.count && calm_time(now) - calm_time(before) >= 1.0 / 2 &&
           chance_of_ranks(calmest_runs(before).times, 1 + threshold, calmest_runs(now).times) <=
               SIGNIFICANCE;
}

bool is_in_doubt(const Benchmark *now, const Benchmark *before, double threshold) {
    return looks_slower(now, before, threshold) && !is_as_calm(now, before);
}

bool is_slower(const Benchmark *now, const Benchmark *before, double threshold) {
    if (!looks_slower(now, before, threshold)) return false;
    double usual = usual_yardstick(before), sensitivity = sensitivity_of(now, before, usual);
    Benchmark earlier = calmest_runs(before), later = calmest_runs(now);
    return chance_of_ranks(corrected(&earlier, sensitivity, usual), 1 + threshold,
                           corrected(&later, sensitivity, usual)) <= SIGNIFICANCE;
}
