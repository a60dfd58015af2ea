/* Mutexes, read-write locks and spin locks. The real lock is tried, so each kind keeps its own rules. */
#include "sched/detour.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static tk_held *held_by(tk_thread *thread, const volatile void *lock) {
    for (size_t i = thread->held_count; i--;)
        if (thread->held[i].lock == lock) return &thread->held[i];
    return NULL;
}

/* A living holder comes first, since a restarted node may have set up a lock again where its old one was. */
tk_thread *tk_holder_of(const volatile void *lock) {
    for (size_t i = 0; i < tk_sched.live_count; i++)
        if (held_by(tk_sched.live[i], lock)) return tk_sched.live[i];
    for (size_t i = tk_sched.thread_count; i--;)
        if (held_by(&tk_sched.threads[i], lock)) return &tk_sched.threads[i];
    return NULL;
}

void tk_lock_taken(const volatile void *lock, bool is_shared) {
    tk_thread *me = tk_sched.running;
    if (me->held_count < TK_MOST_HELD) me->held[me->held_count++] = (tk_held){lock, me->site, is_shared};
}

void tk_lock_released(const volatile void *lock) {
    tk_thread *holder = held_by(tk_sched.running, lock) ? tk_sched.running : tk_holder_of(lock);
    tk_held *held = holder ? held_by(holder, lock) : NULL;
    if (held) *held = holder->held[--holder->held_count];
    tk_wake_all(lock);
}

typedef enum { MUTEX, READER, WRITER, SPIN } lock_kind;

/* The real lock never sees a writer wait. */
static bool lets_writer_go_first(lock_kind kind, volatile void *lock) {
    if (kind != READER ||
        ((pthread_rwlock_t *)lock)->__data.__flags != PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP)
        return false;
    for (size_t i = 0; i < tk_sched.live_count; i++)
        if (tk_sched.live[i]->wants_to_write == lock) return true;
    return false;
}

static int attempt(lock_kind kind, volatile void *lock) {
    if (lets_writer_go_first(kind, lock)) return EBUSY;
    int error = kind == MUTEX    ? pthread_mutex_trylock((pthread_mutex_t *)lock)
                : kind == READER ? pthread_rwlock_tryrdlock((pthread_rwlock_t *)lock)
                : kind == WRITER ? pthread_rwlock_trywrlock((pthread_rwlock_t *)lock)
                                 : pthread_spin_trylock(lock);
    if (error == EOWNERDEAD) tk_lock_released(lock);
    if (error && error != EOWNERDEAD) return error;
    tk_lock_taken(lock, kind == READER);
    TK_TELL_SYNC(lock, "locks " TK_OBJECT "%s", kind == READER ? " for reading" : "");
    return error;
}

static int try_once(lock_kind kind, volatile void *lock) {
    tk_point(TK_POINT_SYNC, lock);
    int error = attempt(kind, lock);
    if (error == EBUSY) TK_TELL_SYNC(lock, "finds " TK_OBJECT " taken");
    return error;
}

static bool refuses_its_holder(lock_kind kind, volatile void *lock) {
    const tk_held *held = held_by(tk_sched.running, lock);
    if (!held || kind == SPIN) return false;
    return kind == MUTEX ? pthread_mutex_timedlock((pthread_mutex_t *)lock, &(struct timespec){0}) == EDEADLK
                         : !held->is_shared;
}

static int acquire(lock_kind kind, volatile void *lock, tk_time deadline) {
    tk_point(TK_POINT_SYNC, lock);
    for (bool is_first = true;; is_first = false) {
        int error = attempt(kind, lock);
        if (error != EBUSY) return error;
        if (refuses_its_holder(kind, lock)) return EDEADLK;
        if (deadline == TK_BAD_DEADLINE) return EINVAL;
        if (is_first) TK_TELL_SYNC(lock, "waits for " TK_OBJECT);
        tk_sched.running->wants_to_write = kind == WRITER ? lock : NULL;
        bool is_in_time =
            tk_await((tk_wait){lock, deadline, .is_for_lock = !lets_writer_go_first(kind, lock)});
        tk_sched.running->wants_to_write = NULL;
        if (is_in_time) continue;
        if (kind == WRITER) tk_wake_all(lock);
        return ETIMEDOUT;
    }
}

static int release(lock_kind kind, volatile void *lock, bool may_switch) {
    if (may_switch) tk_point(TK_POINT_MINOR, lock);
    int error = kind == MUTEX  ? pthread_mutex_unlock((pthread_mutex_t *)lock)
                : kind == SPIN ? pthread_spin_unlock(lock)
                               : pthread_rwlock_unlock((pthread_rwlock_t *)lock);
    if (error) return error;
    tk_lock_released(lock);
    TK_TELL_SYNC(lock, "unlocks " TK_OBJECT);
    if (may_switch) tk_point(TK_POINT_SYNC, lock);
    return 0;
}

int tk_mutex_lock(pthread_mutex_t *mutex, tk_time deadline) { return acquire(MUTEX, mutex, deadline); }
int tk_mutex_try(pthread_mutex_t *mutex) { return try_once(MUTEX, mutex); }
int tk_mutex_unlock(pthread_mutex_t *mutex, bool may_switch) { return release(MUTEX, mutex, may_switch); }

#define EACH_FUNCTION(PLAIN, TIMED, CLOCKED)                                              \
    PLAIN(pthread_mutex_lock, 23, pthread_mutex_t, acquire(MUTEX, lock, TK_FOREVER))      \
    PLAIN(pthread_mutex_trylock, 26, pthread_mutex_t, try_once(MUTEX, lock))              \
    PLAIN(pthread_mutex_unlock, 25, pthread_mutex_t, release(MUTEX, lock, true))          \
    PLAIN(pthread_rwlock_rdlock, 26, pthread_rwlock_t, acquire(READER, lock, TK_FOREVER)) \
    PLAIN(pthread_rwlock_wrlock, 26, pthread_rwlock_t, acquire(WRITER, lock, TK_FOREVER)) \
    PLAIN(pthread_rwlock_tryrdlock, 29, pthread_rwlock_t, try_once(READER, lock))         \
    PLAIN(pthread_rwlock_trywrlock, 29, pthread_rwlock_t, try_once(WRITER, lock))         \
    PLAIN(pthread_rwlock_unlock, 26, pthread_rwlock_t, release(WRITER, lock, true))       \
    PLAIN(pthread_spin_lock, 22, pthread_spinlock_t, acquire(SPIN, lock, TK_FOREVER))     \
    PLAIN(pthread_spin_trylock, 25, pthread_spinlock_t, try_once(SPIN, lock))             \
    PLAIN(pthread_spin_unlock, 24, pthread_spinlock_t, release(SPIN, lock, true))         \
    TIMED(pthread_mutex_timedlock, 28, pthread_mutex_t, MUTEX)                            \
    TIMED(pthread_rwlock_timedrdlock, 31, pthread_rwlock_t, READER)                       \
    TIMED(pthread_rwlock_timedwrlock, 31, pthread_rwlock_t, WRITER)                       \
    CLOCKED(pthread_mutex_clocklock, 28, pthread_mutex_t, MUTEX)                          \
    CLOCKED(pthread_rwlock_clockrdlock, 31, pthread_rwlock_t, READER)                     \
    CLOCKED(pthread_rwlock_clockwrlock, 31, pthread_rwlock_t, WRITER)

// NOLINTBEGIN(bugprone-macro-parentheses): Lock is a type
#define PLAIN(name, length, Lock, action) \
    TK_DETOUR(int, name, length, (Lock * lock), (lock)) { return action; }
#define TIMED(name, length, Lock, kind)                                                        \
    TK_DETOUR(int, name, length, (Lock * lock, const struct timespec *until), (lock, until)) { \
        return acquire(kind, lock, tk_deadline_at(CLOCK_REALTIME, until));                     \
    }
#define CLOCKED(name, length, Lock, kind)                                                      \
    TK_DETOUR(int, name, length, (Lock * lock, clockid_t clock, const struct timespec *until), \
              (lock, clock, until)) {                                                          \
        return acquire(kind, lock, tk_deadline_at(clock, until));                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

EACH_FUNCTION(PLAIN, TIMED, CLOCKED)

/* printf takes a stream's lock where no detour sees it, so its holder must go on. */
TK_VOID_DETOUR(flockfile, 14, (FILE * stream), (stream)) {
    tk_point(TK_POINT_SYNC, stream);
    tk_sched.running->unswitchable++;
    flockfile(stream);
}

TK_DETOUR(int, ftrylockfile, 17, (FILE * stream), (stream)) {
    int error = ftrylockfile(stream);
    tk_sched.running->unswitchable += !error;
    return error;
}

TK_VOID_DETOUR(funlockfile, 16, (FILE * stream), (stream)) {
    funlockfile(stream);
    tk_sched.running->unswitchable -= tk_sched.running->unswitchable > 0;
}

#define LIST(name, ...) TK_DIVERSION(name),

tk_diversion tk_lock_detours[] = {
    EACH_FUNCTION(LIST, LIST, LIST) TK_DIVERSION(flockfile),
    TK_DIVERSION(ftrylockfile),
    TK_DIVERSION(funlockfile),
    {0},
};
