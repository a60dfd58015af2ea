/* Checks that a run follows from its decisions alone. */
#ifndef TK_SIM_VERIFY_H
#define TK_SIM_VERIFY_H

#include "sim/watcher.h"

/* The last run was narrated. Runs it again, and fails the test at the first event that differs. */
void tk_run_verify(const tk_watcher *watcher);

#endif
