/* The pass for strings that must stay alike: it makes one change at the same place in all of them. */
#include "engine/shrink.h"

#include "engine/stream.h"

enum { FEW_STEPS = 16, MOST_RUNS = 16, SHORTEST = 3 };

/* The bytes from `from` on of each string in a pool. They are cut out, or else become the simplest letter. */
typedef struct {
    unsigned pool;
    size_t from, count;
    bool cuts;
} columns;

/* Zero unless the pool has strings that differ, since the other passes deal with equal ones. */
static size_t width_of(const tk_tape *tape, unsigned pool) {
    size_t width = 0, length = 0, value = 0, first = SIZE_MAX;
    bool differ = false;
    for (size_t at = 0; at < tape->count; at++) {
        if (tape->choices[at].extent) value = at;
        length = tape->choices[at].mark == TK_MARK_BYTE && tape->choices[value].pool == pool ? length + 1 : 0;
        if (length > width) width = length;
        if (length != 1) continue;
        if (first == SIZE_MAX)
            first = value;
        else
            differ |= first == value || !tk_same_value(tape, first, value);
    }
    return differ ? width : 0;
}

static bool try_columns(tk_shrinker *shrinker, columns wanted) {
    const tk_tape *best = shrinker->best;
    tk_tape *candidate = tk_worker_candidate(shrinker->worker);
    size_t length_at = 0, column = 0;
    unsigned pool = 0;
    bool differs = false;
    candidate->count = 0;
    for (size_t at = 0; at < best->count; at++) {
        tk_choice own = best->choices[at];
        if (own.extent) pool = own.pool;
        if (own.mark == TK_MARK_LENGTH) length_at = candidate->count, column = 0;
        bool is_hit =
            own.mark == TK_MARK_BYTE && pool == wanted.pool && column++ - wanted.from < wanted.count;
        if (is_hit && wanted.cuts && candidate->choices[length_at].value) {
            candidate->choices[length_at].value--;
            differs = true;
            continue;
        }
        if (is_hit && !wanted.cuts && own.value) own.value = 0, differs = true;
        tk_tape_append(candidate, &own, 1);
    }
    return differs && tk_shrink_try_candidate(shrinker);
}

/* From the end, in ever shorter runs. */
static void sweep(tk_shrinker *shrinker, columns place) {
    for (place.count = width_of(shrinker->best, place.pool); place.count; place.count /= 2) {
        size_t end = width_of(shrinker->best, place.pool);
        for (size_t misses = 0; end && misses < MOST_RUNS && tk_shrink_goes_on(shrinker); end = place.from) {
            place.from = end > place.count ? end - place.count : 0;
            misses += !try_columns(shrinker, place);
        }
    }
}

void tk_shrink_columns(tk_shrinker *shrinker) {
    for (unsigned pool = 0; pool < TK_POOLS && tk_tape_steps(shrinker->best) <= FEW_STEPS; pool++) {
        if (width_of(shrinker->best, pool) < SHORTEST) continue;
        sweep(shrinker, (columns){pool, .cuts = true});
        sweep(shrinker, (columns){pool, .cuts = false});
    }
}
