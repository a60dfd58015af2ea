/* The results of a run, and the formats in which they are written. No format uses the heap. */
#ifndef TK_RUNNER_FORMATS_H
#define TK_RUNNER_FORMATS_H

#include "runner/output.h"

#include <stdint.h>

/* No string is NULL. */
typedef struct tk_result {
    const char *name;
    tk_verdict verdict;
    bool waived;            /* a skip that a strict run accepts */
    const char *assertions; /* lines for the failed assertions that Criterion has printed already */
    const char *text;       /* lines: why it failed or was skipped */
    const char *rerun;      /* the line that ends a failure */
    uint64_t milliseconds;
    uint64_t runs; /* simulated */
} tk_result;

typedef struct tk_results {
    tk_result *items;  /* in the order in which they ended */
    const char *shard; /* TESTKIT_SHARD, or NULL */
    size_t count, planned;
    size_t totals[TK_SKIPPED + 1]; /* by verdict */
} tk_results;

/* Each function may be NULL. */
typedef struct tk_format {
    const char *name;
    void (*begin)(tk_output *output, const tk_results *results);
    void (*add)(tk_output *output, const tk_result *result, size_t number);
    void (*end)(tk_output *output, const tk_results *results);
} tk_format;

enum { TK_FORMAT_TAP, TK_FORMAT_XML, TK_FORMAT_JSON, TK_FORMAT_COUNT };

tk_escape tk_xml_escape, tk_json_escape;

extern const tk_format tk_formats[TK_FORMAT_COUNT];
extern const tk_format tk_format_console, tk_format_verbose_console;

#endif
