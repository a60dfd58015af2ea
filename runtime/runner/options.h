/* The command line and environment of a test program. */
#ifndef TK_RUNNER_OPTIONS_H
#define TK_RUNNER_OPTIONS_H

#include "core/arena.h"
#include "runner/formats.h"

#include <stdint.h>

enum { TK_EXIT_PASSED = 0, TK_EXIT_FAILED = 1, TK_EXIT_USAGE = 2, TK_EXIT_SKIPPED = 77 };

typedef enum tk_action {
    TK_ACTION_RUN,
    TK_ACTION_LIST,
    TK_ACTION_LIST_LABELS,
    TK_ACTION_HELP,
    TK_ACTION_VERSION
} tk_action;

typedef struct tk_words {
    const char **items;
    size_t count;
} tk_words;

typedef struct tk_options {
    const char *program;
    tk_action action;
    tk_words patterns, labels;
    const char *filter; /* an extended glob, or NULL */
    uint64_t seed;
    const char *timeout_text; /* NULL unless --timeout was given */
    double timeout;           /* seconds; zero is no limit */
    bool strict, fail_fast, always_succeed, quiet, verbose, ignore_warnings;
    const char *reports[TK_FORMAT_COUNT]; /* a path, "-" for standard output, or NULL */
    const char *bench_json, *bench_html;  /* paths, or NULL */
    tk_words for_criterion;               /* a command line, from the program's name on */
    bool needs_workers;                   /* an option that only Criterion's runner can honour */
    tk_arena arena;
} tk_options;

/* False after saying what is wrong. The caller frees the options either way. */
bool tk_options_parse(tk_options *options, int argc, char **argv);
void tk_options_run_serially(tk_options *options);
void tk_options_free(tk_options *options);
void tk_options_print_help(const tk_options *options);

/* Prints `program: error: ...` and returns false. */
bool tk_options_error(const tk_options *options, const char *format, ...) TK_PRINTF(2, 3);

#endif
