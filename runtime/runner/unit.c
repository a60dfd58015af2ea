/* Gives a TK_TEST its tk_test, and ends that however the body is left. */
#include "core/own.h"
#include "engine/stream.h"
#include "runner/guard.h"
#include "runner/worker.h"
#include "sim/search.h"

#include <criterion/new/assert.h>
#include <testkit/criterion.h>
#include <unistd.h>

#undef criterion_send_assert
#undef cri_assert_node_send

typedef void unit_body(tk_test *t);

static struct {
    tk_test *t; /* NULL once it has ended */
    pid_t process;
    void (*fini)(void); /* the user's */
} unit;

static void call_body(tk_test *t, const void *body) {
    TK_USER_SCOPE;
    (*(unit_body *const *)body)(t);
}

/* A skip calls exit(), which must not happen on the way to .fini or inside another exit. */
static void end_unit(bool may_skip) {
    TK_RUNTIME_SCOPE;
    tk_test *t = unit.t;
    if (!t) return;
    tk_test_finish(t);
    unit.t = NULL;
    tk_origin origin = t->origin;
    tk_outcome outcome = tk_outcome_of(t);
    if (outcome.verdict == TK_SKIPPED && !may_skip) outcome.verdict = TK_PASSED;
    tk_worker_conclude(outcome, origin);
}

/* A failed cr_assert jumps out of the body, and this is the next thing that Criterion calls. */
static void end_before_fini(void) {
    end_unit(false);
    if (unit.fini) unit.fini();
}

static void intercept_fini(void) {
    struct criterion_test_extra_data data = tk_worker_data();
    unit.fini = data.fini;
    data.fini = end_before_fini;
    tk_worker_set_data(data);
}

/* cr_skip_test calls exit(). What the clean-ups think of a test that never got to its end does not count. */
static void end_at_exit(void) {
    TK_RUNTIME_SCOPE;
    tk_test *t = unit.t;
    if (!t || unit.process != getpid() || !pthread_equal(t->thread, pthread_self())) return;
    if (t->verdict == TK_FAILED)
        end_unit(false);
    else
        tk_test_finish(t);
}

void tk_unit_assert(struct criterion_assert_stats *stats) {
    const tk_stream *stream = tk_stream_running();
    tk_test *t = stream ? stream->t : tk_simulated_test();
    if (!t)
        criterion_send_assert(stats);
    else if (!stats->passed)
        tk_fail_at(t, (tk_origin){stats->file, stats->line}, "%s",
                   stats->message && *stats->message ? stats->message : "an assertion does not hold");
}

void tk_unit_assert_tree(const char *file, size_t line, struct cri_assert_node *tree) {
    if (!tk_stream_running() && !tk_simulated_test()) {
        cri_assert_node_send(file, line, tree);
        return;
    }
    const char *message = tree->message;
    if ((!message || !*message) && tree->nchild) message = tree->children[0].repr;
    tk_unit_assert(
        &(struct criterion_assert_stats){.message = message, .line = (unsigned)line, .file = file});
}

void tk_unit_run(const char *name, tk_origin origin, void (*body)(tk_test *t)) {
    TK_RUNTIME_SCOPE;
    uint64_t seed = 0;
    bool seeded = tk_seed_from_environment(&seed);
    tk_test *t = tk_test_new(name, seed);
    t->origin = origin;
    unit.t = t;
    unit.process = getpid();
    intercept_fini();
    tk_guard_watch(t);
    if (atexit(end_at_exit) != 0)
        tk_test_record(t, origin, "cannot register an exit handler");
    else if (!seeded)
        tk_test_record(t, origin, "TESTKIT_SEED must be a number or 'random'");
    else
        tk_test_execute(t, call_body, &body);
    end_unit(true);
}
