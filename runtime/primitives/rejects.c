/* Asserts that a check fails, by running it as a nested test. */
#include "core/own.h"
#include "core/test.h"

#include <string.h>
#include <testkit/assert.h>

/* The outer test does this, because the check may fail that one and so never come back. */
static void end_nested(void *nested) {
    tk_test_finish(nested);
    tk_test_free(nested);
}

bool tk_rejects_at(tk_test *t, tk_origin origin, void (*check)(tk_test *t, void *context), void *context,
                   const char *expected, const char *description) {
    TK_RUNTIME_SCOPE;
    tk_text text = {0}, report = {0};
    if (!check || !expected) {
        tk_text_add(&text, "tk_rejects needs a check and the text of its failure");
        return tk_test_fail_with(t, origin, &text);
    }
    tk_test *nested = tk_test_new(t->name, t->seed);
    nested->origin = origin;
    nested->parent = t;
    tk_defer(t, end_nested, nested);
    tk_test_call(nested, check, context);
    tk_verdict verdict = tk_test_conclude(nested, &report);
    bool rejected = verdict == TK_FAILED && strstr(tk_text_string(&report), expected);
    if (!rejected) {
        static const char *const outcomes[] = {
            [TK_PASSED] = "passed", [TK_FAILED] = "failed otherwise", [TK_SKIPPED] = "was skipped"};
        tk_text_format(&text, "%s: %s, want a failure with \"%s\"", description, outcomes[verdict], expected);
        for (char *rest = report.data, *line; (line = strsep(&rest, "\n")) && rest;)
            tk_text_format(&text, "\n  %s", line);
    }
    tk_text_free(&report);
    return rejected || tk_test_fail_with(t, origin, &text);
}
