/* Each case is made, tried and saved by a process of its own, so that nothing in one can harm the others. */
#include "campaign/batch.h"

#include "campaign/process.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FINDINGS_SHOWN = 10, SUSPECTS_SHOWN = 2, PROGRESS_LINES = 10 };

typedef struct {
    pid_t process; /* zero while it is idle */
    size_t index;
} Worker;

typedef struct {
    Report *report;
    const Repertoire *repertoire;
    const char *directory;
    Worker *workers;
    unsigned jobs, running;
    size_t done;
    bool has_failed;
} Batch;

static bool make_directory(const char *path) {
    if (g_mkdir_with_parents(path, 0777) == 0) return true;
    error_at(NOWHERE, "cannot make '%s': %s", path, g_strerror(errno));
    return false;
}

static bool save(const Batch *batch, guint32 seed, CaseFile file, const GString *text) {
    return file_write(case_path(batch->directory, seed, file), text);
}

static bool save_program(const Batch *batch, guint32 seed) {
    Program program = program_generate(batch->repertoire, seed, NULL);
    Record record = {.generator = GENERATOR_VERSION,
                     .seed = seed,
                     .sha256 = text_sha256(program.source),
                     .header_sha256 = batch->report->header.sha256,
                     .recipe = batch->report->recipe,
                     .features = program.features,
                     .choices = program.choices};
    return make_directory(case_directory(batch->directory, seed)) &&
           save(batch, seed, CASE_SOURCE, program.source) &&
           save(batch, seed, CASE_RECORD, record_text(record));
}

static bool save_trial(const Batch *batch, guint32 seed, Trial trial) {
    Result result = {
        .judgement = trial.judgement, .reference = trial.reference.ending, .clone = trial.clone.ending};
    return save(batch, seed, CASE_REFERENCE_OUTPUT, trial.reference.output) &&
           save(batch, seed, CASE_REFERENCE_LOG, trial.reference.log) &&
           save(batch, seed, CASE_CLONE_OUTPUT, trial.clone.output) &&
           save(batch, seed, CASE_CLONE_LOG, trial.clone.log) &&
           save(batch, seed, CASE_RESULT, result_text(result));
}

static bool work(const Batch *batch, guint32 seed) {
    const Report *report = batch->report;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (!save_program(batch, seed)) return false;
    Trial trial = sides_try(
        &report->reference, &report->clone, path_real(case_path(batch->directory, seed, CASE_SOURCE)),
        (Policy){.crashes_exactly = report->crashes == CRASHES_EXACT}, report->timeout_ms * 1000000ULL);
    return !interruption && save_trial(batch, seed, trial);
}

static bool save_harness_error(const Batch *batch, guint32 seed, const char *why) {
    Outcome outcome = {{ENDING_HARNESS_ERROR, 0},
                       pool_text(),
                       g_string_append(pool_text(), pool_format("testkit: %s\n", why))};
    return save_program(batch, seed) &&
           save_trial(batch, seed, (Trial){outcome, outcome, judge((Policy){0}, &outcome, &outcome)});
}

static void show_progress(const Batch *batch) {
    size_t total = batch->report->cases.count, done = batch->done;
    bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && done * PROGRESS_LINES / total == (done - 1) * PROGRESS_LINES / total) return;
    (void)fprintf(stderr, "%s%zu of %zu cases done, %zu without a match%s", is_terminal ? "\r" : "", done,
                  total, done - batch->report->totals[VERDICT_MATCH],
                  is_terminal && done < total ? "" : "\n");
}

/* The report binds what is on the disk, so it is from there that a case is counted. */
static void collect(Batch *batch, size_t index, const char *trouble) {
    Entry *entry = &batch->report->cases.items[index];
    PoolMark mark = pool_mark();
    bool is_saved = !trouble || save_harness_error(batch, entry->seed, trouble);
    const Record *record =
        is_saved ? record_load(case_path(batch->directory, entry->seed, CASE_RECORD)) : NULL;
    const Result *result = record ? result_load(case_path(batch->directory, entry->seed, CASE_RESULT)) : NULL;
    if (result) report_count(batch->report, entry->verdict = result->judgement.verdict, record->features);
    batch->has_failed |= !result;
    pool_rewind(mark);
    for (CaseFile file = 0; file < CASE_FILE_COUNT && !batch->has_failed; file++)
        batch->has_failed |=
            !(entry->sha256[file] = file_sha256(case_path(batch->directory, entry->seed, file)));
    batch->done++;
    if (!batch->has_failed) show_progress(batch);
}

static void start(Batch *batch, size_t index) {
    Worker *worker = batch->workers;
    while (worker->process) worker++;
    pid_t process = fork();
    if (!process) _exit(!work(batch, batch->report->cases.items[index].seed));
    if (process < 0) {
        collect(batch, index, pool_format("cannot start a worker: %s", g_strerror(errno)));
        return;
    }
    *worker = (Worker){process, index};
    batch->running++;
}

static void reap(Batch *batch) {
    bool is_ending = interruption || batch->has_failed;
    for (unsigned i = 0; i < batch->jobs && is_ending; i++)
        if (batch->workers[i].process) kill(batch->workers[i].process, SIGTERM);
    int status = 0;
    pid_t process = wait(&status);
    for (unsigned i = 0; i < batch->jobs && process > 0; i++) {
        Worker *worker = &batch->workers[i];
        if (worker->process != process) continue;
        worker->process = 0;
        batch->running--;
        if (!interruption && !batch->has_failed)
            collect(batch, worker->index, status ? "the case's worker died" : NULL);
    }
}

bool batch_run(Report *report, const Repertoire *repertoire, const char *directory, unsigned jobs) {
    report->generator = GENERATOR_VERSION;
    report->left_out = repertoire_left_out(repertoire);
    EACH (name, repertoire_features(repertoire)) PUSH(report->features, ((Coverage){.name = name}));
    for (guint64 i = 0; i < window_size(report->seeds); i++)
        PUSH(report->cases, ((Entry){.seed = window_seed(report->seeds, i)}));
    if (!make_directory(path_join(directory, CASES_NAME))) return false;
    Batch batch = {report, repertoire, directory, pool_alloc(jobs * sizeof(Worker)), .jobs = jobs};
    for (size_t next = 0;;) {
        bool has_more = next < report->cases.count && !interruption && !batch.has_failed;
        if (has_more && batch.running < jobs)
            start(&batch, next++);
        else if (batch.running)
            reap(&batch);
        else
            break;
    }
    if (interruption) error_at(NOWHERE, "interrupted; '%s' has no report", directory);
    if (interruption || batch.has_failed) return false;
    const GString *text = report_text(*report);
    return file_write(path_join(directory, REPORT_NAME), text) &&
           file_write(path_join(directory, SEAL_NAME), seal_text(text));
}

/* A library that dies in every case matches itself, and has hardly been compared. */
static size_t count_shared_crashes(const Report *report, const char *directory) {
    size_t count = 0;
    EACH (entry, report->cases) {
        PoolMark mark = pool_mark();
        const Result *result = entry.verdict == VERDICT_MATCH
                                   ? result_load(case_path(directory, entry.seed, CASE_RESULT))
                                   : NULL;
        count += result && *result->judgement.detail;
        pool_rewind(mark);
    }
    return count;
}

/* The rarest features that all mismatches have, and some match lacks. */
static Names suspects_of(const Report *report) {
    unsigned mismatches = report->totals[VERDICT_MISMATCH],
             compared = mismatches + report->totals[VERDICT_MATCH];
    Names names = {0};
    for (unsigned cases = mismatches; mismatches && cases < compared && names.count < SUSPECTS_SHOWN; cases++)
        EACH (feature, report->features)
            if (feature.mismatches == mismatches && feature.cases == cases) PUSH(names, feature.name);
    return names;
}

const char *batch_summary(const Report *report, const char *directory) {
    GString *text = pool_text();
    size_t findings = 0;
    EACH (entry, report->cases) {
        if (entry.verdict == VERDICT_MATCH || findings++ >= MOST_FINDINGS_SHOWN) continue;
        const Result *result = result_load(case_path(directory, entry.seed, CASE_RESULT));
        g_string_append_printf(text, "%s: %s: %s\n", case_directory(directory, entry.seed),
                               verdict_name(entry.verdict), result ? result->judgement.detail : "");
    }
    if (findings > MOST_FINDINGS_SHOWN)
        g_string_append_printf(text, "and %zu more\n", findings - MOST_FINDINGS_SHOWN);
    size_t crashes = count_shared_crashes(report, directory);
    if (crashes) g_string_append_printf(text, "matches in which both sides crash: %zu\n", crashes);
    EACH (reason, report->left_out) g_string_append_printf(text, "left out: %s\n", reason);
    Names exercised = {0}, suspects = suspects_of(report);
    EACH (feature, report->features)
        if (feature.cases) PUSH(exercised, pool_format("%s %u", feature.name, feature.cases));
    if (exercised.count) g_string_append_printf(text, "exercised: %s\n", names_join(exercised, ", "));
    if (suspects.count) g_string_append_printf(text, "every mismatch has: %s\n", names_join(suspects, ", "));
    g_string_append_printf(text, "%s\n", totals_text(report->totals));
    return text->str;
}
