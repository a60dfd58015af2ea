/* Proposes the switches of a run that invents them. A replay has no need of it. */
#ifndef TK_SCHED_STRATEGY_H
#define TK_SCHED_STRATEGY_H

#include "sched/sched.h"

typedef struct tk_proposal {
    tk_thread *thread; /* one that is ready, or NULL for the usual one */
    bool stalls;       /* first let time pass until a sleeper wakes, if that is allowed */
} tk_proposal;

void tk_strategy_begin(void);
void tk_strategy_adopt(tk_thread *thread);
void tk_strategy_demote(tk_thread *thread);
tk_proposal tk_strategy_propose(tk_point_kind kind, const volatile void *address);

#endif
