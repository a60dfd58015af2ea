/* Says what a search covered, or how a run failed. */
#include "sim/report.h"

#include "engine/artifacts.h"
#include "primitives/disk.h"
#include "sim/story.h"

#include <stdio.h>
#include <string.h>

static const char *const fault_names[TK_FAULT_KINDS] = {"failed allocations",
                                                        "errors",
                                                        "delays",
                                                        "short transfers",
                                                        "spurious wake-ups",
                                                        "skewed clocks",
                                                        "partitions",
                                                        "lost messages",
                                                        "repeated messages",
                                                        "reordered messages",
                                                        "crashes",
                                                        "power losses",
                                                        "declared faults"};

const char *tk_ending_name(tk_ending ending) {
    return ending == TK_ENDING_CRASH      ? "crash"
           : ending == TK_ENDING_DEADLOCK ? "deadlock"
           : ending == TK_ENDING_HANG     ? "hang"
                                          : "violation";
}

void tk_totals_add(tk_totals *totals, const tk_run_record *record) {
    const tk_run_tally *run = &record->state.tally;
    tk_run_tally *sum = &totals->tally;
    totals->runs++;
    totals->voids += record->state.ending == TK_ENDING_VOID;
    if (__builtin_add_overflow(totals->elapsed, record->state.elapsed, &totals->elapsed))
        totals->elapsed = TK_FOREVER;
    if (run->threads > sum->threads) sum->threads = run->threads;
    sum->points += run->points;
    sum->accesses += run->accesses;
    sum->switches += run->switches;
    sum->operations += run->operations;
    for (size_t i = 0; i < TK_FAULT_KINDS; i++) sum->faults[i] += run->faults[i];
}

void tk_totals_print(const tk_watcher *watcher, const tk_totals *totals) {
    const tk_run_tally *sum = &totals->tally;
    tk_text text = {0};
    tk_text_format(&text, "%s: %zu run%s, up to %zu thread%s, %zu switches", watcher->t->name, totals->runs,
                   totals->runs == 1 ? "" : "s", sum->threads, sum->threads == 1 ? "" : "s", sum->switches);
    if (sum->operations) tk_text_format(&text, ", %zu operations", sum->operations);
    tk_text_format(&text, ", %.3g s of virtual time\n", (double)totals->elapsed / 1e9);
    const char *lead = "  faults:";
    for (size_t i = 0; i < TK_FAULT_KINDS; i++) {
        if (!sum->faults[i]) continue;
        tk_text_format(&text, "%s %zu %s", lead, sum->faults[i], fault_names[i]);
        lead = ",";
    }
    if (watcher->system->chaos)
        tk_text_add(&text, *lead == ',' ? "\n" : "  no fault found a place to strike\n");
    if (sum->threads > 1 && !sum->accesses)
        tk_text_add(&text, "  no instrumented code ran, so threads were not switched at memory accesses\n");
    if (totals->voids)
        tk_text_format(&text,
                       "  %zu runs were dropped: a crashed node held a lock that it shares with another\n",
                       totals->voids);
    (void)fputs(text.data, stdout);
    (void)fflush(stdout);
    tk_text_free(&text);
}

void tk_report_progress(const tk_watcher *watcher, const tk_totals *totals, tk_time spent, tk_time budget) {
    tk_text text = {0};
    tk_text_format(&text, "%s: %zu runs in %lld s", watcher->t->name, totals->runs,
                   (long long)(spent / TK_SECONDS(1)));
    if (budget) {
        tk_text_add(&text, " of ");
        tk_duration_print(budget, &text);
    }
    tk_text_add(&text, ", and no failure so far\n");
    (void)fputs(text.data, stderr);
    (void)fflush(stderr);
    tk_text_free(&text);
}

static void write_picture(tk_test *t, const tk_picture *story, const char *stem) {
    tk_text text = {0};
    tk_picture_trace(t, story, &text);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".jsonl"), "the trace", &text);
    tk_text_truncate(&text, 0);
    tk_picture_html(t, story, &text);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".html"), "the timeline", &text);
    tk_text_free(&text);
}

/* The class goes after the place, so that an editor still finds that. */
static void print_headline(const tk_watcher *watcher, const char *class_name, tk_text *into) {
    const char *message = watcher->record->message;
    size_t place = strcspn(message, ":\n"),
           digits = message[place] ? strspn(message + place + 1, "0123456789") : 0;
    place = digits && strncmp(message + place + 1 + digits, ": ", 2) == 0 ? place + digits + 3 : 0;
    tk_origin origin = watcher->system->origin;
    if (!place && origin.file) tk_text_format(into, "%s:%u: ", origin.file, origin.line);
    tk_text_format(into, "%.*s%s: %s", (int)place, message, class_name, message + place);
    if (into->data[into->length - 1] != '\n') tk_text_add(into, "\n");
}

void tk_report_failure(const tk_watcher *watcher, const char *class_name, const char *stem) {
    tk_test *t = watcher->t;
    const tk_run_record *record = watcher->record;
    tk_text message = {0};
    tk_picture story = tk_story_of(t, record, "");
    print_headline(watcher, class_name, &message);
    if (record->state.ending == TK_ENDING_CRASH)
        tk_story_print_last_place(&story, &message);
    else if (record->state.ending > TK_ENDING_FAILURE)
        tk_story_print_violations(&story, &message);
    tk_text_truncate(&message, message.length - 1);
    tk_test_record(t, (tk_origin){0}, "%s", message.data);
    tk_text_add(&t->journal, record->journal);
    if (t->journal.length && t->journal.data[t->journal.length - 1] != '\n')
        tk_text_add(&t->journal, "  <- ended here\n");
    tk_story_print_steps(&story, *record->journal, &t->journal);
    tk_text_add(&t->hints, record->hints);
    story.message = message.data;
    write_picture(t, &story, stem);
    tk_text_free(&message);
}

void tk_report_trace(const tk_watcher *watcher, const char *directory, const char *stem) {
    tk_test *t = watcher->t;
    tk_picture story = tk_story_of(t, watcher->record, NULL);
    tk_text text = {0}, path = {0};
    tk_picture_trace(t, &story, &text);
    tk_text_format(&path, "%s/%s.sim.jsonl", directory, basename(stem));
    int error = tk_disk_replace(path.data, text.data, text.length);
    tk_text_free(&text);
    tk_defer(t, NULL, path.data);
    if (error) tk_fail_at(t, (tk_origin){0}, "cannot write %s: %s", path.data, strerror(error));
}

void tk_report_escape(const tk_watcher *watcher) {
    const char *message = watcher->record->message;
    if (watcher->system->is_extra)
        (void)printf("%s: not simulated: %s\n", watcher->t->name, message);
    else
        tk_skip(watcher->t, "it cannot be simulated: %s", message);
}
