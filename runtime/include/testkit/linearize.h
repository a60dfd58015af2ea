/* Whether a history of concurrent calls is linearizable: whether some order of them, in which no call comes
 * before one that had returned when it began, is one that a sequential model allows. */
#ifndef TESTKIT_LINEARIZE_H
#define TESTKIT_LINEARIZE_H

#include <stdint.h>
#include <testkit/test.h>

/* One call of a history. One call precedes another if it `returned` before the other was `called`. */
typedef struct tk_history_call {
    const void *operation; /* your record of what was asked and answered, for the model to read */
    uint64_t called, returned;
    uint64_t key;     /* calls with different keys are checked apart, each key from the initial state */
    unsigned thread;  /* only for the report */
    _Bool pending;    /* no answer came: it took effect at any one moment after `called`, or never */
    _Bool reads_only; /* wherever the model allows it, it changes nothing; this speeds up the search */
} tk_history_call;

/* A time for `called` or `returned`, later than all that it gave before, on any thread. */
uint64_t tk_history_now(void);

/* A model's state: bytes that are copied and compared as they stand, and aligned as malloc's are. */
typedef struct tk_history_state {
    void *data;
    size_t size;
} tk_history_state;

/* For `step`: changes the size, zeroes what is added, and returns the new `data`. */
void *tk_history_state_resize(tk_history_state *state, size_t size);

typedef struct tk_history_model {
    size_t initial_size;
    const void *initial; /* NULL means zeros */

    /* Required. Applies the call to `state`, and says whether its answer is possible there. A pending call
     * has no answer to judge. What it does must depend on the state and the call alone. */
    _Bool (*step)(tk_history_state *state, const tk_history_call *call, void *context);

    /* Describes the call on one line, as snprintf would. Without it, a report gives the call's index. */
    void (*print)(const tk_history_call *call, char *buffer, size_t size, void *context);

    void *context;
} tk_history_model;

typedef struct tk_linearize_options {
    const tk_history_model *model;
    const tk_history_call *calls; /* in any order */
    size_t count;
    size_t memory_limit; /* of the search, in bytes; zero means 256 MiB */
    _Bool verdict_only;  /* do not look for the conflict */
} tk_linearize_options;

typedef enum tk_linearizability {
    TK_LINEARIZABLE_UNKNOWN, /* the memory limit was reached */
    TK_LINEARIZABLE_YES,
    TK_LINEARIZABLE_NO,
} tk_linearizability;

/* The test owns what this points to. */
typedef struct tk_linearize_result {
    tk_linearizability verdict;

    /* After a no: the indices, ascending, of calls that no order fits, alone or together with any of the
     * history's other calls. `conflict_is_minimal` says that this is known to need each of them. */
    const size_t *conflict;
    size_t conflict_count;
    _Bool conflict_is_minimal;

    const char *report; /* the reason for a no or an unknown; empty after a yes */
    size_t peak_memory;
} tk_linearize_result;

/* tk_linearize(t, .model = &model, .calls = calls, .count = count)
 *
 * Fails the test only on bad input, such as a call that returned before it was called. */
#define tk_linearize(t, ...) tk_linearize_at(t, TK_HERE, (tk_linearize_options){__VA_ARGS__})
tk_linearize_result tk_linearize_at(tk_test *t, tk_origin origin, tk_linearize_options options);

/* tk_linearize as an assertion: a no fails the test with the report, and an unknown skips it. */
#define tk_linearizable(t, ...) tk_linearizable_at(t, TK_HERE, (tk_linearize_options){__VA_ARGS__})
_Bool tk_linearizable_at(tk_test *t, tk_origin origin, tk_linearize_options options);

#endif
