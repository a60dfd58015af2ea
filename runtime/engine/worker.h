/* Runs cases in a fork, so that a crash, a hang or a sanitizer's report is a result like any other. */
#ifndef TK_ENGINE_WORKER_H
#define TK_ENGINE_WORKER_H

#include "engine/search.h"

typedef struct tk_worker tk_worker;

/* The test ends it. */
tk_worker *tk_worker_new(tk_test *t, const tk_property *property);

tk_window *tk_worker_window(const tk_worker *worker);

/* Where a tape is put to be tried. */
tk_tape *tk_worker_candidate(const tk_worker *worker);

/* Each leaves the choices of its last case in the window. `patience` is how long a case may stand still; zero
 * is for ever. After a failure, the next call starts a new process. */
tk_failure tk_worker_search(tk_worker *worker, tk_schedule schedule, tk_time patience);
tk_failure tk_worker_try(tk_worker *worker, tk_time patience);

/* Tries the candidate in a new process, with a journal, and with its output left on. */
tk_failure tk_worker_narrate(tk_worker *worker, tk_time patience);

/* Of the last call, and valid until the next. */
typedef struct tk_account {
    const char *messages, *journal, *hints;
    bool is_skipped, is_waived;
} tk_account;

tk_account tk_worker_account(const tk_worker *worker);

#endif
