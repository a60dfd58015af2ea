/* What a run decides.
 *
 * A decision is known by a key, which comes from the thread, operation or message that it belongs to and not
 * from its place in the run. So the others keep their meaning when one is left out. Zero is always the
 * plainest value, and is not recorded. */
#ifndef TK_SCHED_DECISIONS_H
#define TK_SCHED_DECISIONS_H

#include "core/splitmix.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum tk_decision_kind {
    TK_DECIDE_OPERATION, /* whether one is made */
    TK_DECIDE_FAULT,
    TK_DECIDE_SWITCH,
    TK_DECIDE_WAKE,  /* which waiter a signal reaches */
    TK_DECIDE_DELAY, /* how long a pause, a message or a completion takes */
    TK_DECIDE_DRAW,
    TK_DECIDE_SEED, /* a draw that is no simpler for being smaller */
    TK_DECISION_KINDS
} tk_decision_kind;

enum { TK_INVENT_ALL = (1 << TK_DECISION_KINDS) - 1, TK_MOST_DECISIONS = 1 << 20 };

typedef struct tk_decision {
    uint64_t key, value;
    tk_decision_kind kind;
} tk_decision;

typedef struct tk_decisions {
    tk_decision *each;
    size_t count;
} tk_decisions;

/* Where a thread's keys come from. No key may be entered twice in a run. */
typedef struct tk_context {
    uint64_t key;
    uint64_t counts[TK_DECISION_KINDS], offspring;
} tk_context;

static inline uint64_t tk_key_of(uint64_t parent, uint64_t child) {
    tk_random mixer = {parent};
    mixer.state = tk_splitmix(&mixer) ^ child;
    return tk_splitmix(&mixer);
}

/* Orders them by key, as a run wants those that it is given. */
void tk_decisions_sort(tk_decisions decisions);

/* The rest is for the running thread. */

/* Gives the proposal if the run invents that kind, and otherwise what the run was given. */
uint64_t tk_decide(tk_decision_kind kind, uint64_t proposal);

/* For proposals only: a number below `count`, or any number if that is zero. */
uint64_t tk_dice(uint64_t count);

/* A key for something that the thread makes. */
uint64_t tk_key_new(void);

/* The rest of the block decides under a key of its own, so how much it decides changes no later key. */
#define TK_DECISION_SCOPE \
    __attribute__((cleanup(tk_context_leave), unused)) tk_context tk_outer_context = tk_context_enter()
tk_context tk_context_enter(void);
void tk_context_leave(const tk_context *outer);

#endif
