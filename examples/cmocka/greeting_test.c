/* Testkit's stubs and assertions report to another framework through tk_run. */
#include "mailer_stub.gen.h"

#include <setjmp.h>
#include <testkit/primitives.h>

#include <cmocka.h>

static void report(tk_verdict verdict, const char *text, void *context) {
    (void)context;
    if (verdict == TK_FAILED) fail_msg("%s", text);
    if (verdict == TK_SKIPPED) skip();
}

static void greets_once(tk_test *t, void *context) {
    (void)context;
    MailerStub *mailer = mailer_stub_new(t);
    tk_expect(mailer->send, .times = 1, .where = {tk_arg(to, "ann")});
    tk_equal(t, greet(&mailer->iface, "ann"), 0);
}

static void test_greeting(void **state) { tk_run("greeting", greets_once, state, report); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_greeting)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
