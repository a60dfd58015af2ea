/* Running one generated check, wherever that happens. */
#ifndef TK_RUNNER_CHECK_H
#define TK_RUNNER_CHECK_H

#include "core/cases.h"

typedef struct tk_outcome {
    tk_verdict verdict;
    bool waived;
    uint64_t runs;
    tk_text text; /* the caller frees it */
} tk_outcome;

/* The guard must be armed. */
tk_outcome tk_check_run(const tk_case *check, uint64_t seed);

/* Takes the verdict and the report out of a finished test, and frees it. */
tk_outcome tk_outcome_of(tk_test *t);

#endif
