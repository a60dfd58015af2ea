/* The pass that leaves a dead end, by looking for the same class of failure among new and shorter cases. */
#include "engine/shrink.h"

#include "core/own.h"

enum { FEW_STEPS = 4, LONGEST = 40, CASES = 1000, TRIES = 3 };

/* Returns whether it is worth another try. */
static bool start_again(tk_shrinker *shrinker, uint64_t seed) {
    tk_tape *best = shrinker->best;
    tk_window *window = tk_worker_window(shrinker->worker);
    size_t steps = tk_tape_steps(best);
    window->coverage.cases = window->coverage.dropped = 0;
    tk_schedule schedule = {seed, .shards = 1, .cases = CASES,
                            .longest = steps <= LONGEST ? steps - 1 : LONGEST};
    tk_failure failure = tk_worker_search(shrinker->worker, schedule, shrinker->patience);
    if (failure != shrinker->failure) return failure;
    tk_tape before = {tk_own_alloc(best->count * sizeof(tk_choice), 0), .capacity = best->count};
    tk_tape_copy(&before, best);
    tk_tape_copy(best, &window->made);
    tk_tape_copy(tk_worker_candidate(shrinker->worker), best);
    /* It may have failed only for what the cases before it left behind. */
    bool is_better = tk_worker_try(shrinker->worker, shrinker->patience) == failure;
    if (is_better) tk_shrink_locally(shrinker);
    is_better &= tk_tape_steps(best) < steps;
    if (!is_better) tk_tape_copy(best, &before);
    shrinker->successes += is_better;
    tk_own_free(before.choices);
    return is_better;
}

void tk_shrink_afresh(tk_shrinker *shrinker) {
    tk_random seeds = {shrinker->attempts_left};
    for (int i = 0; i < TRIES && tk_tape_steps(shrinker->best) > FEW_STEPS && tk_shrink_goes_on(shrinker);
         i++)
        if (!start_again(shrinker, tk_random_next(&seeds))) return;
}
