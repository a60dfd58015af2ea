/* Runs a selection under Criterion, and reports each test as soon as its worker is gone. */
#include "core/interrupt.h"
#include "core/own.h"
#include "runner/attempt.h"
#include "runner/placement.h"
#include "runner/run.h"
#include "runner/worker.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

/* Not an identifier, so no suite of the user's lends the generated checks its .init or .disabled. */
static const char generated_suite[] = "testkit/generated";

/* Criterion's logger takes no context. */
static struct {
    tk_report *report;
    tk_attempt *attempts;
    size_t count;
    size_t *ending; /* the attempts that Criterion is done with, whose workers may still be exiting */
    size_t ending_count;
    bool stopping;
    struct criterion_logger *criterion_logger;
} pool;

static tk_attempt *attempt_of(const struct criterion_test *test) {
    return &pool.attempts[test->data->sentinel_];
}

static void stop_starting_tests(void) {
    if (pool.stopping) return;
    pool.stopping = true;
    for (size_t index = 0; index < pool.count; index++) pool.attempts[index].data->disabled = true;
}

static void interrupt(tk_attempt *attempt) {
    if (attempt->process && !attempt->ended && !atomic_exchange(&attempt->interrupted, true))
        kill(attempt->process, SIGINT);
}

/* A worker has a session of its own, which the terminal's Ctrl-C does not reach. */
static void pass_on_interrupt(void) {
    stop_starting_tests();
    for (size_t index = 0; index < pool.count; index++) interrupt(&pool.attempts[index]);
}

static void report_attempt(tk_attempt *attempt) {
    tk_result result = tk_attempt_judge(attempt);
    result.rerun = result.verdict == TK_PASSED ? "" : tk_report_rerun(pool.report, result.name);
    attempt->reported = true;
    attempt->passed = result.verdict != TK_FAILED;
    tk_report_add(pool.report, result);
}

static void report_unstarted(tk_attempt *attempt, tk_note_kind kind, const char *reason) {
    tk_attempt_hear(attempt, &(tk_note){.kind = kind}, reason);
    report_attempt(attempt);
}

static void read_notes(void) {
    tk_note note;
    tk_text text = {0};
    while (tk_channel_receive(&note, &text))
        if (note.job < pool.count) tk_attempt_hear(&pool.attempts[note.job], &note, tk_text_string(&text));
    tk_text_free(&text);
}

/* Criterion announces no normal end of a worker, and a leak or a crash can come as late as its exit. */
static void report_what_has_ended(void) {
    size_t kept = 0;
    for (size_t index = 0; index < pool.ending_count; index++) {
        tk_attempt *attempt = &pool.attempts[pool.ending[index]];
        if (attempt->process && kill(attempt->process, 0) == 0) {
            pool.ending[kept++] = pool.ending[index];
            continue;
        }
        read_notes();
        report_attempt(attempt);
    }
    pool.ending_count = kept;
    if (pool.report->options->fail_fast && pool.report->results.totals[TK_FAILED]) stop_starting_tests();
}

static void note_end(const struct criterion_test_stats *stats, bool died) {
    TK_RUNTIME_SCOPE;
    tk_attempt *attempt = attempt_of(stats->test);
    tk_instance *instance = tk_attempt_instance(attempt, stats);
    if (died) tk_instance_bury(instance);
    read_notes();
    if (attempt->start) attempt->milliseconds = tk_report_milliseconds() - attempt->start;
    /* How many workers a parameterized test has shows only when the run is over. */
    if (!attempt->ended && attempt->data->kind_ == CR_TEST_NORMAL)
        pool.ending[pool.ending_count++] = (size_t)(attempt - pool.attempts);
    attempt->ended = true;
    if (pool.report->options->fail_fast && tk_attempt_is_lost(attempt)) stop_starting_tests();
    report_what_has_ended();
}

static void on_end(struct criterion_test_stats *stats) { note_end(stats, false); }

static void on_death(struct criterion_test_stats *stats) { note_end(stats, true); }

static void on_start(struct criterion_suite *suite, struct criterion_test *test) {
    TK_RUNTIME_SCOPE;
    (void)suite;
    tk_attempt *attempt = attempt_of(test);
    if (!attempt->start) attempt->start = tk_report_milliseconds();
    read_notes();
    if (tk_is_interrupted()) interrupt(attempt);
    report_what_has_ended();
}

static void on_abort(struct criterion_test_stats *stats, const char *message) {
    tk_attempt_instance(attempt_of(stats->test), stats)->aborted = true;
    pool.criterion_logger->log_test_abort(stats, message);
}

static void on_assertion(struct criterion_assert_stats *stats) {
    if (stats->line != TK_MIRRORED_LINE) pool.criterion_logger->log_assert(stats);
}

static void report_leftover(tk_attempt *attempt) {
    if (attempt->ended)
        report_attempt(attempt);
    else if (pool.stopping)
        report_unstarted(attempt, TK_NOTE_WAIVED,
                         tk_is_interrupted() ? "not started, because of an interrupt"
                                             : "not started, because of --fail-fast");
    else if (attempt->data->kind_ == CR_TEST_PARAMETERIZED)
        report_unstarted(attempt, TK_NOTE_SKIPPED, "it has no parameters");
    else
        report_unstarted(attempt, TK_NOTE_FAILED, "Criterion did not run it");
}

static void on_all_done(struct criterion_global_stats *totals) {
    TK_RUNTIME_SCOPE;
    const tk_options *options = pool.report->options;
    read_notes();
    for (tk_attempt *attempt = pool.attempts; attempt < pool.attempts + pool.count; attempt++) {
        if (!attempt->reported) report_leftover(attempt);
        if (!attempt->passed || attempt->interrupted || !tk_attempt_ended_badly(attempt)) continue;
        tk_options_error(options, "the worker of %s failed after the test had ended", attempt->entry->name);
        pool.report->spoiled = true;
    }
    bool warned = totals->warnings && !options->ignore_warnings;
    if (pool.report->results.totals[TK_FAILED] || !(totals->errors || warned)) return;
    tk_options_error(options, "a test logged %s",
                     totals->errors ? "an error" : "a warning; see --ignore-warnings");
    pool.report->spoiled = true;
}

/* Criterion goes on printing the user's assertions and messages; what it says of tests and totals is ours. */
static struct criterion_logger make_logger(const struct criterion_logger *usual) {
    return (struct criterion_logger){
        .log_pre_test = on_start,
        .log_post_test = on_end, /* the last that is heard of a skip */
        .log_post_fini = on_end,
        .log_test_crash = on_end,
        .log_other_crash = on_death,
        .log_abnormal_exit = on_death,
        .log_test_abort = on_abort,
        .log_assert = on_assertion,
        .log_post_all = on_all_done,
        .log_theory_fail = usual->log_theory_fail,
        .log_message = usual->log_message,
        .log_assert_sub = usual->log_assert_sub,
        .log_assert_formatted = usual->log_assert_formatted,
        .log_assert_param = usual->log_assert_param,
        .log_assert_param_eq = usual->log_assert_param_eq,
    };
}

/* The shorter of the test's own limit and --timeout. Criterion's timer can hang a parallel run, so the guard
 * takes its place. */
static double take_limit(const tk_entry *entry, const tk_options *options) {
    double own = entry->test->data->timeout;
    if (own <= 0 && entry->suite->data) own = entry->suite->data->timeout;
    entry->test->data->timeout = 0;
    if (!options->timeout_text) return own;
    return own > 0 && own < options->timeout ? own : options->timeout;
}

static tk_job enlist_unit(tk_attempt *attempt, const tk_options *options) {
    const tk_entry *entry = attempt->entry;
    tk_job job = {.limit = take_limit(entry, options),
                  .test = tk_place_of((uintptr_t)entry->test->test),
                  .file = tk_place_of((uintptr_t)entry->origin.file)};
    entry->test->test = tk_worker_run_unit;
    attempt->data = entry->test->data;
    if (attempt->data->disabled || (entry->suite->data && entry->suite->data->disabled))
        report_unstarted(attempt, TK_NOTE_WAIVED, "disabled");
    return job;
}

static tk_job enlist_check(tk_attempt *attempt, const tk_options *options, tk_arena *arena) {
    const tk_entry *entry = attempt->entry;
    attempt->data = tk_arena_alloc(arena, sizeof *attempt->data, 0);
    *attempt->data = (struct criterion_test_extra_data){
        .compiler_ = CR_COMPILER_,
        .identifier_ = entry->name,
        .file_ = entry->origin.file ? entry->origin.file : "",
        .line_ = entry->origin.line,
    };
    return (tk_job){.limit = options->timeout};
}

static int compare_descending(const void *left, const void *right) {
    return strcmp(((const struct criterion_test *)right)->name, ((const struct criterion_test *)left)->name);
}

/* Criterion keeps a sorted list, so the last name must go in first or this would take quadratic time. */
static void register_checks(struct criterion_test_set *set) {
    struct criterion_test *tests = tk_own_alloc(pool.count * sizeof *tests, 0);
    size_t count = 0;
    for (const tk_attempt *attempt = pool.attempts; attempt < pool.attempts + pool.count; attempt++)
        if (attempt->entry->check)
            tests[count++] = (struct criterion_test){attempt->entry->name, generated_suite,
                                                     tk_worker_run_check, attempt->data};
    qsort(tests, count, sizeof *tests, compare_descending);
    for (size_t index = 0; index < count; index++) criterion_register_test(set, &tests[index]);
    tk_own_free(tests);
}

static bool enlist(const tk_catalog *catalog, tk_arena *arena) {
    const tk_options *options = pool.report->options;
    tk_job *jobs = tk_arena_alloc(arena, pool.count * sizeof *jobs, 0);
    for (size_t index = 0; index < pool.count; index++) {
        tk_attempt *attempt = &pool.attempts[index];
        attempt->entry = &catalog->entries[index];
        jobs[index] =
            attempt->entry->check ? enlist_check(attempt, options, arena) : enlist_unit(attempt, options);
        attempt->data->sentinel_ = (int)index;
    }
    for (const tk_entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++)
        if (entry->suite && entry->suite->data) entry->suite->data->timeout = 0;
    register_checks(catalog->set);
    return tk_channel_create(jobs, pool.count) ||
           tk_options_error(options, "cannot make a channel to the workers: %s", strerror(errno));
}

static void run_criterion(struct criterion_test_set *set) {
    const tk_words *words = &pool.report->options->for_criterion;
    optind = 0; /* the user's main() may have parsed options of its own */
    criterion_handle_args((int)words->count, (char **)words->items, true);
    pool.criterion_logger = criterion_options.logger;
    struct criterion_logger logger = make_logger(pool.criterion_logger);
    criterion_options.logger = &logger;
    tk_place_criterion_memory();
    tk_interrupt_catch(pass_on_interrupt);
    (void)criterion_run_all_tests(set); /* its verdict is the weaker one */
    tk_interrupt_release();
    criterion_options.logger = pool.criterion_logger;
}

int tk_run_in_workers(const tk_catalog *catalog, tk_report *report) {
    tk_arena arena = {0};
    pool.report = report;
    pool.count = catalog->count;
    pool.attempts = tk_arena_alloc(&arena, pool.count * sizeof *pool.attempts, 0);
    pool.ending = tk_arena_alloc(&arena, pool.count * sizeof *pool.ending, 0);
    if (enlist(catalog, &arena))
        run_criterion(catalog->set);
    else
        report->spoiled = true;
    int status = tk_report_end(report);
    tk_channel_close();
    for (size_t index = 0; index < pool.count; index++) tk_attempt_free(&pool.attempts[index]);
    tk_arena_clear(&arena);
    return status;
}
