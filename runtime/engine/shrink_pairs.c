/* The passes for numbers that depend on each other: by their sum, by their difference, or as counts. */
#include "engine/shrink.h"

enum { SHORT_TAPE = 200, PARTNERS = 6 };

static bool is_number(const tk_tape *tape, size_t at) {
    const tk_choice *own = &tape->choices[at];
    return own->extent && own->extent <= 2 && !own->mark;
}

static tk_edit change_to(size_t at, const tk_choice *with) { return (tk_edit){at, 1, with, 1, false}; }

/* The first goes down as far as it can, and the second goes as far up, or down with it. */
static void shift(tk_shrinker *shrinker, size_t at, size_t other, bool keeps_sum) {
    const tk_tape *best = shrinker->best;
    bool is_possible = false;
    for (uint64_t amount = 1; amount && other < best->count && tk_shrink_goes_on(shrinker);) {
        uint64_t first = best->choices[at].value, second = best->choices[other].value;
        bool is_better =
            amount <= first && amount <= (keeps_sum ? UINT64_MAX - second : second) &&
            TK_TRY(shrinker, change_to(at, &(tk_choice){.value = first - amount}),
                   change_to(other, &(tk_choice){.value = keeps_sum ? second + amount : second - amount}));
        /* One is tried first, so that a pair with no tie costs a single run. */
        amount = is_better && !is_possible ? (uint64_t)1 << 63 : is_better ? amount : amount / 2;
        is_possible |= is_better;
    }
}

/* One list fewer: the count at `at` goes down, and a list's count is added to that of the one before. */
static bool merge_lists(tk_shrinker *shrinker, size_t at) {
    const tk_tape *best = shrinker->best;
    const tk_choice fewer = {.value = best->choices[at].value - 1};
    for (size_t first = at + 1; first < best->count && best->choices[at].value > 1; first++) {
        if (!is_number(best, first) || (!best->choices[first].value && first > at + best->choices[at].extent))
            continue;
        for (size_t second = first + 1; second < best->count; second++) {
            const tk_choice *gone = &best->choices[second],
                            sum = {.value = best->choices[first].value + gone->value};
            if (is_number(best, second) && (gone->value || second == first + best->choices[first].extent) &&
                sum.value < SHORT_TAPE &&
                TK_TRY(shrinker, change_to(at, &fewer), change_to(first, &sum),
                       {second, gone->extent, .with = NULL}))
                return true;
        }
    }
    return false;
}

void tk_shrink_pairs(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    for (size_t at = 0; at < best->count && best->count <= SHORT_TAPE && tk_shrink_goes_on(shrinker); at++) {
        if (!is_number(best, at) || !best->choices[at].value) continue;
        if (!tk_tape_steps(best) && best->choices[at].value < best->count &&
            best->choices[at].pool == TK_POOL_NUMBERS && merge_lists(shrinker, at))
            return;
        for (size_t other = at + 1, left = PARTNERS; other < best->count && left; other++) {
            if (!is_number(best, other) || best->choices[other].pool != best->choices[at].pool) continue;
            left--;
            shift(shrinker, at, other, false);
            shift(shrinker, at, other, true);
        }
    }
}
