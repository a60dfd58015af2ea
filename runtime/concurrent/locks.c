/* Diverts lock operations through the turns. */
#include "concurrent/turns.h"
#include "interpose/divert.h"

#include <sched.h>
#include <threads.h>

/* Each succeeds with 0. */
#define EACH_LOCK_FUNCTION(DO)                                         \
    DO(pthread_mutex_lock, 23, pthread_mutex_t, WAIT, EXCLUSIVE)       \
    DO(pthread_mutex_trylock, 26, pthread_mutex_t, TRY, EXCLUSIVE)     \
    DO(pthread_mutex_unlock, 25, pthread_mutex_t, UNLOCK, EXCLUSIVE)   \
    DO(pthread_rwlock_rdlock, 26, pthread_rwlock_t, WAIT, SHARED)      \
    DO(pthread_rwlock_tryrdlock, 29, pthread_rwlock_t, TRY, SHARED)    \
    DO(pthread_rwlock_wrlock, 26, pthread_rwlock_t, WAIT, EXCLUSIVE)   \
    DO(pthread_rwlock_trywrlock, 29, pthread_rwlock_t, TRY, EXCLUSIVE) \
    DO(pthread_rwlock_unlock, 26, pthread_rwlock_t, UNLOCK, EXCLUSIVE) \
    DO(pthread_spin_lock, 22, pthread_spinlock_t, WAIT, EXCLUSIVE)     \
    DO(pthread_spin_trylock, 25, pthread_spinlock_t, TRY, EXCLUSIVE)   \
    DO(pthread_spin_unlock, 24, pthread_spinlock_t, UNLOCK, EXCLUSIVE) \
    DO(mtx_lock, 13, mtx_t, WAIT, EXCLUSIVE)                           \
    DO(mtx_trylock, 16, mtx_t, TRY, EXCLUSIVE)                         \
    DO(mtx_unlock, 15, mtx_t, UNLOCK, EXCLUSIVE)

typedef enum { WAIT, TRY, UNLOCK } lock_action;

#define DEFINE_DETOUR(name, length, Lock, action, mode)                                           \
    TK_DIVERTED(name, length);                                                                    \
    static int detour_##name(Lock *lock) {                                                        \
        if (action != UNLOCK) tk_turns_before_lock(action == WAIT ? lock : NULL, TK_LOCK_##mode); \
        int error = ((int (*)(Lock *))real_##name)(lock);                                         \
        if (action != UNLOCK) tk_turns_after_lock(error ? NULL : lock, TK_LOCK_##mode);           \
        if (!error && action == UNLOCK) tk_turns_unlocked(lock);                                  \
        return error;                                                                             \
    }

EACH_LOCK_FUNCTION(DEFINE_DETOUR)

TK_DIVERTED(sched_yield, 16);

static int detour_sched_yield(void) {
    tk_turns_yield();
    return ((int (*)(void))real_sched_yield)();
}

#define LIST_DETOUR(name, ...) TK_DIVERSION(name),

void tk_locks_divert(bool diverted) {
    static tk_diversion diversions[] = {EACH_LOCK_FUNCTION(LIST_DETOUR) TK_DIVERSION(sched_yield), {0}};
    tk_divert(diversions, diverted);
}
