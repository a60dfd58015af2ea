/* Runs one generated check under the guard. */
#include "runner/check.h"

#include "core/own.h"
#include "runner/detectors.h"
#include "runner/guard.h"

#include <stdio.h>

tk_outcome tk_outcome_of(tk_test *t) {
    TK_RUNTIME_SCOPE;
    tk_guard_watch(NULL);
    pthread_mutex_lock(&t->lock);
    tk_outcome outcome = {.verdict = t->verdict, .waived = t->waived, .runs = t->runs};
    tk_test_report(t, &outcome.text);
    pthread_mutex_unlock(&t->lock);
    tk_test_free(t);
    if (outcome.verdict == TK_FAILED) tk_detectors_forgive_leaks();
    return outcome;
}

/* By the line, so that a crash loses nothing that was printed; in our buffer, so that printing is no leak. */
static void prepare_standard_output(void) {
    static char buffer[BUFSIZ];
    (void)fflush(stdout);
    (void)setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

/* A check starts where a user's function would, and claims the runtime's side for its own work. */
static void execute(tk_test *t, const tk_case *check) {
    TK_USER_SCOPE;
    tk_test_execute(t, check->run, check->context);
}

tk_outcome tk_check_run(const tk_case *check, uint64_t seed) {
    TK_RUNTIME_SCOPE;
    prepare_standard_output();
    tk_test *t = tk_test_new(check->name, seed);
    t->origin = check->origin;
    tk_guard_watch(t);
    execute(t, check);
    tk_test_finish(t);
    (void)fflush(stdout);
    tk_detectors_inspect();
    tk_test_progress(t);
    if (t->verdict != TK_FAILED) tk_detectors_find_leaks();
    return tk_outcome_of(t);
}
