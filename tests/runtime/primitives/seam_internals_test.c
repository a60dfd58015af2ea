/* Tests inside tests, and inside other frameworks. */
#include "core/test.h"
#include "outcome.h"

#include <stdlib.h>
#include <string.h>

static jmp_buf framework;
static int cleaned;

static void clean(void *unused) { cleaned += !unused; }

static void pass(tk_test *t, void *unused) { tk_defer(t, clean, unused); }

/* testkit-waive skip-expiry: skipping is what is tested */
static void skip(tk_test *t, void *unused) { tk_skip(t, "no %s", unused ? "way" : "disk"); }

static void fail_plainly(tk_test *t, void *unused) {
    pass(t, unused);
    tk_fail_at(t, (tk_origin){"a.c", 1}, "broken");
}

static void complain(void *t) { tk_fail(t, "unmet"); }

static void fail_at_the_end(tk_test *t, void *outer) {
    tk_equal((tk_test *)outer, tk_test_current(), t);
    tk_defer(t, complain, t);
}

TK_TEST(rejects, hears_clean_ups_and_gives_the_test_back) {
    tk_rejects(t, fail_at_the_end, t, "unmet");
    tk_equal(t, tk_test_current(), t);
}

FAILS(passing_check, "pass: passed, want a failure with \"\"", tk_rejects(t, pass, NULL, ""))
FAILS(skipping_check, "skip: was skipped, want a failure with \"disk\"\n  no disk",
      tk_rejects(t, skip, NULL, "disk"))
FAILS(other_failure, "fail_plainly: failed otherwise, want a failure with \"late\"\n  a.c:1: broken",
      tk_rejects(t, fail_plainly, NULL, "late"))

static void fail_outer(tk_test *t, void *outer) {
    pass(t, NULL);
    fail_plainly(outer, NULL);
}

static void reject_outer(tk_test *t, void *unused) { tk_rejects(t, fail_outer, t, unused ? "" : "broken"); }

Test(rejects, cleans_up_when_the_check_fails_the_outer_test) {
    cr_assert_str_eq(report_of(reject_outer, NULL), "a.c:1: broken\n");
    cr_assert_eq(cleaned, 2);
    cr_assert_null(tk_test_current());
}

static void jump_from_report(tk_verdict verdict, const char *text, void *context) {
    (void)context;
    cr_assert(verdict == TK_FAILED && cleaned == 1 && !tk_test_current());
    cr_assert_str_eq(text, "a.c:1: broken\n");
    longjmp(framework, 1);
}

Test(run, the_report_comes_last_and_may_jump) {
    if (setjmp(framework)) return;
    tk_run("inner", fail_plainly, NULL, jump_from_report);
    cr_assert_fail("there was no report");
}

static void jump_from_body(tk_test *t, void *unused) {
    pass(t, unused);
    longjmp(framework, 1);
}

Test(run, an_abandoned_body_is_cleaned_up_by_the_next) {
    if (!setjmp(framework)) tk_run("first", jump_from_body, NULL, NULL);
    cr_assert_eq(cleaned, 0);
    cr_assert_eq(tk_run("second", pass, NULL, NULL), TK_PASSED);
    cr_assert_eq(cleaned, 2);
    cr_assert_null(tk_test_current());
}

static void nest(tk_test *t, void *unused) {
    (void)t;
    tk_run("nested", pass, unused, NULL);
}

Test(run, does_not_nest) { cr_assert(strstr(report_of(nest, NULL), "tk_run was called inside this test")); }

static void draw_and_fail(tk_test *t, void *unused) {
    (void)tk_test_random(t);
    fail_plainly(t, unused);
}

Test(run, a_failure_after_random_numbers_names_the_seed) {
    setenv("TESTKIT_SEED", "42", 1);
    cr_assert_str_eq(report_of(draw_and_fail, NULL),
                     "a.c:1: broken\nnote: the random numbers came from TESTKIT_SEED=42\n");
    setenv("TESTKIT_SEED", "x", 1);
    cr_assert(strstr(report_of(pass, NULL), "TESTKIT_SEED must be"));
}
