/* Concurrent runs and the thread-leak check. */
#include "core/own.h"
#include "outcome.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

static atomic_uint present;
static sem_t released, done;

static void start(void) {
    sem_init(&released, 0, 0);
    sem_init(&done, 0, 0);
}

TestSuite(concurrent, .init = start);

static bool all_present(void *unused) { return !unused && present == 0xff; }

static void meet(tk_test *t, unsigned index, void *context) {
    present |= 1U << index;
    tk_false(t, tk_inside_runtime);
    tk_eventually(t, TK_MINUTES(1), all_present, NULL);
    ((int *)context)[index]++;
    if (index == 0) pthread_exit(NULL);
}

TK_TEST(concurrent, all_workers_run_at_once) {
    int runs[8] = {0};
    tk_forbid_thread_leaks(t, TK_MINUTES(1));
    tk_concurrently(t, meet, .threads = 8, .context = runs);
    tk_equal_bytes(t, runs, sizeof runs, ((int[]){1, 1, 1, 1, 1, 1, 1, 1}), sizeof runs);
}

static void fail_second(tk_test *t, unsigned index, void *went_on) {
    if (!tk_not_equal(t, index, 1)) ++*(int *)went_on;
}

static void run_failing(tk_test *t, void *went_on) {
    tk_concurrently(t, fail_second, .threads = 3, .context = went_on);
    *(int *)went_on += 10;
}

TK_TEST(concurrent, a_worker_goes_on_after_a_failure_and_the_test_does_not) {
    int went_on = 0;
    tk_rejects(t, run_failing, &went_on, ": index: got 1, want anything but 1\n");
    tk_equal(t, went_on, 1);
}

static void outlast(tk_test *t, unsigned index, void *block) {
    sem_wait(&released);
    tk_equal(t, *(int *)block, index + 1);
    sem_post(&done);
}

static void run_late(tk_test *t, void *context) {
    (void)context;
    tk_concurrently(t, outlast, .threads = 1, .context = tk_alloc(t, sizeof(int)),
                    .timeout = TK_MILLISECONDS(5));
}

TK_TEST(concurrent, a_late_worker_fails_the_test_and_may_still_use_it) {
    tk_forbid_thread_leaks(t, TK_MINUTES(1));
    tk_contains(t, report_of(run_late, NULL), ": workers still running after 5 ms: 0\n");
    sem_post(&released);
    sem_wait(&done);
}

static void *linger(void *unused) {
    sem_wait(&released);
    return unused;
}

static void leak(tk_test *t, void *thread) {
    tk_forbid_thread_leaks(t, TK_MILLISECONDS(5));
    tk_equal_status(t, pthread_create(thread, NULL, linger, NULL), 0);
    tk_equal_status(t, pthread_setname_np(*(pthread_t *)thread, "flusher"), 0);
}

TK_TEST(concurrent, a_leaked_thread_is_named) {
    pthread_t thread;
    tk_rejects(t, leak, &thread, ": threads started after this line outlive the test: \"flusher\"\n");
    sem_post(&released);
    pthread_join(thread, NULL);
}

FAILS(no_threads, "tk_concurrently needs a worker, 1 to 65536 threads, and no negative timeout",
      tk_concurrently(t, meet, .context = NULL))
