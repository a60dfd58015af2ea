/* Which cases a search runs: how many, how long, and from which seeds. */
#include "engine/search.h"

#include "core/own.h"
#include "interpose/heap.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_CASES = 32, BATCH_STEPS = 1000, SHORT_STEPS = 60, MOST_DROPPED_A_CASE = 20, DEEPEST = 12 };

tk_time tk_search_budget(tk_test *t) { return tk_duration_setting(t, "TESTKIT_BUDGET"); }

tk_schedule tk_schedule_read(tk_test *t) {
    tk_schedule schedule = {tk_random_next(&t->random), tk_search_budget(t), .shards = 1};
    const char *text = getenv("TESTKIT_SHARD");
    if (!text || !*text) return schedule;
    char *end = NULL;
    schedule.shard = strtoull(text, &end, 10) - 1;
    schedule.shards = *end == '/' ? strtoull(end + 1, &end, 10) : 0;
    if (*end || schedule.shard >= schedule.shards || schedule.shards > UINT32_MAX)
        tk_fail_at(t, (tk_origin){0}, "TESTKIT_SHARD is '%s'; it must be i/n with i from 1 to n, such as 2/8",
                   text);
    return schedule;
}

/* Short cases come first, since they shrink soonest. One in 10 is longer, and one in 50 is very long. */
static size_t length_of(const tk_property *property, size_t index, tk_random *random) {
    size_t most = property->steps, usual = index < SHORT_STEPS ? index + 4 : SHORT_STEPS;
    if (property->is_uniform) return most;
    if (index % 50 == 49) return tk_random_between(random, most - most / 2, most);
    if (index % 10 == 9 && most / 8 > usual) return tk_random_between(random, usual, most / 8);
    return tk_random_between(random, 1, usual < most ? usual : most);
}

/* Short cases share one count of the open descriptors. If that grows, they run again, and from then on each
 * case has its own. */
typedef struct {
    bool is_on;
    size_t first, end;   /* the indices of its cases */
    size_t cases, steps; /* that were covered before it */
    long descriptors;
} batch;

/* Returns whether the cases from `now->first` must run again. */
static bool batch_has_leaked(batch *now, size_t index, tk_coverage *coverage, bool is_last) {
    if (!now->is_on ||
        (!is_last && index < now->first + BATCH_CASES && coverage->steps < now->steps + BATCH_STEPS))
        return false;
    long descriptors = tk_descriptors_open();
    now->is_on = descriptors <= now->descriptors;
    now->end = index;
    if (now->is_on) *now = (batch){true, index, index, coverage->cases, coverage->steps, descriptors};
    coverage->cases = now->cases;
    return !now->is_on;
}

static tk_failure sample(tk_test *t, const tk_property *property, tk_window *window, tk_schedule schedule) {
    const tk_coverage *coverage = &window->coverage;
    tk_time limit = schedule.budget ? schedule.budget : property->time_limit,
            deadline = limit ? tk_monotonic_now() + limit : 0;
    tk_failure failure = TK_FAILURE_NONE;
    batch now = {property->watches_leaks, .cases = coverage->cases, coverage->steps, tk_descriptors_open()};
    for (size_t index = 0; t->verdict == TK_PASSED; index++) {
        bool is_late = limit && index && index >= now.end && tk_monotonic_now() >= deadline,
             is_done = is_late || (!schedule.budget && coverage->cases >= property->cases);
        if (batch_has_leaked(&now, index, &window->coverage, is_done))
            index = now.first, is_late = is_done = false;
        if (is_late && !schedule.budget) window->coverage.time_limit = limit;
        if (is_done) break;
        if (coverage->dropped > (coverage->cases + 50) * MOST_DROPPED_A_CASE) {
            tk_test_record(t, property->origin, "%zu cases were dropped, and only %zu ran; draw valid inputs",
                           coverage->dropped, coverage->cases);
            return TK_FAILURE_HARNESS;
        }
        tk_random random = tk_random_from_seed(schedule.seed + index * schedule.shards + schedule.shard);
        uint64_t seed = tk_random_next(&random);
        failure = tk_case_run(t, property, window,
                              (tk_case_setup){.seed = seed,
                                              .deadline = deadline,
                                              .is_batched = now.is_on,
                                              .length = length_of(property, index, &random)});
    }
    return failure;
}

static tk_failure exhaust(tk_test *t, const tk_property *property, tk_window *window) {
    size_t before = 1;
    for (size_t depth = 1; depth <= (property->depth ? property->depth : DEEPEST); depth++) {
        tk_odometer odometer = {.alphabet = property->alphabet};
        size_t count = 0;
        tk_time start = tk_monotonic_now();
        do {
            tk_failure failure =
                tk_case_run(t, property, window, (tk_case_setup){.odometer = &odometer, .length = depth});
            if (t->verdict != TK_PASSED) return failure;
            count++;
        } while (tk_odometer_advance(&odometer));
        window->coverage.depth = depth;
        bool is_slow = property->time_limit &&
                       (tk_monotonic_now() - start) * (tk_time)(count / before) > property->time_limit;
        if (!property->depth && (count * count / before > property->cases || is_slow)) break;
        before = count;
    }
    if (window->coverage.cases) return TK_FAILURE_NONE;
    tk_test_record(t, property->origin, "every case was dropped");
    return TK_FAILURE_HARNESS;
}

tk_failure tk_schedule_run(tk_test *t, const tk_property *property, tk_window *window, tk_schedule schedule) {
    TK_RUNTIME_SCOPE;
    if (schedule.cases) {
        tk_property brief = *property;
        brief.cases = schedule.cases;
        brief.steps = schedule.longest;
        brief.time_limit = TK_SECONDS(1);
        return sample(t, &brief, window, schedule);
    }
    return property->alphabet ? exhaust(t, property, window) : sample(t, property, window, schedule);
}
