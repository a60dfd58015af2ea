/* Hands the processor from one real thread to the next. */
#include "sched/sched.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static tk_thread *leaving;

void tk_baton_pass(tk_thread *to) {
    int error = errno;
    if (tk_sched.running->state == TK_THREAD_ENDED) leaving = tk_sched.running;
    tk_sched.running = to;
    atomic_store_explicit(&to->baton, 1, memory_order_release);
    syscall(SYS_futex, &to->baton, FUTEX_WAKE_PRIVATE, 1);
    errno = error;
}

/* What the C library does for a thread that ends changes the heap, so nothing may run beside it. An emulator
 * may have no robust mutexes. */
static void await_departure(tk_thread *thread) {
    struct timespec soon;
    do soon = tk_time_to_timespec(tk_monotonic_now() + TK_MILLISECONDS(1));
    while (pthread_mutex_clocklock(&thread->alive, CLOCK_MONOTONIC, &soon) == ETIMEDOUT &&
           tgkill(getpid(), thread->id, 0) == 0);
    /* The kernel follows only so many entries of a thread's list of robust mutexes. */
    pthread_mutex_unlock(&thread->alive);
}

void tk_baton_await(tk_thread *me) {
    int error = errno;
    while (!atomic_exchange_explicit(&me->baton, 0, memory_order_acquire))
        syscall(SYS_futex, &me->baton, FUTEX_WAIT_PRIVATE, 0, NULL);
    if (leaving) await_departure(leaving);
    leaving = NULL;
    tk_sched.record->state.thread = me->id;
    tk_sched.record->state.lane = me->lane;
    errno = error;
}
