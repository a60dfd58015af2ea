/* Captures the reports of failing checks. */
#include "outcome.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Compilers disagree on which line of a macro's invocation is __LINE__. */
enum { LONGEST_STATEMENT = 6 };

static char report[16 * 1024];

static void keep(tk_verdict verdict, const char *text, void *context) {
    (void)verdict, (void)context;
    (void)snprintf(report, sizeof report, "%s", text);
}

const char *report_of(check_body *body, void *context) {
    cr_assert_eq(tk_run("inner", body, context, keep), TK_FAILED);
    return report;
}

void expect_failure(check_body *body, const char *file, int line, const char *expected) {
    const char *text = report_of(body, NULL);
    cr_assert(strncmp(text, file, strlen(file)) == 0, "%s", text);
    char *rest = NULL;
    long named = strtol(text + strlen(file) + 1, &rest, 10);
    cr_assert(labs(named - line) <= LONGEST_STATEMENT, "%s", text);
    cr_assert(strcmp(rest + strlen(": "), expected) == 0, "got\n%swant\n%s", text, expected);
}
