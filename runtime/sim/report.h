/* What a search says and leaves behind. */
#ifndef TK_SIM_REPORT_H
#define TK_SIM_REPORT_H

#include "sim/watcher.h"

typedef struct tk_totals {
    size_t runs, voids;
    tk_time elapsed;    /* virtual */
    tk_run_tally tally; /* `threads` is the most in a run */
} tk_totals;

void tk_totals_add(tk_totals *totals, const tk_run_record *record);
void tk_totals_print(const tk_watcher *watcher, const tk_totals *totals);

/* A line on standard error. `budget` may be zero. */
void tk_report_progress(const tk_watcher *watcher, const tk_totals *totals, tk_time spent, tk_time budget);

/* The last run was narrated. These fail the test with it, and write its timeline and its trace. */
void tk_report_failure(const tk_watcher *watcher, const char *class_name, const char *stem);
void tk_report_trace(const tk_watcher *watcher, const char *directory, const char *stem);

/* Skips the test, or for an extra search says why it has stopped. */
void tk_report_escape(const tk_watcher *watcher);

const char *tk_ending_name(tk_ending ending);

#endif
