/* Which cases a search runs: how many, how long, and from which seeds. */
#include "engine/search.h"

#include "core/own.h"

#include <stdlib.h>
#include <string.h>

enum { SHORT_STEPS = 60, MOST_DROPPED_A_CASE = 20, DEEPEST = 12 };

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

static tk_failure sample(tk_test *t, const tk_property *property, tk_window *window, tk_schedule schedule) {
    const tk_coverage *coverage = &window->coverage;
    tk_time limit = schedule.budget ? schedule.budget : property->time_limit,
            deadline = limit ? tk_monotonic_now() + limit : 0;
    tk_failure failure = TK_FAILURE_NONE;
    for (size_t index = 0; t->verdict == TK_PASSED; index++) {
        bool is_late = limit && index && tk_monotonic_now() >= deadline;
        if (is_late && !schedule.budget) window->coverage.time_limit = limit;
        if (is_late || (!schedule.budget && coverage->cases >= property->cases)) break;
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
