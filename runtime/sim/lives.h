/* Runs part of a run in a process of its own, so that a crash takes static memory, locks and all with it. */
#ifndef TK_SIM_LIVES_H
#define TK_SIM_LIVES_H

#include "sched/sched.h"

/* For the only thread of a run. The life goes on with the run's decisions, clock, journal and trace, and
 * hands them back as it ends. Its failure ends the run. */
void tk_life_run(void (*body)(void *context), void *context);

/* For any thread of a life: it ends here, with no clean-up. */
_Noreturn void tk_life_cut(void);

#endif
