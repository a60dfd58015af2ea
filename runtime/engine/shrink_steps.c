/* The passes that take steps out of a case. */
#include "engine/shrink.h"

enum { FEW_STEPS = 12, MOST_ACTIONS = 24, MOST_VALUES = 400 };

static size_t next_boundary(const tk_tape *tape, size_t at) {
    while (at < tape->count && !tk_choice_is_boundary(tape->choices[at])) at++;
    return at;
}

/* `count` steps from the one that begins at `at`, or as many as come before the end of the steps. */
static tk_edit removal(const tk_tape *tape, size_t at, size_t count) {
    size_t end = at;
    while (count-- && end < tape->count && tape->choices[end].mark == TK_MARK_STEP)
        end = next_boundary(tape, end + 1);
    return (tk_edit){at, end - at, .with = NULL};
}

static void remove_runs(tk_shrinker *shrinker, size_t length, size_t stride) {
    const tk_tape *best = shrinker->best;
    for (size_t at = next_boundary(best, 0); at < best->count && tk_shrink_goes_on(shrinker);) {
        tk_edit run = removal(best, at, length);
        if (!run.count || !tk_shrink_try(shrinker, &run, 1))
            at += run.count ? removal(best, at, stride).count : 1;
        at = next_boundary(best, at);
    }
}

/* Takes out every step that has the action or the value found at `sample`. */
static bool remove_all_like(tk_shrinker *shrinker, size_t sample) {
    const tk_tape *best = shrinker->best;
    tk_tape *candidate = tk_worker_candidate(shrinker->worker);
    bool is_action = best->choices[sample].mark == TK_MARK_STEP;
    candidate->count = 0;
    for (size_t at = 0, end; at < best->count; at = end) {
        end = next_boundary(best, at + 1);
        bool goes = is_action && best->choices[at].value == best->choices[sample].value;
        for (size_t i = at; i < end && !is_action; i++) goes |= tk_same_value(best, sample, i);
        if (!goes || best->choices[at].mark != TK_MARK_STEP)
            tk_tape_append(candidate, &best->choices[at], end - at);
    }
    return candidate->count < best->count && tk_shrink_try_candidate(shrinker);
}

static void remove_actions(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    uint64_t tried = 0;
    for (size_t at = 0; (at = next_boundary(best, at)) < best->count; at++) {
        uint64_t action = (uint64_t)1 << best->choices[at].value % 64;
        if (best->choices[at].mark == TK_MARK_STEP && !(tried & action) && remove_all_like(shrinker, at))
            at = SIZE_MAX;
        tried |= action;
    }
}

void tk_shrink_steps(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    if (!tk_tape_steps(best)) return;
    remove_actions(shrinker);
    for (size_t length = tk_tape_steps(best) / 2; length > 3; length /= 2)
        remove_runs(shrinker, length, length);
    for (size_t length = 1; length <= 3; length++) remove_runs(shrinker, length, 1);
    for (size_t at = 0, left = MOST_VALUES; at < best->count && left && tk_shrink_goes_on(shrinker); at++)
        if (best->choices[at].pool == TK_POOL_KEYS && tk_is_first_of_value(best, at) && left--)
            remove_all_like(shrinker, at);
}

/* With one step gone, another takes each other action, or each other value of the case. */
static bool rewire_step(tk_shrinker *shrinker, tk_edit gone, tk_edit step) {
    const tk_tape *best = shrinker->best;
    size_t actions = tk_worker_window(shrinker->worker)->actions;
    if (TK_TRY(shrinker, gone, step)) return true;
    for (uint64_t action = 0; action < actions && action < MOST_ACTIONS; action++)
        if (TK_TRY(shrinker, gone, {step.at, 1, &(tk_choice){action, .mark = TK_MARK_STEP}, 1, false}))
            return true;
    for (size_t at = step.at; at < step.at + step.count; at++)
        for (size_t other = 0; other < best->count && best->choices[at].extent; other++) {
            const tk_choice *own = &best->choices[at], *with = &best->choices[other];
            if (with->pool != own->pool || !tk_is_first_of_value(best, other) ||
                tk_same_value(best, at, other))
                continue;
            for (int everywhere = 0; everywhere < 2; everywhere++)
                if (TK_TRY(shrinker, gone, {at, own->extent, with, with->extent, everywhere})) return true;
        }
    return false;
}

void tk_shrink_rewire(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    if (tk_tape_steps(best) > FEW_STEPS) return;
    for (size_t at = 0; at < best->count; at++)
        for (size_t other = 0; other < best->count && best->choices[at].mark == TK_MARK_STEP; other++)
            if (other != at && best->choices[other].mark == TK_MARK_STEP &&
                rewire_step(shrinker, removal(best, at, 1), removal(best, other, 1)))
                return;
}
