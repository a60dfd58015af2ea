/* Detects hangs by counting short ticks. A timer's signal would interrupt the subject's system calls, and a
 * deadline would expire during a pause in a debugger. */
#include "runner/watchdog.h"

#include "core/own.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TICKS_PER_SECOND = 50, NANOSECONDS_PER_SECOND = 1000000000 };

static struct {
    pthread_mutex_t lock; /* guards `running`, `started`, `progress` and `still` */
    pthread_cond_t changed;
    bool running, started;
    const atomic_uint *progress;
    unsigned long still; /* ticks without progress */
    pthread_t thread;
    double limit;
    void (*expired)(void);
} watchdog = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* False once the watchdog is stopped. */
static bool wait_one_tick(void) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += NANOSECONDS_PER_SECOND / TICKS_PER_SECOND;
    until.tv_sec += until.tv_nsec / NANOSECONDS_PER_SECOND;
    until.tv_nsec %= NANOSECONDS_PER_SECOND;
    while (watchdog.running)
        if (pthread_cond_timedwait(&watchdog.changed, &watchdog.lock, &until) == ETIMEDOUT) break;
    return watchdog.running;
}

static void *keep_watch(void *unused) {
    (void)unused;
    tk_inside_runtime = true;
    unsigned seen = 0;
    pthread_mutex_lock(&watchdog.lock);
    watchdog.started = true;
    pthread_cond_signal(&watchdog.changed);
    while (wait_one_tick()) {
        unsigned now =
            watchdog.progress ? atomic_load_explicit(watchdog.progress, memory_order_relaxed) : seen;
        watchdog.still = now == seen ? watchdog.still + 1 : 0;
        seen = now;
        /* With the lock held, a test that ends just now waits instead of reporting a second time. */
        if ((double)watchdog.still >= watchdog.limit * TICKS_PER_SECOND) watchdog.expired();
    }
    pthread_mutex_unlock(&watchdog.lock);
    return NULL;
}

/* A sanitizer allocates for a thread as it starts. A child that the subject forked then would inherit a
 * locked allocator. */
static void await_start(void) {
    pthread_mutex_lock(&watchdog.lock);
    while (!watchdog.started) pthread_cond_wait(&watchdog.changed, &watchdog.lock);
    watchdog.started = false;
    pthread_mutex_unlock(&watchdog.lock);
}

void tk_watchdog_start(double limit, void (*expired)(void)) {
    TK_RUNTIME_SCOPE;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog.changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    watchdog.limit = limit;
    watchdog.expired = expired;
    watchdog.running = true;

    /* The thread inherits this mask, and so never takes a signal that is meant for the subject. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&watchdog.thread, NULL, keep_watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error) {
        await_start();
        return;
    }
    watchdog.running = false;
    (void)fprintf(stderr, "testkit: warning: cannot watch for hangs: %s\n", strerror(error));
}

void tk_watchdog_follow(const atomic_uint *progress) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&watchdog.lock);
    watchdog.progress = progress;
    watchdog.still = 0;
    pthread_mutex_unlock(&watchdog.lock);
}

void tk_watchdog_stop(void) {
    TK_RUNTIME_SCOPE;
    pthread_mutex_lock(&watchdog.lock);
    bool was_running = watchdog.running;
    watchdog.running = false;
    if (was_running) pthread_cond_signal(&watchdog.changed);
    pthread_mutex_unlock(&watchdog.lock);
    if (was_running) pthread_join(watchdog.thread, NULL);
}
