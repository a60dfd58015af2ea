/* The two ways to run a selection. Each adds one result for every entry, and returns the exit status. */
#ifndef TK_RUNNER_RUN_H
#define TK_RUNNER_RUN_H

#include "runner/catalog.h"
#include "runner/report.h"

/* One generated check, in this process. After a crash it ends the report and the process itself. */
int tk_run_alone(const tk_case *check, tk_report *report);

/* Each entry in a process of its own: a Criterion worker, or without Criterion a fork. */
int tk_run_in_workers(const tk_catalog *catalog, tk_report *report);

#endif
