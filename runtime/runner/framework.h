/* What the catalog and main() need of Criterion. On a target without it, standalone.c stands in. */
#ifndef TK_RUNNER_FRAMEWORK_H
#define TK_RUNNER_FRAMEWORK_H

#include "runner/catalog.h"

/* Appends the hand-written tests. */
void tk_framework_gather(tk_catalog *catalog);

/* Keeps an entry that was not selected from running. */
void tk_framework_leave_out(const tk_entry *entry);

/* Frees what gathering took, if there was any. */
void tk_framework_release(tk_catalog *catalog);

void tk_framework_print_version(const tk_options *options);

#endif
