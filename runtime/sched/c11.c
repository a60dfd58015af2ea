/* C11's threads. In glibc their types are those of POSIX, but their calls do not pass through its functions.
 */
#include "sched/detour.h"

#include <errno.h>
#include <threads.h>

static int status_of(int error) {
    return !error               ? thrd_success
           : error == EBUSY     ? thrd_busy
           : error == ETIMEDOUT ? thrd_timedout
           : error == ENOMEM    ? thrd_nomem
                                : thrd_error;
}

typedef struct {
    thrd_start_t routine;
    void *argument;
} launch;

static void *start(void *given) {
    launch own = *(launch *)given;
    tk_own_free(given);
    return (void *)(intptr_t)own.routine(own.argument);
}

TK_DETOUR(int, thrd_create, 16, (thrd_t * thread, thrd_start_t routine, void *argument),
          (thread, routine, argument)) {
    launch *given = tk_own_alloc(sizeof *given, 0);
    *given = (launch){routine, argument};
    return status_of(tk_thread_create((tk_thread_request){thread, NULL, start, .argument = given}));
}

TK_DETOUR(int, thrd_join, 14, (thrd_t thread, int *result), (thread, result)) {
    void *given = NULL;
    int error = tk_thread_join(thread, &given, TK_FOREVER);
    if (result) *result = (int)(intptr_t)given;
    return status_of(error);
}

TK_VOID_DETOUR(thrd_yield, 15, (void), ()) { tk_yield(); }

TK_VOID_DETOUR(call_once, 14, (pthread_once_t * once, void (*routine)(void)), (once, routine)) {
    tk_once(once, routine);
}

TK_DETOUR(int, mtx_lock, 13, (pthread_mutex_t * mutex), (mutex)) {
    return status_of(tk_mutex_lock(mutex, TK_FOREVER));
}

TK_DETOUR(int, mtx_timedlock, 18, (pthread_mutex_t * mutex, const struct timespec *until), (mutex, until)) {
    return status_of(tk_mutex_lock(mutex, tk_deadline_at(CLOCK_REALTIME, until)));
}

TK_DETOUR(int, mtx_trylock, 16, (pthread_mutex_t * mutex), (mutex)) { return status_of(tk_mutex_try(mutex)); }

TK_DETOUR(int, mtx_unlock, 15, (pthread_mutex_t * mutex), (mutex)) {
    return status_of(tk_mutex_unlock(mutex, true));
}

TK_DETOUR(int, cnd_wait, 13, (pthread_cond_t * condition, pthread_mutex_t *mutex), (condition, mutex)) {
    return status_of(tk_condition_wait(condition, mutex, TK_FOREVER));
}

TK_DETOUR(int, cnd_timedwait, 18,
          (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *until),
          (condition, mutex, until)) {
    return status_of(tk_condition_wait(condition, mutex, tk_deadline_at(CLOCK_REALTIME, until)));
}

TK_DETOUR(int, cnd_signal, 15, (pthread_cond_t * condition), (condition)) {
    return status_of(tk_condition_signal(condition, false));
}

TK_DETOUR(int, cnd_broadcast, 18, (pthread_cond_t * condition), (condition)) {
    return status_of(tk_condition_signal(condition, true));
}

tk_diversion tk_c11_detours[] = {
    TK_DIVERSION(thrd_create),
    TK_DIVERSION(thrd_join),
    TK_DIVERSION(thrd_yield),
    TK_DIVERSION(call_once),
    TK_DIVERSION(mtx_lock),
    TK_DIVERSION(mtx_timedlock),
    TK_DIVERSION(mtx_trylock),
    TK_DIVERSION(mtx_unlock),
    TK_DIVERSION(cnd_wait),
    TK_DIVERSION(cnd_timedwait),
    TK_DIVERSION(cnd_signal),
    TK_DIVERSION(cnd_broadcast),
    {0},
};
