/* Judges a test from its workers' notes and Criterion's statistics. */
#include "runner/attempt.h"

#include "core/own.h"
#include "runner/worker.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void add_lines(tk_text *text, const char *lines) {
    tk_text_add(text, lines);
    if (text->length && text->data[text->length - 1] != '\n') tk_text_add(text, "\n");
}

void tk_attempt_hear(tk_attempt *attempt, const tk_note *note, const char *text) {
    switch (note->kind) {
    case TK_NOTE_STARTED: attempt->process = note->process; break;
    case TK_NOTE_FINISHED: attempt->finished++; break;
    case TK_NOTE_RUNS: attempt->runs += strtoull(text, NULL, 10); break;
    case TK_NOTE_EXITED:
        if (!attempt->exit_report.length) add_lines(&attempt->exit_report, text);
        break;
    case TK_NOTE_FAILED:
        attempt->failed = true;
        add_lines(&attempt->failures, text);
        break;
    case TK_NOTE_SKIPPED:
    case TK_NOTE_WAIVED:
        attempt->skipped = true;
        attempt->waived = note->kind == TK_NOTE_WAIVED;
        add_lines(&attempt->skip_reason, text);
        break;
    }
}

tk_instance *tk_attempt_instance(tk_attempt *attempt, const struct criterion_test_stats *stats) {
    for (size_t index = attempt->instance_count; index--;)
        if (attempt->instances[index].stats == stats) return &attempt->instances[index];
    attempt->instances =
        tk_own_resize(attempt->instances, (attempt->instance_count + 1) * sizeof(tk_instance));
    attempt->instances[attempt->instance_count] = (tk_instance){.stats = stats};
    return &attempt->instances[attempt->instance_count++];
}

/* Criterion frees the statistics of a worker that never began its test. */
void tk_instance_bury(tk_instance *instance) {
    struct criterion_test_stats *copy = tk_own_alloc(sizeof *copy, 0);
    *copy = *instance->stats;
    instance->stats = copy;
    instance->died = true;
}

static bool instance_failed(const tk_instance *instance) {
    return instance->died || instance->aborted || instance->stats->failed_asserts ||
           instance->stats->test_status == CR_STATUS_FAILED;
}

bool tk_attempt_is_lost(const tk_attempt *attempt) {
    for (size_t index = 0; index < attempt->instance_count; index++)
        if (instance_failed(&attempt->instances[index])) return true;
    return attempt->failed;
}

bool tk_attempt_ended_badly(const tk_attempt *attempt) {
    for (size_t index = 0; index < attempt->instance_count; index++) {
        const tk_instance *instance = &attempt->instances[index];
        if (instance->died) return true;
        if (instance->stats->exit_code && instance->stats->exit_code != attempt->data->exit_code) return true;
    }
    return false;
}

/* Criterion lists them newest first. */
static void describe_assertions(tk_text *into, const struct criterion_test_stats *stats) {
    size_t count = 0;
    const struct criterion_assert_stats **failed =
        tk_own_alloc((size_t)stats->failed_asserts * sizeof(void *), 0);
    for (const struct criterion_assert_stats *one = stats->asserts; one; one = one->next)
        if (!one->passed && one->line != TK_MIRRORED_LINE) failed[count++] = one;
    while (count--) {
        const char *message = failed[count]->message;
        tk_text_format(into, "%s:%u: ", failed[count]->file, failed[count]->line);
        add_lines(into, message && *message ? message : "assertion failed");
    }
    tk_own_free(failed);
}

static TK_PRINTF(2, 3) void blame(tk_attempt *attempt, const char *format, ...) {
    tk_origin origin = attempt->entry->origin;
    if (origin.file) tk_text_format(&attempt->failures, "%s:%u: ", origin.file, origin.line);
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&attempt->failures, format, arguments);
    va_end(arguments);
    tk_text_add(&attempt->failures, "\n");
}

/* For a failure of which the guard has said nothing. */
static void explain(tk_attempt *attempt, const tk_instance *instance, bool left_early) {
    const struct criterion_test_stats *stats = instance->stats;
    const struct criterion_test_extra_data *data = attempt->data;
    if (stats->signal && stats->signal != data->signal)
        blame(attempt, "killed by signal %d (%s)", stats->signal, strsignal(stats->signal));
    else if (instance->aborted)
        blame(attempt, "ended by Criterion, for the reason that it printed");
    else if (stats->failed_asserts)
        blame(attempt, "%d assertion%s failed", stats->failed_asserts, stats->failed_asserts == 1 ? "" : "s");
    else if (left_early && attempt->exit_report.length)
        tk_text_add(&attempt->failures, attempt->exit_report.data);
    else if (data->signal && !stats->signal)
        blame(attempt, "ended without the expected signal %d (%s)", data->signal, strsignal(data->signal));
    else if (data->exit_code && stats->exit_code != data->exit_code)
        blame(attempt, "ended without the expected exit status %d", data->exit_code);
    else if (left_early || instance->died)
        blame(attempt, "the worker ended before the test did");
    else
        blame(attempt, "failed, for the reason that Criterion printed");
}

/* Whether the worker was meant to end without getting to the end of the test. */
static bool may_leave_early(const tk_attempt *attempt, const struct criterion_test_stats *stats) {
    return stats->test_status == CR_STATUS_SKIPPED ||
           (stats->signal && stats->signal == attempt->data->signal) ||
           (stats->exit_code && stats->exit_code == attempt->data->exit_code);
}

static tk_verdict judge_instances(tk_attempt *attempt) {
    size_t due = 0, skipped = 0;
    const tk_instance *culprit = NULL;
    for (size_t index = 0; index < attempt->instance_count; index++) {
        const tk_instance *instance = &attempt->instances[index];
        describe_assertions(&attempt->assertions, instance->stats);
        if (!culprit && instance_failed(instance)) culprit = instance;
        due += !may_leave_early(attempt, instance->stats);
        if (instance->stats->test_status != CR_STATUS_SKIPPED) continue;
        if (!skipped++ && !attempt->skipped && instance->stats->message)
            add_lines(&attempt->skip_reason, instance->stats->message);
    }
    bool left_early = attempt->finished < due;
    if (!culprit && left_early) culprit = attempt->instances;
    if (culprit && !attempt->failed) explain(attempt, culprit, left_early);
    if (culprit || attempt->failed) return TK_FAILED;
    return skipped == attempt->instance_count ? TK_SKIPPED : TK_PASSED;
}

static bool died_of_interrupt(const tk_attempt *attempt) {
    if (!attempt->interrupted || attempt->failed || attempt->instance_count != 1) return false;
    return attempt->instances->stats->signal == SIGINT && !attempt->instances->stats->failed_asserts;
}

tk_result tk_attempt_judge(tk_attempt *attempt) {
    bool is_cut_short = died_of_interrupt(attempt);
    if (is_cut_short) tk_attempt_hear(attempt, &(tk_note){.kind = TK_NOTE_WAIVED}, "interrupted");
    tk_verdict verdict = is_cut_short ? TK_SKIPPED : judge_instances(attempt);
    const char *texts[] = {[TK_PASSED] = "",
                           [TK_FAILED] = tk_text_string(&attempt->failures),
                           [TK_SKIPPED] = tk_text_string(&attempt->skip_reason)};
    return (tk_result){.name = attempt->entry->name,
                       .verdict = verdict,
                       .waived = attempt->waived,
                       .assertions = tk_text_string(&attempt->assertions),
                       .text = texts[verdict],
                       .milliseconds = attempt->milliseconds,
                       .runs = attempt->runs};
}

void tk_attempt_free(tk_attempt *attempt) {
    for (size_t index = 0; index < attempt->instance_count; index++)
        if (attempt->instances[index].died) tk_own_free((void *)attempt->instances[index].stats);
    tk_own_free(attempt->instances);
    tk_text_free(&attempt->failures);
    tk_text_free(&attempt->skip_reason);
    tk_text_free(&attempt->exit_report);
    tk_text_free(&attempt->assertions);
}
