/* Runs a test for another framework, which may longjmp out of the body or out of the report. */
#include "core/own.h"
#include "core/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { REPORT_LIMIT = 64 * 1024 };

static _Thread_local struct {
    tk_test *t; /* NULL unless a body has begun and not come back */
    pid_t process;
} running;

/* The framework has failed that test already. Its tk_test stays, in case the body is in truth a caller. */
static void end_abandoned(void) {
    TK_RUNTIME_SCOPE;
    tk_test *t = running.t;
    running.t = NULL;
    if (!t || running.process != getpid()) return;
    jmp_buf *stop = t->stop;
    tk_test_finish(t);
    t->stop = stop;
    tk_own_keep_reachable(t);
}

static void end_abandoned_at_exit(void) { (void)atexit(end_abandoned); }

static tk_verdict execute(tk_origin origin, const char *name, void (*body)(tk_test *t, void *context),
                          void *context, char report[REPORT_LIMIT]) {
    TK_RUNTIME_SCOPE;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, end_abandoned_at_exit);
    end_abandoned();
    uint64_t seed = 0;
    bool seeded = tk_seed_from_environment(&seed);
    tk_test *t = tk_test_new(name ? name : "", seed);
    t->origin = origin;
    running.t = t;
    running.process = getpid();
    if (!seeded)
        tk_test_record(t, origin, "TESTKIT_SEED must be a number or 'random'");
    else if (!body)
        tk_test_record(t, origin, "tk_run needs a body");
    else
        tk_test_call(t, body, context);
    if (running.t != t)
        tk_test_record(t, origin, "tk_run was called inside this test; tk_rejects nests tests");

    tk_text text = {0};
    tk_verdict verdict = tk_test_conclude(t, &text);
    running.t = NULL;
    tk_test_free(t);
    static const char cut[] = "\n[the rest is left out]\n";
    int room = (int)(REPORT_LIMIT - sizeof cut);
    (void)snprintf(report, REPORT_LIMIT, "%.*s%s", room, tk_text_string(&text),
                   text.length > (size_t)room ? cut : "");
    tk_text_free(&text);
    return verdict;
}

static void print(const char *text) {
    TK_RUNTIME_SCOPE;
    (void)fputs(text, stderr);
}

tk_verdict tk_run_at(tk_origin origin, const char *name, void (*body)(tk_test *t, void *context),
                     void *context, void (*report)(tk_verdict verdict, const char *text, void *context)) {
    char text[REPORT_LIMIT]; /* on the stack, so that a jump out of `report` leaves nothing behind */
    tk_verdict verdict = execute(origin, name, body, context, text);
    TK_USER_SCOPE;
    if (report)
        report(verdict, text, context);
    else
        print(text);
    return verdict;
}
