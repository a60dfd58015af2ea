/* The text of a simulation's reproducer: a header with the format's version, and then a decision a line. */
#ifndef TK_SIM_REPRODUCER_H
#define TK_SIM_REPRODUCER_H

#include "core/test.h"
#include "sched/decisions.h"

void tk_decisions_write(tk_decisions decisions, tk_text *into);

/* Text that is no such reproducer fails the test, at a line of `name`. */
void tk_decisions_parse(tk_test *t, const char *name, const char *text, tk_decisions *into);

/* False if there is no such file. */
bool tk_decisions_load(tk_test *t, const char *path, tk_decisions *into);

#endif
