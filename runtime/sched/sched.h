/* The scheduler. Real threads pass a baton, so one runs at a time and thread-local storage stays right. */
#ifndef TK_SCHED_SCHED_H
#define TK_SCHED_SCHED_H

#include "core/own.h"
#include "interpose/divert.h"
#include "sched/record.h"

#include <testkit/sim.h>
#include <ucontext.h>

enum { TK_MOST_HELD = 64, TK_MOST_NODES = 64, TK_RECENT = 8 };

typedef struct tk_wait {
    const volatile void *object; /* tk_wake_all and tk_wake_one go by it */
    tk_time deadline;            /* on the test's clock; TK_FOREVER is none */
    bool is_for_lock, is_cancellable;
    bool is_unnamed; /* the object means nothing to the user */
    /* If set, it is asked whenever nothing can run, for what may change without the scheduler's knowing. */
    bool (*is_over)(const void *context);
    const void *context;
} tk_wait;

typedef struct tk_held {
    const volatile void *lock;
    const void *site;
    bool is_shared;
} tk_held;

typedef enum tk_thread_state {
    TK_THREAD_READY,
    TK_THREAD_WAITING,
    TK_THREAD_ENDED,
    TK_THREAD_FROZEN
} tk_thread_state;

typedef struct tk_thread {
    unsigned number, lane;
    tk_node node;
    tk_thread_state state;
    atomic_uint baton;
    tk_context context;
    const char *call; /* the function by which it last entered the scheduler, and from where */
    const void *site;
    tk_wait wait;
    uint64_t waits_since;
    bool has_timed_out;
    const volatile void *wants_to_write; /* the read-write lock that it is taking */
    tk_time worked;                      /* its processor time */
    unsigned unswitchable;               /* while above zero, it is not pre-empted */
    unsigned spared;                     /* the kinds of fault that do not strike it */
    unsigned harms;                      /* how many allocations and stubs have failed it */

    int64_t priority;
    unsigned turn, repeats, clock_reads; /* since it last gave way */
    const volatile void *recent[TK_RECENT];
    unsigned oldest;

    pthread_t handle;
    pid_t id;
    pthread_mutex_t alive; /* robust, so it is released when the thread is really gone */
    void *(*routine)(void *);
    void *argument;
    unsigned destructor_rounds;
    bool is_cancelled, cancels_at_once;

    void *message; /* the last that it has received */
    size_t held_count;
    tk_held held[TK_MOST_HELD];
} tk_thread;

typedef struct tk_run_plan {
    uint64_t seed;
    unsigned invents;   /* a bit for each kind of decision */
    tk_decisions given; /* the others, sorted */
    unsigned chaos;
    bool narrates; /* events are wanted */
    bool learns;   /* which code shares memory */
    bool may_exit; /* with status 0 */
} tk_run_plan;

extern struct tk_sched {
    tk_test *t;
    tk_run_plan plan;
    tk_run_record *record;
    struct tk_lore *lore;
    tk_random dice;
    tk_thread *running;
    size_t thread_count, live_count;
    bool is_settled;    /* the plainest schedule is followed, and nothing is decided about it */
    bool may_stall;     /* time may pass while threads could run */
    unsigned spared;    /* what a new thread starts with */
    size_t upsets;      /* faults and stalls so far */
    bool has_faults;    /* they may strike now */
    bool is_winding_up; /* threads have been frozen for the clean-ups, which need not finish */
    tk_time skew[TK_MOST_NODES];
    tk_thread *live[TK_MOST_THREADS]; /* ready or waiting, oldest first */
    tk_thread threads[TK_MOST_THREADS];
} tk_sched;

static inline bool tk_invents(tk_decision_kind kind) { return tk_sched.plan.invents >> kind & 1; }

/* True on a thread of a run, except within the scheduler, whose own calls reach the C library. */
extern _Thread_local volatile bool tk_is_controlled __attribute__((tls_model("initial-exec")));

static inline bool tk_sched_enter(const char *call, const void *site) {
    bool before = tk_is_controlled;
    tk_is_controlled = false;
    if (call) tk_sched.running->call = call, tk_sched.running->site = site;
    return before;
}

static inline bool tk_sched_suspend(void) {
    bool before = tk_is_controlled;
    tk_is_controlled = true;
    return before;
}

static inline void tk_sched_restore(const bool *before) { tk_is_controlled = *before; }

/* The rest of the block is the scheduler's work, for `call` (which may be NULL); or it is not. */
#define TK_SCHEDULER_SCOPE(call)                                                \
    __attribute__((cleanup(tk_sched_restore), unused)) bool tk_was_controlled = \
        tk_sched_enter(call, __builtin_return_address(0))
#define TK_CONTROLLED_SCOPE \
    __attribute__((cleanup(tk_sched_restore), unused)) bool tk_was_within = tk_sched_suspend()

/* begin.c. tk_sched_divert is for the process that forks the runs, and tk_sched_begin for each fork. */
void tk_sched_divert(bool diverted);
_Noreturn void tk_sched_begin(tk_test *t, tk_run_plan plan, tk_run_record *record, struct tk_lore *lore,
                              void *(*body)(void *), void *argument);

/* All that follows is for the running thread, within TK_SCHEDULER_SCOPE. */

typedef enum tk_point_kind {
    TK_POINT_MINOR, /* a switch here seldom differs from one nearby */
    TK_POINT_READ,
    TK_POINT_WRITE,
    TK_POINT_SYNC,
    TK_POINT_YIELD,
    TK_POINT_BLOCK,
} tk_point_kind;

/* sched.c. Another thread may run now, unless the runtime is at work. */
void tk_point(tk_point_kind kind, const volatile void *address);
void tk_yield(void);
void tk_yield_unseen(void);  /* from a spin that only a signal could break */
bool tk_await(tk_wait wait); /* false if the deadline came first */
void tk_wake(tk_thread *thread);
size_t tk_wake_all(const volatile void *object);
bool tk_wake_one(const volatile void *object);
bool tk_wake_those_due(void); /* by their `is_over` */
size_t tk_waiter_count(const volatile void *object);
void tk_sleep(tk_time duration);
tk_time tk_deadline_after(tk_time duration);
void tk_time_passes(tk_time duration);
void tk_time_is_worked(tk_time duration); /* it passes, as processor time of the caller */
tk_time tk_next_deadline(void);
bool tk_others_wait(void);
/* Waits until other threads have run and all wait again, or for the deadline. */
void tk_await_lull(tk_time deadline);
/* Takes a thread out of the run. If that is the caller, the baton goes on, and a frozen one never returns. */
void tk_retire(tk_thread *thread, tk_thread_state final);

/* baton.c */
void tk_baton_pass(tk_thread *to);
void tk_baton_await(tk_thread *me);

/* threads.c. A lane is named by the format. tk_thread_start gives an error number, and the new thread is the
 * last of `threads`. */
unsigned tk_lane_new(const char *format, ...) TK_PRINTF(1, 2);
int tk_thread_start(tk_thread_request request, tk_node node, unsigned lane, uint64_t key);
int tk_thread_create(tk_thread_request request);
int tk_thread_join(pthread_t handle, void **result, tk_time deadline);
void tk_cancellation_point(void);
void tk_threads_prepare(void);

/* locks.c */
tk_thread *tk_holder_of(const volatile void *lock);
void tk_lock_taken(const volatile void *lock, bool is_shared);
void tk_lock_released(const volatile void *lock);
int tk_mutex_lock(pthread_mutex_t *mutex, tk_time deadline);
int tk_mutex_try(pthread_mutex_t *mutex);
int tk_mutex_unlock(pthread_mutex_t *mutex, bool may_switch);

/* waits.c */
int tk_condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, tk_time deadline);
int tk_condition_signal(pthread_cond_t *condition, bool reaches_all);
void tk_once(pthread_once_t *once, void (*routine)(void));

/* clocks.c. A malformed moment gives TK_BAD_DEADLINE, and none gives TK_FOREVER. */
#define TK_BAD_DEADLINE INT64_MIN
tk_time tk_deadline_at(clockid_t clock, const struct timespec *moment);
tk_time tk_deadline_within(const struct timespec *duration);

/* entropy.c */
void tk_entropy_fill(void *bytes, size_t size);

/* faults.c. Zero, or if a fault of that TK_CHAOS_ kind strikes now, a number from 1 to `most`. */
uint64_t tk_fault_draw(unsigned fault, uint64_t most);
/* The same, but so many times rarer, and not counted, since it may yet come to nothing. */
uint64_t tk_fault_propose(unsigned fault, uint64_t most, uint64_t rarity);
void tk_fault_count(unsigned fault);
void tk_faults_prepare(void);

/* events.c. Nothing is allocated, so a run is the same whether or not it is narrated. */
void tk_event_add(tk_moment_kind kind, const tk_thread *thread, unsigned link, const volatile void *object,
                  const char *format, ...) TK_PRINTF(5, 6);
unsigned tk_link_new(void);
#define TK_TELL(kind, link, object, ...) \
    (tk_sched.plan.narrates ? tk_event_add(kind, tk_sched.running, link, object, __VA_ARGS__) : (void)0)
#define TK_TELL_SYNC(object, ...) \
    (tk_inside_runtime ? (void)0 : TK_TELL(TK_MOMENT_SYNC, 0, object, __VA_ARGS__))

static inline const char *tk_thread_name(const tk_thread *thread) {
    return tk_sched.record->lanes[thread->lane];
}

/* ending.c */
_Noreturn void tk_run_end(tk_ending ending, const char *format, ...) TK_PRINTF(2, 3);
_Noreturn void tk_run_end_by_verdict(void);
_Noreturn void tk_run_end_stuck(tk_ending ending);
_Noreturn void tk_run_escape(const char *call);
void tk_look_for_lock_cycle(void);

/* signals.c */
void tk_signals_study(void); /* before the forks */
void tk_signals_catch(void);
void tk_signals_admit(void); /* on each new thread */
bool tk_is_system_code(const void *address);

/* stepping.c. From a signal's handler: has the interrupted thread trap after each instruction of the system's
 * code. It gives up where that is long or unsafe, and on a processor that cannot. */
void tk_stepping_begin(ucontext_t *context, const void *return_address);
/* From the handler of SIGTRAP. */
typedef enum tk_trap { TK_TRAP_FOREIGN, TK_TRAP_ON_THE_WAY, TK_TRAP_RETURNED } tk_trap;
tk_trap tk_stepping_follow(ucontext_t *context);
bool tk_is_stepping(void);

#endif
