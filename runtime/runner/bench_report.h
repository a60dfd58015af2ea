/* What a program says of its benchmarks once all have run. */
#ifndef TK_RUNNER_BENCH_REPORT_H
#define TK_RUNNER_BENCH_REPORT_H

#include "bench/measurement.h"
#include "runner/options.h"

/* Before the run, and after it. False after saying why. */
bool tk_bench_report_open(const tk_options *options);
bool tk_bench_report_write(const tk_options *options);

/* The benchmarks of one interface: a column for each subject, and a row for each benchmark of a method. */
typedef struct tk_grid {
    const char *title;
    const char **columns, **rows;
    size_t column_count, row_count;
    const tk_measurement **cells; /* row by row; NULL where a subject lacks that benchmark */
} tk_grid;

typedef struct tk_bench_results {
    const char *program;
    const char *obstacle; /* why the times mean little, or NULL */
    tk_measurements all;
    tk_grid *grids;
    size_t grid_count;
} tk_bench_results;

typedef void tk_bench_format(tk_output *output, const tk_bench_results *results);
tk_bench_format tk_bench_table, tk_bench_json, tk_bench_html;

/* The mean number of allocations, with decimals only if it needs them; "-" if they were not counted. */
tk_duration_words tk_allocations_text(const tk_measurement *measurement);

#endif
