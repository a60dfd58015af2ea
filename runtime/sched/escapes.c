/* Calls whose effects no seed can repeat: other processes, the real network, and real timers and signals. */
#include "sched/detour.h"

#include <unistd.h>

// clang-format off
#define EACH_ESCAPE(DO) \
    DO(fork, 9) DO(system, 11) DO(popen, 10) DO(posix_spawn, 16) DO(posix_spawnp, 17) \
    DO(connect, 12) DO(listen, 11) DO(timer_settime, 18) DO(timerfd_settime, 20) DO(setitimer, 14) \
    DO(alarm, 10) DO(sigwait, 12) DO(sigwaitinfo, 16) DO(sigtimedwait, 17) DO(sigsuspend, 15) \
    DO(aio_read, 13) DO(aio_write, 14) DO(pthread_sigqueue, 21)
// clang-format on

/* Each takes at most six words, which outside a run are handed on as they came. */
#define DEFINE(name, length)                                                                              \
    TK_DETOUR(long, name, length, (long a, long b, long c, long d, long e, long f), (a, b, c, d, e, f)) { \
        (void)a, (void)b, (void)c, (void)d, (void)e, (void)f;                                             \
        tk_run_escape(#name);                                                                             \
    }

EACH_ESCAPE(DEFINE)

TK_DETOUR(int, pthread_kill, 17, (pthread_t thread, int number), (thread, number)) {
    if (number && !pthread_equal(thread, pthread_self())) tk_run_escape("pthread_kill");
    TK_CONTROLLED_SCOPE;
    return number ? raise(number) : 0;
}

/* The kernel chooses the thread that a signal to the process interrupts. That does not matter if there is
 * only one, or if nothing handles or awaits the signal. */
static void refuse_signal_to_others(pid_t process, int number) {
    struct sigaction action;
    sigset_t blocked;
    if ((process && process != getpid()) || tk_sched.live_count == 1 || sigaction(number, NULL, &action) != 0)
        return;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    bool is_plain = action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || number == SIGABRT;
    if (!is_plain || sigismember(&blocked, number)) tk_run_escape(tk_sched.running->call);
}

TK_DETOUR(int, kill, 9, (pid_t process, int number), (process, number)) {
    refuse_signal_to_others(process, number);
    TK_CONTROLLED_SCOPE;
    return ((int (*)(pid_t, int))real_kill)(process, number);
}

TK_DETOUR(int, sigqueue, 13, (pid_t process, int number, union sigval value), (process, number, value)) {
    refuse_signal_to_others(process, number);
    TK_CONTROLLED_SCOPE;
    return ((int (*)(pid_t, int, union sigval))real_sigqueue)(process, number, value);
}

#define LIST(name, length) TK_DIVERSION(name),

tk_diversion tk_escape_detours[] = {
    EACH_ESCAPE(LIST) TK_DIVERSION(pthread_kill), TK_DIVERSION(kill), TK_DIVERSION(sigqueue), {0}};
