/* The raw numbers of one benchmark. Times are in nanoseconds. */
#ifndef TK_BENCH_READINGS_H
#define TK_BENCH_READINGS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tk_series {
    double *values;
    size_t count, capacity;
} tk_series;

void tk_series_add(tk_series *series, double value);

/* By nearest rank; zero if there are no values. It sorts them. */
double tk_series_percentile(tk_series *series, double percent);

/* How many values a percentile wants: enough for ten to lie beyond it. */
size_t tk_percentile_wants(double percent);

/* The percentile or, with fewer values than it wants, the least that it could be once it has them. */
double tk_series_least_percentile(tk_series *series, double percent);

typedef struct tk_readings {
    size_t counted, allocations, most_allocations; /* calls, their allocations, and those of the worst */
    const void *allocator;                         /* the code that made the first of those */
    size_t calls;                                  /* that were timed together, in samples */
    double time;
    double busy, elapsed; /* processor time and real time of the samples, pauses included */
    tk_series samples;    /* the mean of each */
    tk_series yardsticks; /* how long some fixed work took between them */
    tk_series singles;    /* calls that were timed one by one */
} tk_readings;

void tk_readings_merge(tk_readings *into, const tk_readings *more);
void tk_readings_forget_times(tk_readings *readings);
void tk_readings_free(tk_readings *readings);

#endif
