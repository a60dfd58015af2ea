/* Starting, ending, joining and cancelling threads. */
#include "sched/detour.h"
#include "sched/strategy.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* A thread ends for the scheduler after the user's destructors, and before a sanitizer's, which takes the
 * last of the four rounds. */
enum { LAST_ROUND = 3 };
static pthread_key_t end_key;

unsigned tk_lane_new(const char *format, ...) {
    tk_run_record *record = tk_sched.record;
    if (record->state.lane_count == TK_MOST_THREADS) return TK_MOST_THREADS - 1;
    char name[sizeof *record->lanes];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    (void)snprintf(record->lanes[record->state.lane_count], sizeof name, "%s", name);
    return record->state.lane_count++;
}

static void end_thread(void *given) {
    tk_thread *me = given;
    if (++me->destructor_rounds < LAST_ROUND) {
        pthread_setspecific(end_key, me);
        return;
    }
    tk_sched_enter("its end", NULL);
    me->cancels_at_once = false;
    tk_point(TK_POINT_MINOR, me);
    TK_TELL_SYNC(NULL, "ends");
    tk_wake_all(me);
    for (size_t i = 0; i < me->held_count; i++) tk_wake_all(me->held[i].lock); /* it may be robust */
    tk_retire(me, TK_THREAD_ENDED);
}

static void *run_thread(void *given) {
    tk_thread *me = given;
    me->id = gettid();
    pthread_mutex_lock(&me->alive);
    tk_baton_await(me);
    pthread_setspecific(end_key, me);
    tk_signals_admit();
    tk_is_controlled = true;
    return me->routine(me->argument);
}

int tk_thread_start(tk_thread_request request, tk_node node, unsigned lane, uint64_t key) {
    if (tk_sched.thread_count == TK_MOST_THREADS)
        tk_run_end(TK_ENDING_ESCAPE, "a run may start no more than %d threads", TK_MOST_THREADS);
    tk_thread *thread = &tk_sched.threads[tk_sched.thread_count];
    thread->number = (unsigned)tk_sched.thread_count;
    thread->lane = lane;
    thread->node = node;
    thread->spared = tk_sched.spared;
    thread->context.key = key;
    thread->routine = request.routine;
    thread->argument = request.argument;
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&thread->alive, &robust);
    int error = (request.maker ? (__typeof__(&pthread_create))request.maker
                               : pthread_create)(request.thread, request.attributes, run_thread, thread);
    if (error) return error;
    thread->handle = *request.thread;
    tk_sched.live[tk_sched.live_count++] = thread;
    tk_sched.record->state.tally.threads = ++tk_sched.thread_count;
    tk_strategy_adopt(thread);
    return 0;
}

int tk_thread_create(tk_thread_request request) {
    static unsigned made;
    const tk_thread *me = tk_sched.running;
    unsigned lane = me->node ? tk_lane_new("thread %u of %s", ++made, tk_thread_name(me))
                             : tk_lane_new("thread %u", ++made);
    int error = tk_thread_start(request, me->node, lane, tk_key_new());
    if (!error) TK_TELL_SYNC(NULL, "starts %s", tk_sched.record->lanes[lane]);
    tk_point(TK_POINT_SYNC, request.thread);
    return error;
}

static int create_for_program(tk_thread_request request);

static bool create_for_runner(tk_thread_request request, const void *caller, int *error) {
    TK_SCHEDULER_SCOPE(NULL);
    if (!tk_was_controlled) return false;
    tk_sched_enter("pthread_create", caller);
    *error = create_for_program(request);
    return true;
}

void tk_threads_prepare(void) {
    pthread_key_create(&end_key, end_thread);
    tk_thread_creator = create_for_runner;
}

/* The C library gives a handle out again once its thread is gone. */
static tk_thread *thread_of(pthread_t handle) {
    for (size_t i = tk_sched.thread_count; i--;)
        if (pthread_equal(tk_sched.threads[i].handle, handle)) return &tk_sched.threads[i];
    return NULL;
}

__attribute__((weak)) void __asan_handle_no_return(void);

/* Unwinding would leave the red zones of the frames that it drops. An instrumented copy has no
 * AddressSanitizer to clear them, while its callers may. */
static void clear_red_zones(void) {
    if (__asan_handle_no_return) __asan_handle_no_return();
}

TK_DIVERTED(pthread_exit, 17);
static void detour_pthread_exit(void *result) {
    clear_red_zones();
    ((void (*)(void *))real_pthread_exit)(result);
}

TK_DIVERTED(thrd_exit, 14);
static void detour_thrd_exit(int result) {
    clear_red_zones();
    ((void (*)(int))real_thrd_exit)(result);
}

void tk_cancellation_point(void) {
    if (!tk_sched.running->is_cancelled || tk_inside_runtime) return;
    clear_red_zones();
    TK_CONTROLLED_SCOPE;
    pthread_testcancel();
}

int tk_thread_join(pthread_t handle, void **result, tk_time deadline) {
    tk_point(TK_POINT_SYNC, &tk_sched.thread_count);
    tk_thread *thread = thread_of(handle);
    if (!handle) return ESRCH;
    if (!thread) tk_run_escape("joining a thread that the run did not start");
    if (thread == tk_sched.running) return EDEADLK;
    while (thread->state != TK_THREAD_ENDED) {
        if (deadline == TK_BAD_DEADLINE) return EINVAL;
        tk_cancellation_point();
        if (!tk_await((tk_wait){thread, deadline, .is_cancellable = true})) return ETIMEDOUT;
    }
    TK_TELL_SYNC(NULL, "joins %s", tk_thread_name(thread));
    int before = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    int error = pthread_join(handle, result);
    pthread_setcancelstate(before, &before);
    return error;
}

TK_DETOUR(int, pthread_create, 19,
          (pthread_t * thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument),
          (thread, attributes, routine, argument)) {
    return create_for_program((tk_thread_request){thread, attributes, routine, .argument = argument});
}

/* A sanitizer that is linked statically comes before both the runner and the detour. */
static int create_for_program(tk_thread_request request) {
    if (&tk_behind_sanitizer_pthread_create) request.maker = real_pthread_create;
    return tk_thread_create(request);
}

TK_DETOUR(int, pthread_join, 17, (pthread_t thread, void **result), (thread, result)) {
    return tk_thread_join(thread, result, TK_FOREVER);
}

TK_DETOUR(int, pthread_tryjoin_np, 23, (pthread_t thread, void **result), (thread, result)) {
    int error = tk_thread_join(thread, result, 0);
    return error == ETIMEDOUT ? EBUSY : error;
}

TK_DETOUR(int, pthread_timedjoin_np, 25, (pthread_t thread, void **result, const struct timespec *until),
          (thread, result, until)) {
    return tk_thread_join(thread, result, tk_deadline_at(CLOCK_REALTIME, until));
}

TK_DETOUR(int, pthread_clockjoin_np, 25,
          (pthread_t thread, void **result, clockid_t clock, const struct timespec *until),
          (thread, result, clock, until)) {
    return tk_thread_join(thread, result, tk_deadline_at(clock, until));
}

TK_DETOUR(int, pthread_cancel, 19, (pthread_t handle), (handle)) {
    tk_point(TK_POINT_SYNC, &tk_sched.thread_count);
    tk_thread *thread = thread_of(handle);
    if (!thread) tk_run_escape("cancelling a thread that the run did not start");
    TK_TELL_SYNC(NULL, "cancels %s", tk_thread_name(thread));
    thread->is_cancelled = true;
    if (thread->state == TK_THREAD_WAITING && thread->wait.is_cancellable) tk_wake(thread);
    return pthread_cancel(handle);
}

/* The real type stays deferred, or a thread would unwind out of its turn. */
TK_DETOUR(int, pthread_setcanceltype, 26, (int type, int *before), (type, before)) {
    tk_thread *me = tk_sched.running;
    if (before) *before = me->cancels_at_once ? PTHREAD_CANCEL_ASYNCHRONOUS : PTHREAD_CANCEL_DEFERRED;
    me->cancels_at_once = type == PTHREAD_CANCEL_ASYNCHRONOUS;
    return 0;
}

TK_DETOUR(int, sched_yield, 16, (void), ()) {
    tk_yield();
    return 0;
}

tk_diversion tk_thread_detours[] = {
    TK_DIVERSION(pthread_create),
    TK_DIVERSION(pthread_join),
    TK_DIVERSION(pthread_tryjoin_np),
    TK_DIVERSION(pthread_timedjoin_np),
    TK_DIVERSION(pthread_clockjoin_np),
    TK_DIVERSION(pthread_cancel),
    TK_DIVERSION(pthread_setcanceltype),
    TK_DIVERSION(sched_yield),
    TK_DIVERSION(pthread_exit),
    TK_DIVERSION(thrd_exit),
    {0},
};
