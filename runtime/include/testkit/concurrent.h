/* Running code on many threads at once, and finding the threads that a test leaves behind. */
#ifndef TESTKIT_CONCURRENT_H
#define TESTKIT_CONCURRENT_H

#include <testkit/clock.h>

typedef struct tk_concurrent_options {
    unsigned threads; /* required */
    void *context;
    tk_time timeout; /* in real time; zero means 10 s */
} tk_concurrent_options;

/* tk_concurrently(t, worker, .threads = 8, .context = &queue)
 *
 * Calls `worker(t, index, context)` on each of the threads, once all have started, and waits for them. It
 * fails as an assertion does if a worker failed or is still running at the deadline. Such a worker cannot be
 * stopped, so the test and its tk_alloc blocks are then never freed. */
#define tk_concurrently(t, worker, ...) \
    tk_concurrently_at(t, TK_HERE, worker, (tk_concurrent_options){__VA_ARGS__})
_Bool tk_concurrently_at(tk_test *t, tk_origin origin,
                         void (*worker)(tk_test *t, unsigned index, void *context),
                         tk_concurrent_options options);

/* Fails the test if a thread that starts after this call is still running `grace` after the test has ended.
 */
#define tk_forbid_thread_leaks(t, grace) tk_forbid_thread_leaks_at(t, TK_HERE, grace)
void tk_forbid_thread_leaks_at(tk_test *t, tk_origin origin, tk_time grace);

#endif
