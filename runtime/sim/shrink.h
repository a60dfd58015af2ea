/* Leaves out the operations, faults and switches that a failure does not need. */
#ifndef TK_SIM_SHRINK_H
#define TK_SIM_SHRINK_H

#include "sim/watcher.h"

/* The watcher's last run has failed, with the decisions in `best`. False if the time ran out first. */
bool tk_run_shrink(tk_watcher watcher, tk_decisions *best);

size_t tk_decisions_count(tk_decisions decisions, tk_decision_kind kind);

#endif
