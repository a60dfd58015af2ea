/* Holds failing checks to their exact reports, without relying on the assertions under test. */
#ifndef TESTS_OUTCOME_H
#define TESTS_OUTCOME_H

#include <testkit/criterion.h>

typedef void check_body(tk_test *t, void *context);

/* The report of a body that must fail. Valid until the next call. */
const char *report_of(check_body *body, void *context);

/* The report is `expected`, after a place in `file` that is within the statement at `line`. */
void expect_failure(check_body *body, const char *file, int line, const char *expected);

/* A test in which the statements must stop a test with exactly this report. */
#define FAILS(name, expected, ...)                \
    static void name(tk_test *t, void *context) { \
        (void)context;                            \
        __VA_ARGS__;                              \
        tk_fail(t, "the test went on");           \
    }                                             \
    Test(fails, name) { expect_failure(name, __FILE__, __LINE__, expected "\n"); }

#endif
