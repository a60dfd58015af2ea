/* Collects the results of a run, writes them wherever they were asked for, and decides the exit status. */
#ifndef TK_RUNNER_REPORT_H
#define TK_RUNNER_REPORT_H

#include "runner/options.h"

typedef struct tk_destination {
    const tk_format *format;
    tk_output output;
} tk_destination;

typedef struct tk_report {
    const tk_options *options;
    tk_results results;
    bool spoiled; /* something outside any one result has failed the run */
    tk_destination destinations[TK_FORMAT_COUNT + 1];
    size_t destination_count;
    tk_arena arena;
} tk_report;

/* If a format takes standard output, what the program prints there goes to standard error from now on.
 * NULL, after saying why, if a file cannot be written. */
tk_report *tk_report_open(const tk_options *options, size_t planned);

/* The line that tells how to run one test again. The report owns it. */
const char *tk_report_rerun(tk_report *report, const char *name);

/* The result's strings must last until the end. These two are safe in a signal handler, unless the result is
 * a skip. The second returns the exit status. */
void tk_report_add(tk_report *report, tk_result result);
int tk_report_end(tk_report *report);

void tk_report_free(tk_report *report);

/* A monotonic clock for durations. */
uint64_t tk_report_milliseconds(void);

#endif
