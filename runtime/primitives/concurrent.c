/* Runs workers on threads that start together. */
#include "core/own.h"
#include "core/test.h"

#include <sched.h>
#include <string.h>
#include <testkit/concurrent.h>
#include <testkit/poll.h>

static const tk_time DEFAULT_TIMEOUT = TK_SECONDS(10);

typedef struct member {
    struct crew *crew;
    pthread_t thread;
    bool finished;
} member;

typedef struct crew {
    tk_test *t;
    void (*worker)(tk_test *t, unsigned index, void *context);
    tk_concurrent_options options;
    atomic_uint arrived;
    pthread_mutex_t lock; /* guards `started` and each `finished`; held while the threads are made */
    unsigned started;
    member *members;
} crew;

/* A thread that sleeps at a barrier wakes too late to race, so the last stretch spins. */
static bool await_start(crew *all) {
    pthread_mutex_lock(&all->lock);
    bool complete = all->started == all->options.threads;
    pthread_mutex_unlock(&all->lock);
    all->arrived++;
    while (complete && all->arrived < all->options.threads) sched_yield();
    return complete;
}

static void note_finished(void *given) {
    TK_RUNTIME_SCOPE;
    member *self = given;
    pthread_mutex_lock(&self->crew->lock);
    self->finished = true;
    pthread_mutex_unlock(&self->crew->lock);
}

static void work(const member *self) {
    TK_USER_SCOPE;
    const crew *all = self->crew;
    all->worker(all->t, (unsigned)(self - all->members), all->options.context);
}

static void *run_member(void *given) {
    TK_RUNTIME_SCOPE;
    member *self = given;
    pthread_cleanup_push(note_finished, self); /* the worker may call pthread_exit */
    if (await_start(self->crew)) work(self);
    pthread_cleanup_pop(1);
    return NULL;
}

static int start(crew *all) {
    int error = 0;
    pthread_mutex_lock(&all->lock);
    while (!error && all->started < all->options.threads) {
        member *next = &all->members[all->started];
        next->crew = all;
        error = pthread_create(&next->thread, NULL, run_member, next);
        all->started += !error;
    }
    pthread_mutex_unlock(&all->lock);
    return error;
}

static bool have_finished(void *given) {
    TK_RUNTIME_SCOPE;
    crew *all = given;
    unsigned count = 0;
    pthread_mutex_lock(&all->lock);
    while (count < all->started && all->members[count].finished) count++;
    pthread_mutex_unlock(&all->lock);
    return count == all->started;
}

/* Joins the threads that have finished, and lists the others. */
static void collect(crew *all, tk_text *late) {
    for (unsigned index = 0; index < all->started; index++) {
        pthread_mutex_lock(&all->lock);
        bool finished = all->members[index].finished;
        pthread_mutex_unlock(&all->lock);
        if (finished) {
            pthread_join(all->members[index].thread, NULL);
        } else {
            pthread_detach(all->members[index].thread);
            tk_text_format(late, "%s%u", late->length ? ", " : "", index);
        }
    }
}

static void await_end(crew *all, tk_origin origin) {
    tk_time timeout = all->options.timeout ? all->options.timeout : DEFAULT_TIMEOUT;
    tk_text late = {0}, waited = {0};
    (void)tk_poll(all->t, timeout, have_finished, all);
    collect(all, &late);
    if (!late.length) return;
    tk_test_pin(all->t);
    tk_duration_print(timeout, &waited);
    tk_test_record(all->t, origin, "workers still running after %s: %s", waited.data, late.data);
    tk_text_free(&late);
    tk_text_free(&waited);
}

bool tk_concurrently_at(tk_test *t, tk_origin origin,
                        void (*worker)(tk_test *t, unsigned index, void *context),
                        tk_concurrent_options options) {
    TK_RUNTIME_SCOPE;
    enum { MOST_THREADS = 65536 };
    if (!worker || options.threads < 1 || options.threads > MOST_THREADS || options.timeout < 0) {
        tk_fail_at(t, origin, "tk_concurrently needs a worker, 1 to %d threads, and no negative timeout",
                   MOST_THREADS);
        return false;
    }
    unsigned failures = t->failures;
    crew *all = tk_alloc(t, sizeof *all);
    *all = (crew){.t = t,
                  .worker = worker,
                  .options = options,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .members = tk_alloc(t, options.threads * sizeof(member))};
    int error = start(all);
    if (error) tk_test_record(t, origin, "cannot start worker %u: %s", all->started, strerror(error));
    await_end(all, origin);
    if (t->failures == failures) return true;
    tk_test_stop(t);
    return false;
}
