/* What runs in a Criterion worker. */
#ifndef TK_RUNNER_WORKER_H
#define TK_RUNNER_WORKER_H

#include "runner/check.h"

#include <criterion/types.h>

/* The functions that the runner gives Criterion for a generated check and for a hand-written test. Criterion
 * copies a test's data to the worker, so its otherwise unused `sentinel_` carries the number of the job. */
void tk_worker_run_check(void);
void tk_worker_run_unit(void);

/* Criterion leaves the running test's data misaligned, so it is read and written as a whole. */
struct criterion_test_extra_data tk_worker_data(void);
void tk_worker_set_data(struct criterion_test_extra_data data);

/* Tells the runner and Criterion how a test ended, and frees the outcome. After a skip it does not return. */
void tk_worker_conclude(tk_outcome outcome, tk_origin origin);

/* The line of an assertion that only mirrors, for Criterion's statistics, what the runner hears directly. */
enum { TK_MIRRORED_LINE = 0 };

#endif
