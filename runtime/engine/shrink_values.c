/* The passes that make values and lists smaller. */
#include "engine/shrink.h"

#include "core/own.h"

#include <string.h>

enum { SCANNED = 8, SHORT_TAPE = 600, LONGEST_ELEMENT = 4, WIDEST_ITEM = 12, ORDERED_FORMS = 2 };

static size_t extent_at(const tk_tape *tape, size_t at) {
    return tape->choices[at].extent ? tape->choices[at].extent : 1;
}

/* A change within the value at `at`: from `offset`, `count` choices become `value`, and `cut` go after a
 * `gap`. Unless it is zero, the choice after those `count` becomes `next`. */
typedef struct {
    size_t at, offset, count;
    uint64_t value;
    size_t gap, cut;
    bool everywhere;
    uint64_t next;
} change;

static bool try_change(tk_shrinker *shrinker, change wanted) {
    const tk_tape *best = shrinker->best;
    size_t extent = wanted.at < best->count ? extent_at(best, wanted.at) : 0,
           kept = wanted.offset + wanted.count + wanted.gap;
    if (kept + wanted.cut + (wanted.next != 0) > extent || wanted.at + extent > best->count) return false;
    tk_choice *with =
        memcpy(tk_own_alloc(extent * sizeof *with, 0), &best->choices[wanted.at], extent * sizeof *with);
    bool differs = wanted.cut;
    for (size_t i = wanted.offset; i < wanted.offset + wanted.count; i++) {
        differs |= with[i].value != wanted.value;
        with[i].value = wanted.value;
    }
    if (wanted.next) with[wanted.offset + wanted.count].value = wanted.next;
    memmove(with + kept, with + kept + wanted.cut, (extent - kept - wanted.cut) * sizeof *with);
    bool is_better =
        differs && TK_TRY(shrinker, {wanted.at, extent, with, extent - wanted.cut, wanted.everywhere});
    tk_own_free(with);
    return is_better;
}

static uint64_t value_of(const tk_shrinker *shrinker, change place) {
    const tk_tape *best = shrinker->best;
    return place.at + place.offset < best->count ? best->choices[place.at + place.offset].value : 0;
}

/* The smallest are tried in turn, since a hash makes failure jump about. Then bits are cleared, which keeps a
 * remainder, and the rest is bisected. */
static void lower(tk_shrinker *shrinker, change place) {
    place.count = 1;
    for (place.value = 0; place.value < SCANNED && place.value < value_of(shrinker, place); place.value++)
        if (try_change(shrinker, place)) return;
    for (unsigned bit = 63; bit >= 3; bit--) {
        place.value = value_of(shrinker, place) & (((uint64_t)1 << bit) - 1);
        if (bit > 8 && bit % 8) continue;
        if (place.value >= SCANNED) try_change(shrinker, place);
    }
    place.value =
        value_of(shrinker, place) & -value_of(shrinker, place); /* its lowest bit keeps an alignment */
    if (place.value >= SCANNED) try_change(shrinker, place);
    for (uint64_t low = SCANNED - 1, high;
         (high = value_of(shrinker, place)) > low + 1 && tk_shrink_goes_on(shrinker);) {
        place.value = low + (high - low) / 2;
        if (!try_change(shrinker, place)) low = place.value;
    }
    /* A failure may skip one value, as it does where two numbers must differ. */
    place.value = value_of(shrinker, place) - 2;
    if (value_of(shrinker, place) < SCANNED + 2 || !try_change(shrinker, place)) return;
    /* It may skip every other one, and would then gain two in each round. */
    for (uint64_t stride = (uint64_t)1 << 63; stride > 1; stride /= 2) {
        place.value = value_of(shrinker, place) - stride;
        if (value_of(shrinker, place) > stride) try_change(shrinker, place);
    }
}

/* `place` is a float's form. The same magnitude is quite another number in a simpler one, so each size is
 * tried. */
static void reform(tk_shrinker *shrinker, change place) {
    lower(shrinker, place);
    place.count = 1;
    for (place.value = 0; place.value < ORDERED_FORMS && place.value < value_of(shrinker, place);
         place.value++)
        for (unsigned bits = 1; bits <= 64 && shrinker->best->count <= SHORT_TAPE; bits++) {
            place.next = UINT64_MAX >> (64 - bits);
            if (try_change(shrinker, place)) return;
        }
}

static size_t bytes_after(const tk_tape *tape, size_t at) {
    size_t count = 0;
    while (at + 1 + count < tape->count && tape->choices[at + 1 + count].mark == TK_MARK_BYTE) count++;
    return count;
}

/* `place` is a length. The end of the bytes goes first, and then runs of them from anywhere. */
static void shorten(tk_shrinker *shrinker, change place) {
    const tk_tape *best = shrinker->best;
    size_t at = place.at + place.offset;
    place.count = 1;
    for (place.cut = value_of(shrinker, place); place.cut; place.cut /= 2)
        for (size_t end = bytes_after(best, at);
             end >= place.cut && value_of(shrinker, place) >= place.cut;) {
            place.value = value_of(shrinker, place) - place.cut;
            place.gap = end - place.cut;
            bool is_better = try_change(shrinker, place);
            end = is_better || bytes_after(best, at) / place.cut <= 16 ? end - place.cut : 0;
        }
    try_change(shrinker,
               (change){place.at, place.offset + 1, bytes_after(best, at), .everywhere = place.everywhere});
}

/* `place` is a count. Nothing marks where an element ends, so each width is tried for the first and the last.
 */
static void thin(tk_shrinker *shrinker, change place) {
    place.count = 1;
    for (place.cut = 1;
         place.cut <= WIDEST_ITEM && value_of(shrinker, place) && tk_shrink_goes_on(shrinker);) {
        change first = place;
        first.value = value_of(shrinker, place) - 1;
        change last = first;
        last.gap = first.value * place.cut;
        if (!try_change(shrinker, first) && !(last.gap && try_change(shrinker, last))) place.cut++;
    }
}

static void simplify(tk_shrinker *shrinker, size_t at, bool everywhere) {
    const tk_tape *best = shrinker->best;
    if (extent_at(best, at) > 2)
        try_change(shrinker, (change){at, .count = extent_at(best, at), .everywhere = everywhere});
    for (size_t offset = 0;
         at + offset < best->count && offset < extent_at(best, at) && tk_shrink_goes_on(shrinker); offset++) {
        change place = {at, offset, .everywhere = everywhere};
        tk_mark mark = best->choices[at + offset].mark;
        if (mark == TK_MARK_COUNT) thin(shrinker, place);
        (mark == TK_MARK_LENGTH ? shorten : mark == TK_MARK_FORM ? reform : lower)(shrinker, place);
    }
}

/* In a long case most values do not matter, and go at once. */
static void flatten_pool(tk_shrinker *shrinker, unsigned pool) {
    const tk_tape *best = shrinker->best;
    tk_tape *candidate = tk_worker_candidate(shrinker->worker);
    for (uint64_t numbered = 0; numbered < 2; numbered++) {
        uint64_t number = 0;
        candidate->count = 0;
        for (size_t at = 0; at < best->count; at += extent_at(best, at)) {
            const tk_choice *own = &best->choices[at];
            bool is_flattened = own->extent && own->pool == pool, is_text = own->mark == TK_MARK_LENGTH;
            tk_choice flat[2] = {{.value = is_text ? numbered : numbered * (number++ % 2)}};
            flat[1].value = number++ % 2;
            if (is_flattened && own->extent > 1 && (!is_text || !numbered)) flat[1].value = 0;
            tk_tape_append(candidate, is_flattened ? flat : own,
                           is_flattened ? 1 + (is_text ? numbered : own->extent > 1) : extent_at(best, at));
        }
        if (tk_shrink_try_candidate(shrinker)) return;
    }
}

/* Keys that share a letter must often go on sharing it. */
static void lower_letters(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    tk_tape *candidate = tk_worker_candidate(shrinker->worker);
    for (uint64_t from = 1; from < 256 && best->count <= SHORT_TAPE; from++)
        for (uint64_t to = 0; to < from && to < 3; to++) {
            size_t found = 0;
            tk_tape_copy(candidate, best);
            for (tk_choice *choice = candidate->choices; choice < candidate->choices + candidate->count;
                 choice++)
                if (choice->mark == TK_MARK_BYTE && choice->value == from) choice->value = to, found++;
            if (found < 2 || tk_shrink_try_candidate(shrinker)) break;
        }
}

static void sort_neighbours(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    for (size_t at = 0; at < best->count && best->count <= SHORT_TAPE; at++) {
        const tk_choice *own = &best->choices[at];
        size_t next = at + extent_at(best, at);
        while (next < best->count && !(best->choices[next].extent && best->choices[next].pool == own->pool))
            next++;
        const tk_choice *other = &best->choices[next];
        if (own->extent && next < best->count && other->value <= own->value && !tk_same_value(best, at, next))
            TK_TRY(shrinker, {at, own->extent, other, other->extent, false},
                   {next, other->extent, own, own->extent, false});
    }
}

static bool is_repeated(const tk_tape *tape, size_t at) {
    for (size_t later = at + 1; later < tape->count; later++)
        if (tk_same_value(tape, at, later)) return true;
    return false;
}

void tk_shrink_values(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    if (tk_tape_steps(best)) flatten_pool(shrinker, TK_POOL_VALUES);
    for (size_t at = 0; at < best->count && tk_shrink_goes_on(shrinker); at++)
        if (tk_is_first_of_value(best, at) && is_repeated(best, at)) simplify(shrinker, at, true);
    for (size_t at = 0; at < best->count && tk_shrink_goes_on(shrinker);
         at += at < best->count ? extent_at(best, at) : 1)
        if (best->count <= SHORT_TAPE || best->choices[at].mark != TK_MARK_STEP)
            simplify(shrinker, at, false);
    lower_letters(shrinker);
    sort_neighbours(shrinker);
}

/* Where a number says how many follow, it goes down by one as one of those goes. */
static bool cut_counted(tk_shrinker *shrinker, size_t at) {
    const tk_tape *best = shrinker->best;
    tk_choice fewer = best->choices[at];
    size_t before = best->count, end = at + extent_at(best, at);
    if (!fewer.value-- || fewer.mark || fewer.value > before - end) return false;
    if (TK_TRY(shrinker, {at, 1, &fewer, 1, false})) return true;
    size_t after = tk_worker_window(shrinker->worker)->made.count, size = before > after ? before - after : 0;
    for (; size && end + size <= best->count && !tk_choice_is_boundary(best->choices[end]);
         end += extent_at(best, end))
        if (TK_TRY(shrinker, {at, 1, &fewer, 1, false}, {end, size, .with = NULL})) return true;
    return false;
}

static bool cut_elements(tk_shrinker *shrinker, size_t at, size_t count) {
    const tk_tape *best = shrinker->best;
    size_t end = at;
    for (; count && end < best->count && !tk_choice_is_boundary(best->choices[end]); count--)
        end += extent_at(best, end);
    return !count && TK_TRY(shrinker, {at, end - at, .with = NULL});
}

/* Only a hand-written body draws outside values, for the lists that it builds itself. */
void tk_shrink_lists(tk_shrinker *shrinker) {
    const tk_tape *best = shrinker->best;
    for (size_t at = 0; at < best->count && tk_shrink_goes_on(shrinker);) {
        const tk_choice *own = &best->choices[at];
        size_t before = shrinker->successes;
        if (!own->extent && !own->mark)
            for (size_t count = 2 * LONGEST_ELEMENT; count && shrinker->successes == before; count--)
                for (size_t run = count; cut_elements(shrinker, at, run);) run *= 2;
        if (shrinker->successes == before && own->pool == TK_POOL_NUMBERS) cut_counted(shrinker, at);
        if (shrinker->successes == before) at += extent_at(best, at);
    }
}
