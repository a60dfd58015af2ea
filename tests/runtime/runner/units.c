/* Hand-written tests, one for each way in which such a test can end. */
#include <testkit/criterion.h>

#include <criterion/new/assert.h>
#include <criterion/parameterized.h>
#include <criterion/redirect.h>
#include <criterion/theories.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((constructor)) static void greet(void) {
    if (getenv("BANNER")) (void)fputs(getenv("BANNER"), stdout);
}

static void say(void *line) { printf("%s\n", (const char *)line); }

static void say_fini(void) { say("fini"); }

static void fail_fixture(void) { cr_fatal("the fixture objects"); }

static void exit_fixture(void) { exit(0); }

static void fail_now(void *t) { tk_fail(t, "the clean-up objects"); }

static void *fail_on_thread(void *t) {
    tk_fail(t, "from a thread");
    return NULL;
}

static struct criterion_test_params one_to_three(void) {
    static int values[] = {1, 2, 3};
    return cr_make_param_array(int, values, 3, NULL);
}

Test(passes, plain) { cr_assert(eq(int, 1, 1)); }
Test(passes, expected_signal, .signal = SIGABRT) { abort(); }
Test(passes, expected_exit, .exit_code = 3) { exit(3); }
Test(passes, redirected, .init = cr_redirect_stdout) {
    printf("text");
    fflush(stdout);
    cr_assert_stdout_eq_str("text");
}
ParameterizedTestParameters(passes, parameters) { return one_to_three(); }
ParameterizedTest(const int *value, passes, parameters) { cr_assert(gt(int, *value, 0)); }
TheoryDataPoints(passes, theory) = {DataPoints(int, 1, 2)};
Theory((int value), passes, theory) { cr_assert(value > 0); }
TK_TEST(passes, with_context, .fini = say_fini) {
    tk_defer(t, say, "clean-up");
    cr_assert(access(tk_tmpdir(t), W_OK) == 0);
}

Test(skips, criterion) { cr_skip_test("not today"); }
Test(skips, disabled, .disabled = true) { abort(); }
TK_TEST(skips, testkit) {
    tk_defer(t, say, "clean-up");
    tk_skip(t, "not today");
}
TK_TEST(skips, mixed) {
    tk_defer(t, say, "clean-up");
    cr_skip_test("not today");
}

Test(fails, assertion) { cr_assert(eq(int, 41, 42), "wrong answer"); }
Test(fails, exit) { exit(0); }
Test(fails, exit_at_once) { _exit(0); }
Test(fails, crash) { abort(); }
Test(fails, in_init, .init = fail_fixture) {}
Test(fails, in_fini, .fini = fail_fixture) {}
Test(fails, exit_in_fini, .fini = exit_fixture) {}
Test(fails, crash_in_fini, .fini = abort) {}
Test(fails, missing_signal, .signal = SIGABRT) {}
Test(fails, missing_exit, .exit_code = 3) {}
Test(fails, own_timeout, .timeout = 0.1) { pause(); }
Test(fails, then_skips) {
    cr_fail("first");
    cr_skip_test("second");
}
ParameterizedTestParameters(fails, parameters) { return one_to_three(); }
ParameterizedTest(const int *value, fails, parameters) { cr_assert(ne(int, *value, 2), "value %d", *value); }
TheoryDataPoints(fails, theory) = {DataPoints(int, 1, 2)};
Theory((int value), fails, theory) { cr_assert(value != 2, "value %d", value); }
TK_TEST(fails, testkit) { tk_fail(t, "no good"); }
TK_TEST(fails, cleanup) { tk_defer(t, fail_now, t); }
TK_TEST(fails, assertion_with_context, .fini = say_fini) {
    tk_defer(t, say, "clean-up");
    cr_fatal("leaves early");
}
TK_TEST(fails, thread) {
    pthread_t thread;
    pthread_create(&thread, NULL, fail_on_thread, t);
    pthread_join(thread, NULL);
}

TestSuite(limited, .timeout = 0.1);
Test(limited, hangs) { pause(); }
Test(unlimited, hangs) { pause(); }
Test(logs, warning) { cr_log_warn("take care"); }
