/* Makes a failing tape as simple as it can, keeping the class of its failure. */
#ifndef TK_ENGINE_SHRINK_H
#define TK_ENGINE_SHRINK_H

#include "engine/worker.h"

typedef struct tk_shrinker {
    tk_worker *worker;
    tk_tape *best;
    tk_failure failure;
    tk_time patience, deadline;
    size_t attempts_left;
    size_t successes;
    bool may_invent; /* any case of the same class will do */
} tk_shrinker;

/* False if it was cut short. */
bool tk_shrink(tk_shrinker *shrinker);

/* The rest is shared by the passes. */

/* A run of choices on the best tape, and what takes its place. */
typedef struct tk_edit {
    size_t at, count;
    const tk_choice *with;
    size_t with_count;
    bool everywhere; /* it is a value, and each equal one is replaced too */
} tk_edit;

/* Runs the best tape with the edits, which must not overlap, and keeps the result if that is better. */
bool tk_shrink_try(tk_shrinker *shrinker, const tk_edit *edits, size_t count);
#define TK_TRY(shrinker, ...)                               \
    tk_shrink_try(shrinker, (const tk_edit[]){__VA_ARGS__}, \
                  sizeof((const tk_edit[]){__VA_ARGS__}) / sizeof(tk_edit))

/* The same for a candidate that the caller has built. */
bool tk_shrink_try_candidate(tk_shrinker *shrinker);

static inline bool tk_shrink_goes_on(const tk_shrinker *shrinker) { return shrinker->attempts_left; }

/* Whether equal values begin at these two places. */
bool tk_same_value(const tk_tape *tape, size_t at, size_t other);

/* Whether a value begins here, and no equal one before. */
bool tk_is_first_of_value(const tk_tape *tape, size_t at);

/* All that edit the best tape, until none helps. */
void tk_shrink_locally(tk_shrinker *shrinker);
void tk_shrink_afresh(tk_shrinker *shrinker);

void tk_shrink_steps(tk_shrinker *shrinker);
void tk_shrink_columns(tk_shrinker *shrinker);
void tk_shrink_values(tk_shrinker *shrinker);
void tk_shrink_lists(tk_shrinker *shrinker);

/* Dear changes of two things at once, for when nothing else helps. */
void tk_shrink_pairs(tk_shrinker *shrinker);
void tk_shrink_rewire(tk_shrinker *shrinker);

#endif
