/* The rank test of Mann and Whitney, which assumes nothing about how times are distributed. */
#ifndef VALIDATE_RANKS_H
#define VALIDATE_RANKS_H

#include "support/pool.h"

typedef LIST(double) Numbers;

/* The chance that `later` would outrank `earlier` times `factor` as far as it does, if both came from one
 * source. */
double chance_of_ranks(Numbers earlier, double factor, Numbers later);

double median_of(Numbers numbers);

#endif
