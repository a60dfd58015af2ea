/* Runs one test under the guard in a Criterion worker: a fresh process that never enters main(). */
#include "runner/worker.h"

#include "core/own.h"
#include "runner/channel.h"
#include "runner/detectors.h"
#include "runner/guard.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

/* Criterion's transport drops a message of a megabyte, and the worker then waits for ever. */
enum { MESSAGE_LIMIT = 64 * 1024 };

struct criterion_test_extra_data tk_worker_data(void) {
    struct criterion_test_extra_data data;
    const void *bytes = criterion_current_test->data;
    memcpy(&data, bytes, sizeof data);
    return data;
}

void tk_worker_set_data(struct criterion_test_extra_data data) {
    void *bytes = criterion_current_test->data;
    memcpy(bytes, &data, sizeof data);
}

static void send_failure(const char *report) { (void)tk_channel_send(TK_NOTE_FAILED, report); }

static void send_exit(const char *report) { (void)tk_channel_send(TK_NOTE_EXITED, report); }

static _Noreturn void give_up(const char *problem) {
    (void)fprintf(stderr, "testkit: error: a worker %s\n", problem);
    exit(EXIT_FAILURE);
}

static tk_job join(void) {
    TK_RUNTIME_SCOPE;
    tk_job job;
    if (!tk_channel_join((size_t)tk_worker_data().sentinel_, &job))
        give_up("cannot reach its runner through /proc");
    (void)tk_channel_send(TK_NOTE_STARTED, "");
    return job;
}

static void finish(void) {
    TK_RUNTIME_SCOPE;
    tk_detectors_inspect();
    tk_guard_allow_exit();
    (void)tk_channel_send(TK_NOTE_FINISHED, "");
}

void tk_worker_conclude(tk_outcome outcome, tk_origin origin) {
    TK_RUNTIME_SCOPE;
    static char message[MESSAGE_LIMIT];
    tk_note_kind kind = outcome.verdict == TK_FAILED ? TK_NOTE_FAILED
                        : outcome.waived             ? TK_NOTE_WAIVED
                                                     : TK_NOTE_SKIPPED;
    (void)snprintf(message, sizeof message, "%" PRIu64, outcome.runs);
    if (outcome.runs) (void)tk_channel_send(TK_NOTE_RUNS, message);
    bool heard = outcome.verdict != TK_PASSED && tk_channel_send(kind, tk_text_string(&outcome.text));
    (void)snprintf(message, sizeof message, "%s", tk_text_string(&outcome.text));
    tk_text_free(&outcome.text);
    if (outcome.verdict == TK_FAILED)
        criterion_send_assert(&(struct criterion_assert_stats){
            .message = message, .file = origin.file, .line = heard ? TK_MIRRORED_LINE : origin.line});
    if (outcome.verdict != TK_SKIPPED) return;
    finish();
    criterion_skip_test("%s", message);
}

static tk_case_list checks; /* static, because a skip never comes back to free it */
static const tk_case *current_check;
static double current_limit;

static void run_current_check(void) {
    uint64_t seed = 0;
    if (!tk_seed_from_environment(&seed)) give_up("has a wrong TESTKIT_SEED");
    tk_guard_arm(
        (tk_guard_settings){.origin = current_check->origin, .limit = current_limit, .failed = send_failure});
    tk_worker_conclude(tk_check_run(current_check, seed), current_check->origin);
}

void tk_worker_run_check(void) {
    TK_RUNTIME_SCOPE;
    current_limit = join().limit;
    checks = tk_cases_collect(true);
    for (size_t index = 0; index < checks.count && !current_check; index++)
        if (strcmp(checks.cases[index].name, criterion_current_test->name) == 0)
            current_check = &checks.cases[index];
    if (!current_check) give_up("lacks its check: every run of a program must list the same ones");

    criterion_internal_test_setup();
    criterion_internal_test_main(run_current_check);
    criterion_internal_test_teardown();
    finish();
}

void tk_worker_run_unit(void) {
    struct criterion_test_extra_data data = tk_worker_data();
    tk_job job = join();
    void (*test)(void) = (void (*)(void))tk_place_address(job.test);
    if (!test) give_up("cannot find its test");
    tk_guard_arm((tk_guard_settings){
        .origin = {(const char *)tk_place_address(job.file), data.line_},
        .limit = job.limit,
        .limit_is_total = true,
        .expected_signal = criterion_options.crash ? SIGTRAP : data.signal,
        .failed = send_failure,
        .exited = send_exit,
    });
    test();
    finish();
}
