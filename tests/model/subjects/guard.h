/* What the subjects share: their habit, and a lock of the kind that $LOCK names. */
#ifndef GUARD_H
#define GUARD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

static inline bool is_set(const char *variable, const char *value) {
    const char *setting = getenv(variable);
    return setting && strcmp(setting, value) == 0;
}

static inline bool habit(const char *name) { return is_set("HABIT", name); }

typedef struct {
    enum { MUTEX, RWLOCK, SPIN, C11, CONDITION } kind;
    pthread_mutex_t mutex;
    pthread_rwlock_t rwlock;
    pthread_spinlock_t spin;
    mtx_t c11;
    pthread_cond_t freed;
    bool taken;
} guard;

static inline void guard_init(guard *made) {
    if (is_set("THREADS", "real")) alarm(0); /* which no simulation allows */
    static const char *const kinds[] = {"mutex", "rwlock", "spin", "c11", "condition"};
    *made = (guard){.mutex = PTHREAD_MUTEX_INITIALIZER,
                    .rwlock = PTHREAD_RWLOCK_INITIALIZER,
                    .freed = PTHREAD_COND_INITIALIZER};
    for (unsigned kind = MUTEX; kind <= CONDITION; kind++)
        if (is_set("LOCK", kinds[kind])) made->kind = kind;
    pthread_spin_init(&made->spin, PTHREAD_PROCESS_PRIVATE);
    (void)mtx_init(&made->c11, mtx_plain);
}

static inline void enter(guard *lock) {
    if (lock->kind == RWLOCK) pthread_rwlock_wrlock(&lock->rwlock);
    if (lock->kind == SPIN) pthread_spin_lock(&lock->spin);
    if (lock->kind == C11) (void)mtx_lock(&lock->c11);
    if (lock->kind == MUTEX || lock->kind == CONDITION) pthread_mutex_lock(&lock->mutex);
    if (lock->kind != CONDITION) return;
    while (lock->taken) pthread_cond_wait(&lock->freed, &lock->mutex);
    lock->taken = true;
    pthread_mutex_unlock(&lock->mutex);
}

static inline void enter_to_read(guard *lock) {
    if (lock->kind == RWLOCK)
        pthread_rwlock_rdlock(&lock->rwlock);
    else
        enter(lock);
}

static inline int leave(guard *lock, int result) {
    if (lock->kind == CONDITION) {
        pthread_mutex_lock(&lock->mutex);
        lock->taken = false;
        pthread_cond_signal(&lock->freed);
    }
    if (lock->kind == RWLOCK) pthread_rwlock_unlock(&lock->rwlock);
    if (lock->kind == SPIN) pthread_spin_unlock(&lock->spin);
    if (lock->kind == C11) (void)mtx_unlock(&lock->c11);
    if (lock->kind == MUTEX || lock->kind == CONDITION) pthread_mutex_unlock(&lock->mutex);
    return result;
}

/* With this habit, the lock is let go for an instant. */
static inline void gap(guard *lock, const char *name) {
    if (!habit(name)) return;
    leave(lock, 0);
    enter(lock);
}

#endif
