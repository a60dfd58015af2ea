/* Catches the first SIGINT. */
#include "core/interrupt.h"

#include "core/clock.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* timeout(1) signals its command and then its whole group, so one interrupt may come twice. */
static const tk_time ECHO = TK_MILLISECONDS(300);

static atomic_bool has_come;
static _Atomic tk_time came_at = INT64_MAX;
static void (*listener)(void);

static void notice(int number) {
    int error = errno;
    if (!atomic_exchange(&has_come, true)) {
        came_at = tk_monotonic_now();
        if (listener) listener();
    } else if (tk_monotonic_now() - came_at > ECHO) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
    }
    errno = error;
}

static bool is_handled_by(void (*handler)(int)) {
    struct sigaction now;
    return sigaction(SIGINT, NULL, &now) == 0 && now.sa_handler == handler;
}

void tk_interrupt_catch(void (*notify)(void)) {
    if (!is_handled_by(SIG_DFL)) return;
    listener = notify;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = notice, .sa_flags = SA_RESTART}, NULL);
}

void tk_interrupt_release(void) {
    if (is_handled_by(notice)) (void)signal(SIGINT, SIG_DFL);
}

bool tk_is_interrupted(void) { return has_come; }
