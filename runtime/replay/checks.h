/* The checks that `replay` and `differential-rollout` generate. */
#ifndef TK_REPLAY_CHECKS_H
#define TK_REPLAY_CHECKS_H

#include "replay/bout.h"
#include "suite/checks.h"

typedef struct tk_traces {
    const tk_reading *readings;
    size_t count;
} tk_traces;

void tk_check_replay(tk_test *t, const tk_trial *trial, tk_traces traces);
void tk_check_rollout(tk_test *t, const tk_trial *trial,
                      tk_traces traces); /* without any, it generates calls */
void tk_check_shadow(tk_test *t, const tk_suite *const *suites, size_t suite_count);

/* generate.c: a tk_bout_body that records cases on the trial's subject. */
typedef struct tk_generation {
    tk_trial trial;
    const char *tape;
    uint64_t seed;
    size_t cases;
} tk_generation;

void tk_generate_calls(tk_test *t, const void *context, tk_score *score);

/* evidence.c: describes the divergence or the crash of a bout over `traces`, adds the fewest calls that show
 * it to the journal, and saves them as a trace. `oracles` are subjects that may behave as the traces say. */
void tk_give_evidence(tk_test *t, const tk_bout *bout, tk_traces traces, const tk_source *oracles,
                      size_t oracle_count, tk_text *into);

#endif
