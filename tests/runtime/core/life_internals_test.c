/* The life of a test: verdicts, reports and clean-ups. */
#include "core/own.h"
#include "core/test.h"

#include <criterion/criterion.h>
#include <string.h>

static tk_test *inner;
static char trail[16];

static void start(void) { inner = tk_test_new("inner", 0); }
static void stop(void) { tk_test_free(inner); }

TestSuite(life, .init = start, .fini = stop);

static void note(void *letter) { trail[strlen(trail)] = *(char *)letter; }

static void expect_outcome(tk_verdict verdict, const char *report) {
    tk_text text = {0};
    tk_test_finish(inner);
    tk_test_report(inner, &text);
    cr_expect_eq(inner->verdict, verdict);
    cr_expect_str_eq(tk_text_string(&text), report);
    tk_text_free(&text);
}

static void pass(tk_test *t, const void *letter) { tk_defer(t, note, (void *)letter); }

static void fail(tk_test *t, const void *letter) {
    TK_RUNTIME_SCOPE;
    pass(t, letter);
    tk_fail_at(t, (tk_origin){"store.h", 12}, "got %d", 7);
    note("!");
}

static void skip(tk_test *t, const void *reason) {
    /* testkit-waive skip-expiry: skipping is what is tested */
    tk_skip(t, "%s", (const char *)reason);
    note("!");
}

Test(life, a_body_that_returns_has_passed) {
    cr_expect(tk_test_execute(inner, pass, "a"));
    tk_test_hint(inner, "only for failures");
    cr_expect_str_eq(trail, "");
    expect_outcome(TK_PASSED, "");
    cr_expect_str_eq(trail, "a");
}

Test(life, a_failure_leaves_the_body_and_restores_the_side) {
    TK_USER_SCOPE;
    cr_expect_not(tk_test_execute(inner, fail, "a"));
    cr_expect_not(tk_inside_runtime);
    tk_text_add(&inner->journal, "put(1)");
    tk_test_hint(inner, "try %s", "this");
    tk_test_hint(inner, "try this");
    expect_outcome(TK_FAILED, "store.h:12: got 7\nput(1)\nnote: try this\n");
    cr_expect_str_eq(trail, "a");
}

Test(life, the_first_skip_gives_the_reason) {
    cr_expect_not(tk_test_execute(inner, skip, "no destructor"));
    tk_test_execute(inner, skip, "another");
    expect_outcome(TK_SKIPPED, "no destructor\n");
    cr_expect_str_eq(trail, "");
}

Test(life, a_skip_never_hides_a_failure) {
    tk_test_record(inner, (tk_origin){0}, "wrong");
    tk_test_execute(inner, skip, "too late");
    expect_outcome(TK_FAILED, "wrong\n");
}

static void nest(tk_test *t, const void *context) {
    tk_test_execute(t, fail, context);
    note("n");
    tk_test_stop(t);
    note("!");
}

Test(life, a_failure_leaves_only_the_innermost_body) {
    cr_expect_not(tk_test_execute(inner, nest, "a"));
    cr_expect_str_eq(trail, "n");
}

static void *fail_often(void *returns) {
    for (unsigned round = 0; round < 100; round++, ++*(unsigned *)returns) {
        tk_alloc(inner, 8);
        tk_fail_at(inner, (tk_origin){0}, "x");
    }
    return NULL;
}

static void fail_on_threads(tk_test *t, const void *returns) {
    (void)t;
    pthread_t threads[4];
    for (size_t index = 0; index < 4; index++)
        pthread_create(&threads[index], NULL, fail_often, (unsigned *)returns + index);
    for (size_t index = 0; index < 4; index++) pthread_join(threads[index], NULL);
}

Test(life, failures_on_other_threads_are_recorded_and_return) {
    unsigned returns[4] = {0};
    cr_expect(tk_test_execute(inner, fail_on_threads, returns));
    cr_expect_eq(returns[0] + returns[1] + returns[2] + returns[3], 400);
    cr_expect(inner->verdict == TK_FAILED && inner->messages.length == 400 * strlen("x\n"));
}

static void failing_cleanup(void *letter) { fail(inner, letter); }

Test(life, a_failing_cleanup_fails_the_test_and_the_rest_still_run) {
    tk_defer(inner, note, "a");
    tk_defer(inner, failing_cleanup, "b");
    tk_defer(inner, note, "c");
    expect_outcome(TK_FAILED, "store.h:12: got 7\n");
    cr_expect_str_eq(trail, "cba");
}

Test(life, unwinding_ends_only_what_follows_the_mark) {
    tk_defer(inner, note, "a");
    size_t mark = tk_test_mark(inner);
    tk_defer(inner, note, "b");
    tk_test_unwind(inner, mark);
    cr_expect_str_eq(trail, "b");
    tk_test_finish(inner);
    cr_expect_str_eq(trail, "ba");
}
