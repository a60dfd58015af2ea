/* Deterministic simulation: a body is run many times, with its threads, clocks, randomness and faults chosen
 * from a seed, and a failure is shrunk and replayed.
 *
 * Each run has a process of its own, so what it changes is lost, and it sees only the threads that it starts.
 * A failure on any of them ends the run. */
#ifndef TESTKIT_SIM_H
#define TESTKIT_SIM_H

#include <stdint.h>
#include <testkit/assert.h>
#include <testkit/clock.h>
#include <testkit/heap.h>
#include <testkit/test.h>

/* The faults that may strike. Each run picks some of them, and how often. */
enum {
    TK_CHAOS_ALLOCATION = 1 << 0, /* malloc and its kin fail */
    TK_CHAOS_ERRORS = 1 << 1,     /* stubs give errors */
    TK_CHAOS_LATENCY = 1 << 2,    /* stubs, completions and messages are slow */
    TK_CHAOS_SHORT_IO = 1 << 3,   /* reads and writes move fewer bytes than asked */
    TK_CHAOS_WAKEUPS = 1 << 4,    /* a condition variable wakes without a signal */
    TK_CHAOS_CLOCK_SKEW = 1 << 5, /* a node's wall clock is ahead or behind */
    TK_CHAOS_PARTITIONS = 1 << 6,
    TK_CHAOS_MESSAGE_LOSS = 1 << 7,
    TK_CHAOS_MESSAGE_REPEATS = 1 << 8,
    TK_CHAOS_MESSAGE_REORDERING = 1 << 9,
    TK_CHAOS_CRASHES = 1 << 10,    /* a node dies and starts again; what it wrote is kept */
    TK_CHAOS_POWER_LOSS = 1 << 11, /* the same, but what it has not synced may be lost, torn or reordered */
    TK_CHAOS_DECLARED = 1 << 12,   /* those of tk_sim_fault and tk_sim_strikes */
    TK_CHAOS_NETWORK = TK_CHAOS_LATENCY | TK_CHAOS_PARTITIONS | TK_CHAOS_MESSAGE_LOSS |
                       TK_CHAOS_MESSAGE_REPEATS | TK_CHAOS_MESSAGE_REORDERING,
};

typedef struct tk_simulation {
    void *context;  /* for the body */
    unsigned chaos; /* TK_CHAOS_ values */
    unsigned runs;  /* by default 2,000, or as many as fit into 10 s */
    tk_time budget; /* real time to search for, in place of `runs`. TESTKIT_BUDGET overrules it */
    tk_time
        patience; /* real time in which a run or an operation must end; by default the runner's hang limit */
    const char *replay;     /* the text of a reproducer: only that is run */
    const char *interposer; /* only there to link it */
} tk_simulation;

/* tk_explore(t, body, options...) fails the test if `void body(void *context)` fails an assertion, crashes,
 * deadlocks, hangs or exits with an error under any schedule. Faults strike from start to end. */
#define tk_explore(t, ...) TK_SIMULATION(tk_explore_at, t, __VA_ARGS__, .interposer = TK_INTERPOSER)

/* The same for `void body(tk_test *t, void *context)`, in which faults strike only during tk_sim_run. */
#define tk_simulate(t, ...) TK_SIMULATION(tk_simulate_at, t, __VA_ARGS__, .interposer = TK_INTERPOSER)

/* The rest is for any thread of a run. */

/* A number from the seed, with both ends included. It shrinks towards `low`. */
uint64_t tk_sim_choose(tk_test *t, uint64_t low, uint64_t high);

/* Adds a line to the trace. */
void tk_sim_note(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

/* A completion: calls `callback(context)` on the thread of the timers, after a delay from that range. It is
 * dropped if the caller's node crashes first. */
#define tk_sim_later(t, shortest, longest, callback, context) \
    tk_sim_later_at(t, #callback, shortest, longest, callback, context)

/* A simulated machine. The body runs on node 0, which never crashes, and a thread on the node that made it.
 */
typedef unsigned tk_node;

/* Adds a node. `start` runs on a new thread now, and again after each crash; it may serve for ever. A crash
 * stops the node's threads where they are, so `start` must set up afresh all that the node keeps in memory.
 */
tk_node tk_sim_node(tk_test *t, const char *name, void (*start)(tk_test *t, void *context), void *context);
tk_node tk_sim_self(tk_test *t);

typedef struct tk_message {
    tk_node from;
    const void *data; /* aligned for any type. It lasts until the thread next receives */
    size_t size;
} tk_message;

/* Sends a copy, which takes 1 to 2 ms. Without faults, those between two nodes arrive once and in order. The
 * format describes it in the trace. */
void tk_sim_send(tk_test *t, tk_node to, const void *data, size_t size, const char *format, ...)
    TK_PRINTF(5, 6);

/* Waits for a message to the caller's node. False after `timeout`, which may be TK_FOREVER. */
#define TK_FOREVER INT64_MAX
_Bool tk_sim_receive(tk_test *t, tk_time timeout, tk_message *into);

/* Threads that make operations, one after another. Shrinking leaves out those that do not matter. */
typedef struct tk_workload {
    const char *name;
    void (*operation)(tk_test *t, unsigned client, void *context);
    void *context;
    unsigned clients;    /* by default 1 */
    unsigned operations; /* the most that each makes; by default 20 */
    tk_time pause;       /* the usual time between two; by default 1 ms */
    /* If set, the clients run there once its `start` has returned, and a crash cuts their operations short.
     * Otherwise each is a node of its own, which never crashes. */
    tk_node node;
    _Bool end_; /* only there so that -Wextra lets the macro leave fields out */
} tk_workload;

#define tk_sim_workload(t, ...) tk_sim_add_workload(t, (tk_workload){__VA_ARGS__, .end_ = 0})

/* `_Bool holds(tk_test *t, void *context)` is asked during tk_sim_run, whenever every thread waits and no
 * lock is held. It may take locks, but must not wait or sleep. */
#define tk_sim_invariant(t, holds, context) tk_sim_add_invariant(t, TK_HERE, #holds, holds, context)

/* Declares a fault that lasts a while. `end` may be NULL. */
void tk_sim_fault(tk_test *t, const char *name, void (*begin)(tk_test *t, void *context),
                  void (*end)(tk_test *t, void *context), void *context);

/* Declares a fault that takes no time: true if it strikes here and now. */
_Bool tk_sim_strikes(tk_test *t, const char *name);

/* Declares a partition, in place of random ones: messages from the first nodes to the second are lost, and
 * those back too unless it is one-way. A set of nodes is TK_NODE(a) | TK_NODE(b). */
#define TK_NODE(node) ((uint64_t)1 << (node))
void tk_sim_partition(tk_test *t, uint64_t from, uint64_t to, _Bool is_one_way);

/* For the body's own thread: runs the workloads under the faults, heals all, and returns once nothing is left
 * to happen or `settle` has passed. What follows it is the final check. */
void tk_sim_run(tk_test *t, tk_time settle);

/* These serve the macros. */

#define TK_SIMULATION(function, t, body, ...) function(t, TK_HERE, body, (tk_simulation){__VA_ARGS__})
void tk_explore_at(tk_test *t, tk_origin origin, void (*body)(void *context), tk_simulation options);
void tk_simulate_at(tk_test *t, tk_origin origin, void (*body)(tk_test *t, void *context),
                    tk_simulation options);
void tk_sim_later_at(tk_test *t, const char *name, tk_time shortest, tk_time longest,
                     void (*callback)(void *context), void *context);
void tk_sim_add_workload(tk_test *t, tk_workload workload);
void tk_sim_add_invariant(tk_test *t, tk_origin origin, const char *name,
                          _Bool (*holds)(tk_test *t, void *context), void *context);

#endif
