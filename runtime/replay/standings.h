/* What the bouts of one subject add up to. */
#ifndef TK_REPLAY_STANDINGS_H
#define TK_REPLAY_STANDINGS_H

#include "replay/bout.h"

/* As a campaign's. */
typedef enum tk_ruling {
    TK_RULING_MATCH,
    TK_RULING_OBSERVATION_MISMATCH,
    TK_RULING_REFERENCE_INFRA_FAILURE,
    TK_RULING_CLONE_INFRA_FAILURE,
    TK_RULING_BOTH_INFRA_FAILURE,
    TK_RULING_HARNESS_ERROR,
} tk_ruling;

const char *tk_ruling_name(tk_ruling ruling);

typedef struct tk_standing {
    tk_source source;
    size_t calls, compared, diverged, abandoned;
    tk_method_score *methods;
    char first_reason[256];
    tk_bout_end end; /* of its last bout */
} tk_standing;

tk_standing tk_standing_new(tk_test *t, tk_source source);
void tk_standing_add(tk_standing *standing, const tk_bout *bout);

/* `threshold` is the percentage of compared calls that may diverge. */
tk_ruling tk_standing_rule(const tk_standing *standing, double threshold, bool has_reference_failed);

/* The rest of a line, and then a line for each method. */
void tk_standing_show(const tk_standing *standing, tk_text *into);

/* Each subject that has not been switched off with `skip NAME`. The test owns them. */
size_t tk_sources_of(tk_test *t, const tk_interface *interface, const char *name, tk_source **sources);

#endif
