/* What a search has reached. It holds no pointer, so that processes can share it. */
#ifndef TK_ENGINE_COVERAGE_H
#define TK_ENGINE_COVERAGE_H

#include "core/text.h"

#include <stdbool.h>
#include <testkit/clock.h>
#include <testkit/tables.h>

enum { TK_MOST_TALLIES = 1024 };

typedef struct tk_tally {
    char name[96];
    bool is_stepped; /* a step of its own may call it */
    size_t outcomes[TK_STATUS_UNSUPPORTED + 1];
} tk_tally;

typedef struct tk_coverage {
    size_t cases, dropped, steps, longest;
    size_t depth;       /* to which every sequence was run */
    tk_time time_limit; /* that cut it short */
    char remark[256];
    size_t count;
    tk_tally tallies[TK_MOST_TALLIES]; /* the last takes all that find no room */
} tk_coverage;

/* The tally of a method or an action, which is listed from now on. */
tk_tally *tk_coverage_tally(tk_coverage *coverage, const char *name);
bool tk_coverage_knows(const tk_coverage *coverage, const char *name);

void tk_coverage_print(const tk_coverage *coverage, tk_text *into);

#endif
