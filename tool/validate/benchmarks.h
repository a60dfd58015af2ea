/* The results of benchmarks over several runs: measuring them, and keeping them in a baseline. */
#ifndef VALIDATE_BENCHMARKS_H
#define VALIDATE_BENCHMARKS_H

#include "validate/ranks.h"

enum { BENCH_RUNS = 9 };

typedef struct {
    guint64 calls, allocations, worst; /* no calls: they were not counted */
} Counts;

typedef struct {
    const char *name;
    const char *program;       /* NULL in a baseline */
    Counts fewest, most;       /* over the runs; a baseline has only the most */
    Numbers times, yardsticks; /* in nanoseconds, one of each for a run; none where times mean nothing */
} Benchmark;

typedef struct {
    LIST(Benchmark *) items;
    GHashTable *by_name;
    const char *machine;
} Benchmarks;

Benchmarks benchmarks_new(void); /* of this machine */
Benchmark *benchmarks_add(Benchmarks *all, const char *name);

/* Adds a run of the program's benchmarks, or of the named ones. False after an error. */
bool benchmarks_run(Benchmarks *all, const char *program, Names names);

/* Whether a call makes more allocations by `later` than by `earlier`. */
bool counts_exceed(Counts later, Counts earlier);

/* False after an error. */
bool baseline_read(const char *path, Benchmarks *into);
bool baseline_write(const char *path, const Benchmarks *all);

#endif
