/* A whole search: the saved reproducer, new runs, shrinking, and the report. */
#include "engine/search.h"

#include "core/interrupt.h"
#include "engine/artifacts.h"
#include "process/child.h"
#include "sim/report.h"
#include "sim/reproducer.h"
#include "sim/shrink.h"
#include "sim/verify.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 3, LEARNING_RUNS = 8 };

static bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

static bool fails(tk_ending ending) { return ending >= TK_ENDING_FAILURE; }

/* A failure that needs luck gets a few tries. */
static tk_ending narrate(tk_watcher watcher, tk_decisions decisions, tk_decisions *scratch) {
    tk_ending ending = TK_ENDING_PASS;
    watcher.shows_output = true;
    tk_decisions_copy(scratch, decisions);
    for (int i = 0; i < REPEATS && !fails(ending); i++)
        ending = tk_watcher_run(&watcher, (tk_run_plan){.given = *scratch, .narrates = true});
    return ending;
}

static void hint_at_shrinking(tk_test *t, tk_decisions first, tk_decisions best) {
    static const char *const names[] = {"operations", "faults", "switches"};
    tk_text text = {0};
    for (tk_decision_kind kind = 0; kind <= TK_DECIDE_SWITCH; kind++) {
        size_t before = tk_decisions_count(first, kind), after = tk_decisions_count(best, kind);
        if (before > after)
            tk_text_format(&text, "%s%s from %zu to %zu", text.length ? ", " : "", names[kind], before,
                           after);
    }
    if (text.length) tk_test_hint(t, "shrinking took %s", text.data);
    tk_text_free(&text);
}

static void shrink_and_report(tk_watcher *watcher, const char *stem) {
    tk_test *t = watcher->t;
    tk_run_record *record = watcher->record;
    tk_decisions first = tk_decisions_new(t), best = tk_decisions_new(t), scratch = tk_decisions_new(t);
    tk_decisions_copy(&first, record->made);
    tk_decisions_copy(&best, record->made);
    char *seen = tk_own_string(record->message);
    tk_defer(t, NULL, seen);
    bool is_whole = tk_run_shrink(*watcher, &best);
    tk_ending ending = narrate(*watcher, best, &scratch);
    if (!fails(ending) && best.count < first.count) {
        best = first;
        ending = narrate(*watcher, best, &scratch);
    }
    if (!fails(ending)) {
        memcpy(record->message, seen, strlen(seen) + 1);
        tk_test_hint(
            t,
            "it did not happen again in %d runs of this schedule; TESTKIT_VERIFY=1 shows where runs differ",
            REPEATS);
    }
    tk_report_failure(watcher, fails(ending) ? tk_ending_name(ending) : "flaky", stem);
    hint_at_shrinking(t, first, best);
    if (!is_whole) tk_test_hint(t, "shrinking was cut short; the next run goes on with it");
    tk_text text = {0};
    tk_decisions_write(best, &text);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".schedule"),
                      "the reproducer, which runs first next time,", &text);
    tk_text_free(&text);
}

/* About twenty times in a budget. */
static tk_time progress_interval(tk_time budget) {
    if (!budget) return TK_SECONDS(15);
    return budget < TK_SECONDS(20) ? TK_SECONDS(1) : budget > TK_MINUTES(20) ? TK_MINUTES(1) : budget / 20;
}

static tk_ending try_new_runs(tk_watcher *watcher, tk_schedule schedule, const char *stem,
                              tk_totals *totals) {
    const tk_system *system = watcher->system;
    const char *recordings = getenv("TESTKIT_RECORD");
    bool verifies = is_on("TESTKIT_VERIFY");
    tk_time budget = schedule.budget && !system->is_extra ? schedule.budget : system->budget,
            limit = budget ? budget : system->time_limit, start = tk_monotonic_now(), shown = 0;
    for (size_t index = 0; budget || index < system->runs; index++) {
        tk_time spent = tk_monotonic_now() - start;
        if (index && (tk_is_interrupted() || (limit && spent >= limit))) break;
        if (spent - shown >= progress_interval(budget)) {
            tk_report_progress(watcher, totals, spent, budget);
            shown = spent;
        }
        bool records = !index && recordings && *recordings;
        tk_ending ending = tk_watcher_run(
            watcher, (tk_run_plan){tk_key_of(schedule.seed, index * schedule.shards + schedule.shard),
                                   TK_INVENT_ALL, .narrates = verifies || records,
                                   .learns = index < LEARNING_RUNS || index % LEARNING_RUNS == 0});
        tk_totals_add(totals, watcher->record);
        watcher->t->runs++;
        if (records) tk_report_trace(watcher, recordings, stem);
        if (fails(ending))
            tk_test_hint(watcher->t, "found in run %zu with TESTKIT_SEED=%" PRIu64, index + 1,
                         watcher->t->seed);
        if (ending > TK_ENDING_VOID) return ending;
        if (verifies) tk_run_verify(watcher);
    }
    if (totals->voids == totals->runs)
        tk_fail_at(watcher->t, system->origin,
                   "in every run, a crashed node held a lock that it shares with another");
    return TK_ENDING_PASS;
}

static void search(tk_test *t, const tk_system *system) {
    tk_schedule schedule = tk_schedule_read(t);
    const char *common = tk_artifact_stem(t, system->part), *stem = tk_artifact_shard_stem(t, common);
    tk_decisions saved = tk_decisions_new(t);
    if (system->replay) tk_decisions_parse(t, "replay", system->replay, &saved);
    bool is_saved = system->replay || tk_decisions_load(t, tk_artifact_path(t, stem, ".schedule"), &saved) ||
                    tk_decisions_load(t, tk_artifact_path(t, common, ".schedule"), &saved),
         only_replays = system->replay || is_on("TESTKIT_REPLAY");
    if (only_replays && !is_saved && system->is_extra) return;
    if (only_replays && !is_saved) tk_skip(t, "there is no %s.schedule to replay", stem);
    tk_watcher watcher = tk_watcher_new(t, system);
    watcher.shows_output = only_replays;
    tk_totals totals = {0};
    tk_ending ending = is_saved
                           ? tk_watcher_run(&watcher, (tk_run_plan){.given = saved, .narrates = only_replays})
                           : TK_ENDING_PASS;
    if (only_replays)
        tk_totals_add(&totals, watcher.record);
    else if (fails(ending))
        tk_test_hint(t, "the saved reproducer still fails");
    else
        ending = try_new_runs(&watcher, schedule, stem, &totals);
    const char *message = watcher.record->message;
    if (ending == TK_ENDING_SKIP) {
        t->waived = watcher.record->state.is_waived;
        tk_skip(t, "%.*s", (int)strlen(message) - 1, message);
    } else if (ending == TK_ENDING_ESCAPE) {
        tk_report_escape(&watcher);
    } else if (!fails(ending)) {
        tk_totals_print(&watcher, &totals);
        if (!tk_is_interrupted()) return;
        t->waived = true;
        tk_skip(t, "interrupted after %zu runs, of which none failed", totals.runs);
    } else if (only_replays) {
        tk_report_failure(&watcher, tk_ending_name(ending), stem);
    } else {
        shrink_and_report(&watcher, stem);
    }
}

void tk_system_search(tk_test *t, const tk_system *system) {
    TK_RUNTIME_SCOPE;
    if (tk_simulated_test()) tk_fail_at(t, system->origin, "a simulation cannot start another");
    if (!tk_child_can_have_threads()) {
        if (system->is_extra) return;
        t->waived = true;
        tk_skip(t, "it needs a fork, in which ThreadSanitizer allows no thread");
    }
    size_t mark = tk_test_mark(t);
    if (t->verdict == TK_PASSED) search(t, system);
    tk_test_unwind(t, mark);
    if (t->verdict != TK_PASSED) tk_test_stop(t);
}

tk_test *tk_simulated_test(void) { return tk_sched.t; }
