/* Catches the violent ends of a test and composes their report. */
#include "runner/guard.h"

#include "core/own.h"
#include "runner/detectors.h"
#include "runner/exits.h"
#include "runner/stacks.h"
#include "runner/watchdog.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CAUSE_LIMIT = 1024, PART_LIMIT = 32 * 1024 };

static tk_guard_settings settings;
static _Atomic pid_t guarded_process; /* zero while disarmed; a child that the subject forks is not guarded */
static tk_test *_Atomic watched;
static atomic_bool exit_allowed;

/* The heap may be what broke. There is room for the origin, the messages, the journal and the hints. */
static char report[5 * PART_LIMIT];
static size_t report_length;

static TK_PRINTF(1, 2) void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(report + report_length, sizeof report - report_length, format, arguments);
    va_end(arguments);
    report_length += strlen(report + report_length);
}

/* Of a long text, the end matters most. */
static void say_end_of(const tk_text *text) {
    const char *start = tk_text_string(text);
    if (text->length > PART_LIMIT) {
        start += text->length - PART_LIMIT;
        const char *line_end = strchr(start, '\n');
        if (line_end && line_end[1]) start = line_end + 1;
        say("[%zu earlier bytes are left out]\n", (size_t)(start - text->data));
    }
    say("%s", start);
}

static const char *compose(const char *mark, const char *cause) {
    tk_test *t = watched;
    tk_origin origin = t ? t->origin : settings.origin;
    report_length = 0;
    if (t && pthread_mutex_trylock(&t->lock) == 0) {
        if (t->verdict == TK_FAILED) say_end_of(&t->messages);
        pthread_mutex_unlock(&t->lock);
    }
    if (origin.file) say("%s:%u: ", origin.file, origin.line);
    say("%s\n", cause);
    if (!t) return report;
    say_end_of(&t->journal);
    if (report[report_length - 1] != '\n') say("  <- %s\n", mark);
    say_end_of(&t->hints);
    return report;
}

static bool is_armed(void) {
    TK_RUNTIME_SCOPE;
    return guarded_process == getpid();
}

/* Only one thread may conclude the test. The others wait until it has ended the process, or has disarmed the
 * guard, and then get false. */
static bool take_the_floor(void) {
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static _Thread_local bool taken_here __attribute__((tls_model("initial-exec")));
    if (taken_here) tk_exit_now(EXIT_FAILURE); /* the report itself has crashed */
    taken_here = !atomic_flag_test_and_set(&taken);
    while (!taken_here && is_armed()) sched_yield();
    return taken_here;
}

void tk_guard_trip(const char *mark, const char *format, ...) {
    if (!is_armed()) return;
    tk_inside_runtime = true;
    tk_detectors_ignore_thread();
    if (!take_the_floor()) return;
    char cause[CAUSE_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    settings.failed(compose(mark, cause));
    tk_exit_now(settings.status ? settings.status() : EXIT_FAILURE);
}

void tk_guard_notice_exit(const char *function, int status) {
    if (exit_allowed || !is_armed()) return;
    TK_RUNTIME_SCOPE;
    char cause[CAUSE_LIMIT];
    (void)snprintf(cause, sizeof cause, "%s(%d) was called before the test ended", function, status);
    if (!settings.exited) tk_guard_trip("exited here", "%s", cause);
    exit_allowed = true;
    settings.exited(compose("exited here", cause));
}

static void notice_exit(int status, void *unused) {
    TK_RUNTIME_SCOPE;
    (void)unused;
    if (is_armed()) (void)fflush(stdout);
    tk_guard_notice_exit("exit", status);
}

typedef struct fatal_signal {
    int number;
    const char *name, *meaning;
} fatal_signal;

static const fatal_signal fatal_signals[] = {
    {SIGSEGV, "SIGSEGV", "invalid memory access"},
    {SIGBUS, "SIGBUS", "bus error"},
    {SIGABRT, "SIGABRT", "abort() or a failed assert()"},
    {SIGFPE, "SIGFPE", "arithmetic error"},
    {SIGILL, "SIGILL", "illegal instruction"},
    {SIGTRAP, "SIGTRAP", "trap"},
    {SIGSYS, "SIGSYS", "bad system call"},
    {SIGPIPE, "SIGPIPE", "write to a closed pipe"},
    {SIGALRM, "SIGALRM", "unhandled alarm"},
    {SIGUSR1, "SIGUSR1", "unhandled signal"},
    {SIGUSR2, "SIGUSR2", "unhandled signal"},
    {SIGXCPU, "SIGXCPU", "processor time limit"},
    {SIGXFSZ, "SIGXFSZ", "file size limit"},
    {0},
};

static void notice_signal(int number, siginfo_t *details, void *context) {
    TK_RUNTIME_SCOPE;
    (void)context;
    const fatal_signal *fatal = fatal_signals;
    while (fatal->number != number) fatal++;
    bool has_address =
        (number == SIGSEGV || number == SIGBUS) && details->si_code > 0 && details->si_code != SI_KERNEL;
    if (!has_address)
        tk_guard_trip("crashed here", "crashed with %s: %s", fatal->name, fatal->meaning);
    else if (tk_stack_overflowed_at(details->si_addr))
        tk_guard_trip("crashed here", "crashed with %s: stack overflow", fatal->name);
    else
        tk_guard_trip("crashed here", "crashed with %s: %s at 0x%zx", fatal->name, fatal->meaning,
                      (size_t)details->si_addr);
    /* Not guarded, so end as if there had been no handler. */
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* A handler that is there already is a sanitizer's, whose report is better, or the subject's own. */
static void catch_signals(void) {
    struct sigaction handler = {.sa_sigaction = notice_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (const fatal_signal *fatal = fatal_signals; fatal->number; fatal++) {
        struct sigaction before;
        if (fatal->number == settings.expected_signal) continue;
        if (sigaction(fatal->number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal->number, &handler, NULL);
    }
}

static void notice_hang(void) {
    if (settings.limit_is_total)
        tk_guard_trip("hung here", "hung: still running after %g s", settings.limit);
    else
        tk_guard_trip("hung here", "hung: no progress for %g s (--timeout changes the limit)",
                      settings.limit);
}

void tk_guard_arm(tk_guard_settings wanted) {
    TK_RUNTIME_SCOPE;
    settings = wanted;
    guarded_process = getpid();
    if (!settings.limit_is_total) tk_hang_limit_set((tk_time)(settings.limit * 1e9));
    tk_stack_protect_main_thread();
    catch_signals();
    on_exit(notice_exit, NULL);
    tk_detectors_start();
    if (settings.limit > 0) tk_watchdog_start(settings.limit, notice_hang);
}

void tk_guard_watch(tk_test *t) {
    watched = t;
    if (!settings.limit_is_total) tk_watchdog_follow(t ? &t->progress : NULL);
}

void tk_guard_allow_exit(void) { exit_allowed = true; }

void tk_guard_disarm(void) {
    TK_RUNTIME_SCOPE;
    tk_watchdog_stop();
    (void)take_the_floor();
    guarded_process = 0;
}

/* After the subject's exit handlers, which may hang too. ThreadSanitizer would wait a second for a thread
 * that is still running, and valgrind would call its memory lost. */
__attribute__((destructor(101))) static void stop_watchdog_at_exit(void) {
    if (is_armed()) tk_watchdog_stop();
}
