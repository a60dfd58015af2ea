/* Whether a benchmark has slowed, on a machine whose own speed varies. */
#ifndef VALIDATE_SLOWDOWN_H
#define VALIDATE_SLOWDOWN_H

#include "validate/benchmarks.h"

/* The median of the runs in which the machine was calmest. */
double calm_time(const Benchmark *benchmark);

/* Whether the calmest runs met a machine about as calm as the baseline's did. */
bool is_as_calm(const Benchmark *now, const Benchmark *before);

/* By the times of the calmest runs alone. */
bool looks_slower(const Benchmark *now, const Benchmark *before, double threshold);

/* Also once the machine is allowed for. */
bool is_slower(const Benchmark *now, const Benchmark *before, double threshold);

#endif
