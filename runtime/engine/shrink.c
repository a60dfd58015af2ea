/* Trying edits, and the order of the passes. */
#include "engine/shrink.h"

bool tk_same_value(const tk_tape *tape, size_t at, size_t other) {
    const tk_choice *left = &tape->choices[at], *right = &tape->choices[other];
    if (!left->extent || left->extent != right->extent || left->pool != right->pool) return false;
    for (size_t i = 0; i < left->extent; i++)
        if (left[i].value != right[i].value) return false;
    return true;
}

bool tk_is_first_of_value(const tk_tape *tape, size_t at) {
    for (size_t earlier = 0; earlier < at && tape->choices[at].extent; earlier++)
        if (tk_same_value(tape, at, earlier)) return false;
    return tape->choices[at].extent;
}

bool tk_shrink_try_candidate(tk_shrinker *shrinker) {
    if (tk_monotonic_now() > shrinker->deadline) shrinker->attempts_left = 0;
    if (!shrinker->attempts_left) return false;
    shrinker->attempts_left--;
    const tk_tape *made = &tk_worker_window(shrinker->worker)->made;
    if (tk_worker_try(shrinker->worker, shrinker->patience) != shrinker->failure ||
        !tk_tape_is_simpler(made, shrinker->best))
        return false;
    tk_tape_copy(shrinker->best, made);
    shrinker->successes++;
    return true;
}

bool tk_shrink_try(tk_shrinker *shrinker, const tk_edit *edits, size_t count) {
    const tk_tape *best = shrinker->best;
    tk_tape *candidate = tk_worker_candidate(shrinker->worker);
    if (!tk_shrink_goes_on(shrinker)) return false;
    candidate->count = 0;
    for (size_t at = 0; at < best->count;) {
        const tk_edit *edit = edits;
        while (edit < edits + count && edit->at != at &&
               !(edit->everywhere && tk_same_value(best, edit->at, at)))
            edit++;
        if (edit == edits + count) {
            candidate->choices[candidate->count] = best->choices[at++];
            candidate->count += candidate->count + 1 < candidate->capacity;
            continue;
        }
        tk_tape_append(candidate, edit->with, edit->with_count);
        at += edit->count;
    }
    return tk_shrink_try_candidate(shrinker);
}

void tk_shrink_locally(tk_shrinker *shrinker) {
    for (size_t before = SIZE_MAX, round = 0; shrinker->successes != before && tk_shrink_goes_on(shrinker);
         round++) {
        before = shrinker->successes;
        tk_shrink_steps(shrinker);
        tk_shrink_lists(shrinker);
        tk_shrink_columns(shrinker);
        tk_shrink_values(shrinker);
        if (shrinker->successes == before) tk_shrink_rewire(shrinker);
        /* Two numbers that must stay close would gain a little in every round, for ever. */
        if (shrinker->successes == before || round >= 2) tk_shrink_pairs(shrinker);
    }
}

bool tk_shrink(tk_shrinker *shrinker) {
    tk_shrink_locally(shrinker);
    bool is_whole = tk_shrink_goes_on(shrinker);
    if (shrinker->may_invent) tk_shrink_afresh(shrinker);
    return is_whole;
}
