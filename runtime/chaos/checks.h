/* The generated checks of `sim` and `chaos`. Each is a function here and a row in the table of catalogue.c.
 */
#ifndef TK_CHAOS_CHECKS_H
#define TK_CHAOS_CHECKS_H

#include "sim/search.h"
#include "suite/checks.h"

/* `system` has the faults and the limits, and lacks a body. */
typedef void tk_simulated_check(tk_test *t, const tk_trial *trial, tk_system system);

tk_simulated_check tk_check_sequences, tk_check_scenario, tk_check_recovery;

#endif
