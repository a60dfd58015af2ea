/* The search for an order of the calls on one key. */
#ifndef TK_LINEARIZE_SEARCH_H
#define TK_LINEARIZE_SEARCH_H

#include "core/test.h"
#include "linearize/states.h"
#include "linearize/timeline.h"

/* What the searches of one history share. */
typedef struct tk_checker {
    tk_test *t;
    const tk_history_model *model;
    tk_search_memory memory;
    tk_scratch_state scratch;
    const tk_history_call *false_reader; /* a `reads_only` call that changed the state */
} tk_checker;

typedef struct tk_finding {
    tk_linearizability verdict;
    bool out_of_memory; /* and not out of work */
    size_t work;        /* roughly, the calls that it tried */
    uint64_t stuck_at;  /* after a no: the return that the best order did not get past */
} tk_finding;

/* `members` are sorted by return, with pending ones last. It gives up after `most_work`. */
tk_finding tk_search(tk_checker *checker, const tk_member *members, size_t count, size_t most_work);

/* After the `finding` of a no: makes all the members optional that the no does not need. False if it gave up
 * on some. `trial` is room for as many members. */
bool tk_narrow_conflict(tk_checker *checker, tk_member *members, tk_member *trial, size_t count,
                        tk_finding finding);

#endif
