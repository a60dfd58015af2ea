/* A whole search: the saved reproducer, new cases, shrinking, and the report. */
#include "engine/search.h"

#include "core/own.h"
#include "engine/artifacts.h"
#include "engine/corpus.h"
#include "engine/shrink.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTEMPTS = 30000, SHRINKING_SECONDS = 20, REPEATS = 3, FIRST_LINES = 10, LAST_LINES = 50 };

static void add_journal(tk_test *t, const char *journal, tk_failure failure) {
    size_t lines = 0, line = 0;
    for (const char *end = journal; (end = strchr(end, '\n')); end++) lines++;
    for (size_t length; *journal; journal += length, line++) {
        length = strcspn(journal, "\n");
        length += journal[length] == '\n';
        bool is_shown = line < FIRST_LINES || line + LAST_LINES >= lines;
        if (is_shown) tk_text_add_span(&t->journal, journal, length);
        if (!is_shown && line == FIRST_LINES)
            tk_text_format(&t->journal, "    /* %zu more lines */\n", lines - FIRST_LINES - LAST_LINES);
    }
    if (t->journal.length && t->journal.data[t->journal.length - 1] != '\n')
        tk_text_add(&t->journal, failure == TK_FAILURE_HANG    ? "  <- hung here\n"
                                 : failure == TK_FAILURE_CRASH ? "  <- crashed here\n"
                                                               : "\n");
}

/* The class goes after the place, so that an editor still finds that. */
static void record_failure(tk_test *t, const char *class_name, const char *messages) {
    size_t place = strcspn(messages, ":\n"),
           digits = messages[place] ? strspn(messages + place + 1, "0123456789") : 0;
    place = digits && strncmp(messages + place + 1 + digits, ": ", 2) == 0 ? place + digits + 3 : 0;
    size_t length = strlen(messages + place);
    tk_test_record(t, (tk_origin){0}, "%.*s%s: %.*s", (int)place, messages, class_name,
                   (int)(length - (length > 0)), messages + place);
}

static void adopt_failure(tk_test *t, const tk_worker *worker, tk_failure failure) {
    tk_account account = tk_worker_account(worker);
    record_failure(t, tk_failure_name(failure), account.messages);
    add_journal(t, account.journal, failure);
    tk_text_add(&t->hints, account.hints);
}

/* Narrates the tape. A failure that needs luck gets a few tries. */
static tk_failure repeat(tk_worker *worker, const tk_tape *tape, tk_time patience) {
    tk_failure failure = TK_FAILURE_NONE;
    tk_tape_copy(tk_worker_candidate(worker), tape);
    for (int i = 0; i < REPEATS && !failure; i++) failure = tk_worker_narrate(worker, patience);
    return failure;
}

static void save(tk_test *t, const tk_property *property, const tk_tape *tape, const char *stem) {
    tk_text text = {0};
    tk_tape_write(tape, &text);
    tk_artifact_write(t, tk_artifact_path(t, stem, ".repro"), "the reproducer, which runs first next time,",
                      &text);
    tk_text_free(&text);
    if (property->on_failure) property->on_failure(t, property, tape, stem);
}

static tk_time patience_of(const tk_property *property) {
    return tk_hang_limit() && property->patience ? property->patience : tk_hang_limit();
}

/* How long a case may stand still while it is being shrunk: a hang must not cost the whole limit each time.
 */
static tk_time short_patience(const tk_property *property, tk_failure failure) {
    tk_time limit = patience_of(property),
            brief = failure == TK_FAILURE_HANG ? TK_MILLISECONDS(50) : TK_SECONDS(1);
    return limit && limit < brief ? limit : brief;
}

static void shrink_and_report(tk_test *t, const tk_property *property, tk_worker *worker, tk_failure found,
                              const char *stem) {
    const tk_tape *made = &tk_worker_window(worker)->made;
    tk_tape first = tk_tape_new(t, made->capacity), best = tk_tape_new(t, made->capacity);
    char *seen = tk_own_string(tk_worker_account(worker).messages);
    tk_defer(t, NULL, seen);
    tk_tape_copy(&first, made);
    tk_tape_copy(&best, made);
    tk_shrinker shrinker = {worker,
                            &best,
                            found,
                            short_patience(property, found),
                            tk_monotonic_now() + TK_SECONDS(SHRINKING_SECONDS),
                            .attempts_left = MOST_ATTEMPTS,
                            .may_invent = !property->alphabet && !property->corpus};
    tk_tape_copy(tk_worker_candidate(worker), &best);
    bool is_whole = tk_worker_try(worker, shrinker.patience) != found || tk_shrink(&shrinker);
    tk_failure failure = repeat(worker, &best, patience_of(property));
    if (!failure && shrinker.successes) {
        best = first;
        failure = repeat(worker, &best, patience_of(property));
    }
    if (failure) {
        adopt_failure(t, worker, failure);
    } else {
        record_failure(t, "flaky", seen);
        add_journal(t, tk_worker_account(worker).journal, failure);
        tk_test_hint(
            t,
            "that %s did not happen again in %d runs of this case. It may need threads, time, or state that "
            "earlier cases left behind",
            tk_failure_name(found), REPEATS);
    }
    if (tk_tape_steps(&first) > tk_tape_steps(&best))
        tk_test_hint(t, "shrunk from %zu steps to %zu", tk_tape_steps(&first), tk_tape_steps(&best));
    if (!is_whole) tk_test_hint(t, "shrinking was cut short; the next run goes on with it");
    save(t, property, &best, stem);
}

static void print_coverage(const tk_test *t, const tk_coverage *coverage) {
    tk_text text = {0};
    tk_coverage_print(coverage, &text);
    (void)printf("%s: %s", t->name, text.data);
    tk_text_free(&text);
}

void tk_search_replay(tk_test *t, const tk_property *property, const tk_tape *tape) {
    TK_RUNTIME_SCOPE;
    tk_window *window = tk_window_new(t, property);
    tk_case_run(t, property, window, (tk_case_setup){tape, .narrates = true});
    if (t->verdict == TK_PASSED && window->coverage.dropped)
        tk_test_record(t, property->origin, "the case was dropped, so it no longer tests anything");
    if (t->verdict != TK_PASSED) tk_test_stop(t);
}

static void search(tk_test *t, const tk_property *property) {
    tk_schedule schedule = tk_schedule_read(t);
    tk_worker *worker = tk_worker_new(t, property);
    tk_window *window = tk_worker_window(worker);
    const char *stem = tk_artifact_stem(t, property->part), *chosen = getenv("TESTKIT_REPLAY");
    tk_tape *saved = tk_worker_candidate(worker);
    bool is_saved = tk_reproducer_load(t, tk_artifact_path(t, stem, ".repro"), saved);
    if (chosen && strcmp(chosen, "1") == 0) {
        if (!is_saved) tk_skip(t, "there is no %s.repro to replay", stem);
        tk_search_replay(t, property, saved);
        return;
    }
    tk_failure failure = is_saved ? tk_worker_try(worker, patience_of(property)) : TK_FAILURE_NONE;
    if (failure) tk_test_hint(t, "the saved reproducer still fails");
    if (!failure) {
        memset(&window->coverage, 0, sizeof window->coverage);
        failure = property->corpus ? tk_corpus_replay(t, tk_corpus_folder(t, property->corpus),
                                                      property->is_raw, worker, patience_of(property))
                                   : tk_worker_search(worker, schedule, patience_of(property));
        if (failure && !property->corpus)
            tk_test_hint(t, "found in case %zu with TESTKIT_SEED=%" PRIu64,
                         window->coverage.cases + (failure == TK_FAILURE_CRASH || failure == TK_FAILURE_HANG),
                         t->seed);
    }
    tk_account account = tk_worker_account(worker);
    t->waived = account.is_waived;
    if (account.is_skipped) tk_skip(t, "%.*s", (int)strlen(account.messages) - 1, account.messages);
    if (failure == TK_FAILURE_HARNESS)
        adopt_failure(t, worker, failure);
    else if (failure)
        shrink_and_report(t, property, worker, failure, stem);
    else
        print_coverage(t, &window->coverage);
}

void tk_search_run(tk_test *t, const tk_property *property) {
    TK_RUNTIME_SCOPE;
    size_t mark = tk_test_mark(t);
    if (t->verdict == TK_PASSED) search(t, property);
    tk_test_unwind(t, mark);
    if (t->verdict != TK_PASSED) tk_test_stop(t);
}
