/* Each primitive of the scheduler, used rightly and, with $BROKEN, wrongly. This is not instrumented, so only
 * the primitive itself can switch threads. */
#define _GNU_SOURCE
#include "cases.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static volatile int value;

static void twice(void *(*routine)(void *)) {
    pthread_t one, other;
    assert(pthread_create(&one, NULL, routine, NULL) == 0 &&
           pthread_create(&other, NULL, routine, &one) == 0);
    assert(pthread_join(one, NULL) == 0 && pthread_join(other, NULL) == 0);
}

static struct timespec in_an_hour(clockid_t clock) {
    struct timespec moment;
    clock_gettime(clock, &moment);
    moment.tv_sec += 3600;
    return moment;
}

static void *set_value(void *given) {
    value = 1;
    return given;
}

PROGRAM(primitive, join, 0) {
    pthread_t thread;
    void *result = NULL;
    pthread_create(&thread, NULL, set_value, &mutex);
    if (BROKEN) assert(value == 0);
    assert(pthread_join(thread, &result) == 0 && result == &mutex && value == 1);
}

/* The broken form lets go between its read and its write. */
#define COUNTER(name, set_up, lock, unlock)       \
    static void *count_by_##name(void *unused) {  \
        lock;                                     \
        int seen = value;                         \
        if (BROKEN) (void)(unlock), (void)(lock); \
        sched_yield();                            \
        value = seen + 1;                         \
        unlock;                                   \
        return unused;                            \
    }                                             \
    PROGRAM(primitive, name, 0) {                 \
        set_up;                                   \
        twice(count_by_##name);                   \
        assert(value == 2);                       \
    }

static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spin;
static sem_t semaphore;
static mtx_t c11_mutex;

static void insist(void) {
    while (pthread_mutex_trylock(&mutex) == EBUSY) continue;
}

COUNTER(mutex, (void)0, pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex))
COUNTER(trylock, (void)0, insist(), pthread_mutex_unlock(&mutex))
COUNTER(write_lock, (void)0, pthread_rwlock_wrlock(&rwlock), pthread_rwlock_unlock(&rwlock))
COUNTER(spin_lock, pthread_spin_init(&spin, 0), pthread_spin_lock(&spin), pthread_spin_unlock(&spin))
COUNTER(semaphore, sem_init(&semaphore, 0, 1), sem_wait(&semaphore), sem_post(&semaphore))
COUNTER(c11_mutex, (void)mtx_init(&c11_mutex, mtx_plain), (void)mtx_lock(&c11_mutex),
        (void)mtx_unlock(&c11_mutex))

static pthread_barrier_t barrier;

static void *meet_while_reading(void *unused) {
    (BROKEN ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&rwlock);
    pthread_barrier_wait(&barrier);
    pthread_rwlock_unlock(&rwlock);
    return unused;
}

PROGRAM(primitive, read_lock, 0) {
    pthread_barrier_init(&barrier, NULL, 2);
    twice(meet_while_reading);
}

static void *go_in_step(void *unused) {
    static int leaders;
    for (int round = 1; round <= 3; round++) {
        value++;
        int role = pthread_barrier_wait(&barrier);
        leaders += role == PTHREAD_BARRIER_SERIAL_THREAD;
        assert(value == 2 * round);
        if (!BROKEN) pthread_barrier_wait(&barrier);
        assert(BROKEN || leaders == round);
    }
    return unused;
}

PROGRAM(primitive, barrier, 0) {
    pthread_barrier_init(&barrier, NULL, 2);
    twice(go_in_step);
}

PROGRAM(primitive, kinds_of_mutex, 0) {
    pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                    checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP, *again = BROKEN ? &mutex : &recursive;
    assert(pthread_mutex_lock(again) == 0);
    assert(pthread_mutex_lock(again) == 0);
    assert(pthread_mutex_unlock(&checked) == EPERM && pthread_mutex_lock(&checked) == 0);
    assert(pthread_mutex_lock(&checked) == EDEADLK);
}

static void *signal_or_wait(void *signals) {
    pthread_mutex_lock(&mutex);
    if (signals) {
        value = 1;
        pthread_cond_signal(&changed);
    } else if (BROKEN) {
        pthread_cond_wait(&changed, &mutex);
    }
    while (!value) pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
    return NULL;
}

PROGRAM(primitive, condition, TK_CHAOS_WAKEUPS) { twice(signal_or_wait); }

static void *wait_for_value(void *unused) {
    pthread_mutex_lock(&mutex);
    while (!value) pthread_cond_wait(&changed, &mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void *wait_twice(void *unused) { return twice(wait_for_value), unused; }

PROGRAM(primitive, broadcast, 0) {
    pthread_t waiters;
    pthread_create(&waiters, NULL, wait_twice, NULL);
    sleep(1);
    pthread_mutex_lock(&mutex);
    value = 1;
    (BROKEN ? pthread_cond_signal : pthread_cond_broadcast)(&changed);
    pthread_mutex_unlock(&mutex);
    pthread_join(waiters, NULL);
}

static void *signal_later(void *unused) {
    sleep(BROKEN ? 3601 : 3599);
    return signal_or_wait(&unused);
}

PROGRAM(primitive, timed_wait, 0) {
    pthread_t thread;
    struct timespec until = in_an_hour(CLOCK_REALTIME);
    pthread_create(&thread, NULL, signal_later, NULL);
    pthread_mutex_lock(&mutex);
    while (!value) assert(pthread_cond_timedwait(&changed, &mutex, &until) == 0);
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, NULL);
}

static void *time_out_on_each(void *unused) {
    pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t monotonic;
    pthread_cond_t steady;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&steady, &monotonic);
    pthread_mutex_lock(&own);
    time_t start = time(NULL);
    struct timespec until = in_an_hour(CLOCK_MONOTONIC);
    assert(pthread_cond_timedwait(&steady, &own, &until) == ETIMEDOUT);
    until = in_an_hour(CLOCK_REALTIME);
    assert(pthread_mutex_timedlock(&mutex, &until) == ETIMEDOUT);
    until = in_an_hour(CLOCK_REALTIME);
    assert(pthread_rwlock_timedrdlock(&rwlock, &until) == ETIMEDOUT);
    until = in_an_hour(CLOCK_REALTIME);
    assert(sem_timedwait(&semaphore, &until) == -1 && errno == ETIMEDOUT);
    assert(time(NULL) - start == 4 * 3600L);
    return unused;
}

PROGRAM(primitive, timeouts, 0) {
    sem_init(&semaphore, 0, BROKEN);
    pthread_mutex_lock(&mutex);
    pthread_rwlock_wrlock(&rwlock);
    twice(time_out_on_each);
}

static void set_up_slowly(void) {
    sched_yield();
    value++;
}

static void *set_up_once(void *unused) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!BROKEN)
        pthread_once(&once, set_up_slowly);
    else if (!value)
        set_up_slowly();
    assert(value == 1);
    return unused;
}

PROGRAM(primitive, once, 0) { twice(set_up_once); }

static cnd_t c11_changed;

static int c11_announce(void *unused) {
    static once_flag once = ONCE_FLAG_INIT;
    (void)unused;
    (void)mtx_lock(&c11_mutex);
    call_once(&once, set_up_slowly);
    call_once(&once, set_up_slowly);
    (void)cnd_broadcast(&c11_changed);
    (void)mtx_unlock(&c11_mutex);
    return 7;
}

PROGRAM(primitive, c11_threads, 0) {
    thrd_t thread;
    int result = 0;
    assert(mtx_init(&c11_mutex, mtx_timed) == thrd_success && cnd_init(&c11_changed) == thrd_success);
    assert(thrd_create(&thread, c11_announce, NULL) == thrd_success && mtx_lock(&c11_mutex) == thrd_success);
    for (bool must_wait = BROKEN; must_wait || !value; must_wait = false)
        (void)cnd_wait(&c11_changed, &c11_mutex);
    struct timespec until = in_an_hour(CLOCK_REALTIME);
    int status = thrd_success;
    while (status == thrd_success) status = cnd_timedwait(&c11_changed, &c11_mutex, &until);
    assert(status == thrd_timedout);
    assert(thrd_join(thread, &result) == thrd_success && result == 7 && value == 1);
}

PROGRAM(primitive, clocks, 0) {
    struct timespec hour = {.tv_sec = 3600}, until = in_an_hour(CLOCK_MONOTONIC), end;
    struct timeval now;
    assert(TK_SECONDS(time(NULL)) == TK_EPOCH);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
    nanosleep(&hour, NULL);
    (void)thrd_sleep(&hour, NULL);
    poll(NULL, 0, 3600 * 1000);
    usleep(3600U * 1000 * 1000);
    if (!BROKEN) sleep(3600);
    gettimeofday(&now, NULL);
    assert(timespec_get(&end, TIME_UTC) && end.tv_sec == now.tv_sec);
    assert(TK_SECONDS(now.tv_sec) == TK_EPOCH + TK_HOURS(6));
}

static _Thread_local int own;

static void *keep_own(void *is_second) {
    static int shared;
    int *mine = BROKEN ? &shared : &own, number = is_second ? EDOM : ERANGE;
    errno = *mine = number;
    sched_yield();
    assert(errno == number && *mine == number);
    return NULL;
}

PROGRAM(primitive, thread_locals, 0) { twice(keep_own); }

static void unlock(void *lock) {
    if (!BROKEN) pthread_mutex_unlock(lock);
}

static void *wait_for_ever(void *unused) {
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push(unlock, &mutex);
    while (!value) pthread_cond_wait(&changed, &mutex);
    pthread_cleanup_pop(1);
    return unused;
}

PROGRAM(primitive, cancel, 0) {
    pthread_t thread;
    void *result = NULL;
    pthread_create(&thread, NULL, wait_for_ever, NULL);
    pthread_cancel(thread);
    assert(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    pthread_mutex_lock(&mutex);
}

static int ends[2];

static void *write_or_read(void *writes) {
    char byte = 'x';
    if (!writes) assert(read(ends[0], &byte, 1) == 1 && value);
    if (writes && !BROKEN) value = 1;
    if (writes) assert(write(ends[1], &byte, 1) == 1);
    value = 1;
    return NULL;
}

PROGRAM(primitive, pipe, 0) {
    assert(pipe(ends) == 0);
    twice(write_or_read);
}

static void *spin_or_release(void *releases) {
    if (releases) usleep(1000), value = 1;
    while (!value) continue;
    return NULL;
}

PROGRAM(spin, unseen, 0) { twice(spin_or_release); }
