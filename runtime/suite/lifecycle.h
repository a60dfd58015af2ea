/* The lifecycle and durability checks, and the steps in a subject's life that they share. */
#ifndef TK_SUITE_LIFECYCLE_H
#define TK_SUITE_LIFECYCLE_H

#include "suite/world.h"

tk_procedure tk_check_durable, tk_check_durable_kill;

/* The trial's source over a new directory, which lasts as long as the test. */
tk_source tk_life_home(tk_test *t, const tk_trial *trial);

/* Constructs, and goes through the phases `init` and `start`. False if one of them refuses. */
bool tk_life_try(tk_test *t, tk_source source, tk_instance **instance);

/* The same, where a refusal fails the test. `when` ends the message. */
tk_world *tk_life_begin(tk_test *t, tk_source source, const char *when);

/* Goes through the phase `stop`, and frees the subject. The instance itself lasts, for hooks to run on. */
void tk_life_end(tk_instance *instance);

/* Calls each method that `flushes`. */
void tk_life_acknowledge(tk_instance *instance);

/* The method of that phase, if the instance offers one. */
const tk_method *tk_life_phase(tk_instance *instance, tk_phase phase);

/* Adds a comment to the journal. */
void tk_life_remark(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

#endif
