/* Condition variables, semaphores, barriers, once and futexes. */
#include "disk/disk.h"
#include "sched/detour.h"

#include <errno.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int tk_condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, tk_time deadline) {
    if (deadline == TK_BAD_DEADLINE) return EINVAL;
    tk_point(TK_POINT_SYNC, condition);
    tk_cancellation_point();
    int error = tk_mutex_unlock(mutex, false);
    if (error) return error;
    bool is_in_time = true;
    if (!tk_inside_runtime && tk_fault_draw(TK_CHAOS_WAKEUPS, 1)) {
        TK_TELL(TK_MOMENT_FAULT, 0, condition, "wakes on " TK_OBJECT " without a signal");
    } else {
        TK_TELL_SYNC(condition, "waits on " TK_OBJECT);
        is_in_time = tk_await((tk_wait){condition, deadline, .is_cancellable = true});
        if (!is_in_time) TK_TELL_SYNC(condition, "times out on " TK_OBJECT);
    }
    error = tk_mutex_lock(mutex, TK_FOREVER);
    /* A thread that is cancelled must not use up a signal. */
    if (tk_sched.running->is_cancelled && is_in_time) tk_wake_one(condition);
    tk_cancellation_point();
    return error ? error : is_in_time ? 0 : ETIMEDOUT;
}

int tk_condition_signal(pthread_cond_t *condition, bool reaches_all) {
    tk_point(TK_POINT_SYNC, condition);
    bool is_heard = reaches_all ? tk_wake_all(condition) > 0 : tk_wake_one(condition);
    TK_TELL_SYNC(condition, "%s " TK_OBJECT "%s", reaches_all ? "broadcasts" : "signals",
                 is_heard ? "" : ", on which nobody waits");
    tk_point(TK_POINT_MINOR, condition);
    return 0;
}

TK_DETOUR(int, pthread_cond_wait, 22, (pthread_cond_t * condition, pthread_mutex_t *mutex),
          (condition, mutex)) {
    return tk_condition_wait(condition, mutex, TK_FOREVER);
}

/* Nothing but glibc's own bit tells the clock of a variable that was set up before the run. */
TK_DETOUR(int, pthread_cond_timedwait, 27,
          (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *until),
          (condition, mutex, until)) {
    clockid_t clock = condition->__data.__wrefs & 2 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
    return tk_condition_wait(condition, mutex, tk_deadline_at(clock, until));
}

TK_DETOUR(int, pthread_cond_clockwait, 27,
          (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock, const struct timespec *until),
          (condition, mutex, clock, until)) {
    return tk_condition_wait(condition, mutex, tk_deadline_at(clock, until));
}

TK_DETOUR(int, pthread_cond_signal, 24, (pthread_cond_t * condition), (condition)) {
    return tk_condition_signal(condition, false);
}

TK_DETOUR(int, pthread_cond_broadcast, 27, (pthread_cond_t * condition), (condition)) {
    return tk_condition_signal(condition, true);
}

static int take_semaphore(sem_t *semaphore, tk_time deadline) {
    int before = errno;
    tk_point(TK_POINT_SYNC, semaphore);
    for (bool is_first = true; tk_cancellation_point(), sem_trywait(semaphore) != 0; is_first = false) {
        if (deadline == TK_BAD_DEADLINE) return tk_fail_with_errno(EINVAL);
        if (is_first) TK_TELL_SYNC(semaphore, "waits for " TK_OBJECT);
        if (!tk_await((tk_wait){semaphore, deadline, .is_cancellable = true}))
            return tk_fail_with_errno(ETIMEDOUT);
    }
    TK_TELL_SYNC(semaphore, "takes " TK_OBJECT);
    tk_point(TK_POINT_MINOR, semaphore);
    errno = before;
    return 0;
}

TK_DETOUR(int, sem_wait, 13, (sem_t * semaphore), (semaphore)) {
    return take_semaphore(semaphore, TK_FOREVER);
}

TK_DETOUR(int, sem_timedwait, 18, (sem_t * semaphore, const struct timespec *until), (semaphore, until)) {
    return take_semaphore(semaphore, tk_deadline_at(CLOCK_REALTIME, until));
}

TK_DETOUR(int, sem_clockwait, 18, (sem_t * semaphore, clockid_t clock, const struct timespec *until),
          (semaphore, clock, until)) {
    return take_semaphore(semaphore, tk_deadline_at(clock, until));
}

TK_DETOUR(int, sem_trywait, 16, (sem_t * semaphore), (semaphore)) {
    tk_point(TK_POINT_SYNC, semaphore);
    return sem_trywait(semaphore);
}

TK_DETOUR(int, sem_getvalue, 17, (sem_t * semaphore, int *value), (semaphore, value)) {
    tk_point(TK_POINT_SYNC, semaphore);
    return sem_getvalue(semaphore, value);
}

TK_DETOUR(int, sem_post, 13, (sem_t * semaphore), (semaphore)) {
    tk_point(TK_POINT_MINOR, semaphore);
    if (sem_post(semaphore) != 0) return -1;
    tk_wake_all(semaphore);
    TK_TELL_SYNC(semaphore, "posts " TK_OBJECT);
    tk_point(TK_POINT_SYNC, semaphore);
    return 0;
}

TK_DETOUR(int, pthread_barrier_wait, 25, (pthread_barrier_t * barrier), (barrier)) {
    struct {
        unsigned in, current_round, count;
    } inside; /* how glibc's begins */
    memcpy(&inside, barrier, sizeof inside);
    tk_point(TK_POINT_SYNC, barrier);
    TK_TELL_SYNC(barrier, "reaches " TK_OBJECT);
    if (tk_waiter_count(barrier) + 1 < inside.count) {
        tk_await((tk_wait){barrier, .deadline = TK_FOREVER});
        return 0;
    }
    tk_wake_all(barrier);
    tk_point(TK_POINT_SYNC, barrier);
    return PTHREAD_BARRIER_SERIAL_THREAD;
}

static void leave_once(void *once) {
    TK_SCHEDULER_SCOPE(NULL);
    tk_lock_released(once);
}

/* The routine runs as if under a lock. */
void tk_once(pthread_once_t *once, void (*routine)(void)) {
    enum { DONE = 2 }; /* glibc's */
    if (*once & DONE) return;
    tk_point(TK_POINT_SYNC, once);
    while (tk_holder_of(once)) tk_await((tk_wait){once, TK_FOREVER, .is_for_lock = true});
    if (*once & DONE) return;
    tk_lock_taken(once, false);
    TK_CONTROLLED_SCOPE;
    pthread_cleanup_push(leave_once, once);
    routine();
    *once = DONE;
    pthread_cleanup_pop(1);
}

TK_DETOUR(int, pthread_once, 17, (pthread_once_t * once, void (*routine)(void)), (once, routine)) {
    tk_once(once, routine);
    return 0;
}

static long futex(const uint32_t *word, int operation, uint32_t value, const struct timespec *timeout,
                  uint32_t bits) {
    int command = operation & FUTEX_CMD_MASK;
    tk_point(TK_POINT_SYNC, word);
    if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
        long woken = 0;
        /* A waiter must bear being woken in vain, so all stand in for those whose bits match. */
        if (command == FUTEX_WAKE_BITSET && bits != FUTEX_BITSET_MATCH_ANY) woken = (long)tk_wake_all(word);
        if (woken > value) woken = value;
        while (woken < value && tk_wake_one(word)) woken++;
        TK_TELL_SYNC(word, "wakes %ld on " TK_OBJECT, woken);
        return woken;
    }
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
        tk_run_escape("a futex operation other than wait and wake");
    tk_time deadline =
        command == FUTEX_WAIT
            ? tk_deadline_within(timeout)
            : tk_deadline_at(operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, timeout);
    if (deadline == TK_BAD_DEADLINE) return tk_fail_with_errno(EINVAL);
    if (*word != value) return tk_fail_with_errno(EAGAIN);
    TK_TELL_SYNC(word, "waits on " TK_OBJECT);
    return tk_fail_with_errno(tk_await((tk_wait){word, .deadline = deadline}) ? 0 : ETIMEDOUT);
}

/* On Linux, six words after the first are passed alike whether or not the function is variadic. */
TK_DETOUR(long, syscall, 12, (long number, long a, long b, long c, long d, long e, long f),
          (number, a, b, c, d, e, f)) {
    if (number == SYS_futex)
        return futex((const uint32_t *)a, (int)b, (uint32_t)c, (const struct timespec *)d, (uint32_t)f);
    tk_drives_system_call(number, a);
    if (number != SYS_getrandom) return syscall(number, a, b, c, d, e, f);
    tk_entropy_fill((void *)a, (size_t)b);
    return b;
}

tk_diversion tk_wait_detours[] = {
    TK_DIVERSION(pthread_cond_wait),
    TK_DIVERSION(pthread_cond_timedwait),
    TK_DIVERSION(pthread_cond_clockwait),
    TK_DIVERSION(pthread_cond_signal),
    TK_DIVERSION(pthread_cond_broadcast),
    TK_DIVERSION(sem_wait),
    TK_DIVERSION(sem_timedwait),
    TK_DIVERSION(sem_clockwait),
    TK_DIVERSION(sem_trywait),
    TK_DIVERSION(sem_getvalue),
    TK_DIVERSION(sem_post),
    TK_DIVERSION(pthread_barrier_wait),
    TK_DIVERSION(pthread_once),
    TK_DIVERSION(syscall),
    {0},
};
