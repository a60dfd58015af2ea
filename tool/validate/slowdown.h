/* Whether a benchmark has slowed, on a machine whose own speed varies. */
#ifndef VALIDATE_SLOWDOWN_H
#define VALIDATE_SLOWDOWN_H

#include "validate/benchmarks.h"

/* The median of the runs in which the machine was calmest. */
double calm_time(const Benchmark *benchmark);

/* It looks slower, but the machine is less calm than it was for the baseline. */
bool is_in_doubt(const Benchmark *now, const Benchmark *before, double threshold);

/* By its times, and also once the machine is allowed for. */
bool is_slower(const Benchmark *now, const Benchmark *before, double threshold);

#endif
