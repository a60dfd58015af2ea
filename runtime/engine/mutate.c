/* Changes a saved case step by step, so that a fuzzer keeps its keys and its order while it varies the rest.
 *
 * A saved case does not say which numbers belong together. A number that has at least as many after it in its
 * step may be the length of a text. */
#include "engine/corpus.h"

#include <string.h>

enum {
    ACTIONS = 240,
    LONGEST_RUN = 8,
    MOST_REPEATS = 40,
    LONGEST_TEXT = 600,

    FEW = 4
};

typedef struct {
    const tk_choice *start;
    size_t count;
} stretch;

typedef struct {
    tk_random random;
    tk_tape *into;
    tk_byte_mutator *mutate_bytes;
} mutation;

static uint64_t below(mutation *now, uint64_t count) { return tk_random_between(&now->random, 0, count - 1); }

static void add(mutation *now, uint64_t value, tk_mark mark) {
    tk_tape_append(now->into, &(tk_choice){value, .mark = mark}, 1);
}

/* Where the step of this number begins, or else where the steps end. */
static size_t step_at(const tk_tape *tape, size_t number) {
    size_t at = 0;
    while (at < tape->count && tape->choices[at].mark != TK_MARK_END &&
           (tape->choices[at].mark != TK_MARK_STEP || number--))
        at++;
    return at;
}

static stretch steps_of(const tk_tape *tape, size_t first, size_t count) {
    size_t start = step_at(tape, first);
    return (stretch){tape->choices + start, step_at(tape, first + count) - start};
}

static void add_invented(mutation *now) {
    add(now, below(now, ACTIONS), TK_MARK_STEP);
    for (size_t values = 0; values < 3; values++) {
        size_t length = below(now, FEW);
        add(now, length, TK_MARK_NONE);
        while (length--) add(now, below(now, FEW), TK_MARK_NONE);
    }
}

/* Letters count from 'a'. Text has no NUL, so there those before 'a' are one less than in bytes. */
static void add_mutated_text(mutation *now, stretch text) {
    uint8_t bytes[LONGEST_TEXT];
    unsigned first = (unsigned)below(now, 2), letters = 256 - first;
    tk_word word = tk_words_pick(tk_random_next(&now->random));
    size_t length = word.length <= LONGEST_TEXT && !below(now, 4) ? word.length : 0;
    if (length) {
        memcpy(bytes, word.start, length);
    } else {
        for (; length < text.count; length++)
            bytes[length] = (uint8_t)(first + (text.start[length].value + 'a' - first) % letters);
        if (length < LONGEST_TEXT && (!length || !below(now, 4)))
            bytes[length++] = (uint8_t)(' ' + below(now, '~' - ' ' + 1));
        else if (!below(now, 3))
            bytes[below(now, length)] = (uint8_t)(' ' + below(now, '~' - ' ' + 1));
        else
            length = now->mutate_bytes(
                bytes, length, below(now, 8) && length + 8 < LONGEST_TEXT ? length + 8 : LONGEST_TEXT);
    }
    add(now, length, TK_MARK_NONE);
    for (size_t i = 0; i < length; i++) add(now, (bytes[i] + letters - 'a') % letters, TK_MARK_NONE);
}

static uint64_t mutated_number(mutation *now, uint64_t number) {
    switch (below(now, 4)) {
    case 0: return below(now, (uint64_t)FEW * FEW);
    case 1: return number ^ (uint64_t)1 << below(now, 1 + below(now, 64));
    default: now->mutate_bytes((uint8_t *)&number, below(now, 2) ? 4 : 8, sizeof number); return number;
    }
}

/* One input of a step, and what has taken its place. */
typedef struct {
    size_t offset;
    stretch old, new;
} variation;

static variation add_varied(mutation *now, stretch step) {
    size_t at = 1;
    bool is_text = below(now, 2);
    while (at < step.count && !below(now, 3))
        at += 1 + (is_text && step.start[at].value < step.count - at ? step.start[at].value : 0);
    uint64_t value = at < step.count ? step.start[at].value : 0;
    is_text &= at < step.count && value < step.count - at && value <= LONGEST_TEXT;
    stretch old = {step.start + at, (at < step.count) + (is_text ? value : 0)};
    tk_tape_append(now->into, step.start, at);
    size_t start = now->into->count;
    if (is_text)
        add_mutated_text(now, (stretch){old.start + 1, value});
    else
        add(now, mutated_number(now, value), TK_MARK_NONE);
    stretch new = {now->into->choices + start, now->into->count - start};
    tk_tape_append(now->into, old.start + old.count, step.count - at - old.count);
    return (variation){at, old, new};
}

/* Later steps that had the same input in that place still have, as the reads of a key must. */
static void add_following(mutation *now, stretch rest, variation change) {
    for (size_t at = 0, offset = 0; at < rest.count; at++, offset++) {
        if (rest.start[at].mark) offset = 0;
        bool is_same = change.old.count && offset == change.offset && change.old.count <= rest.count - at;
        for (size_t i = 0; is_same && i < change.old.count; i++)
            is_same = !rest.start[at + i].mark && rest.start[at + i].value == change.old.start[i].value;
        tk_tape_append(now->into, is_same ? change.new.start : rest.start + at,
                       is_same ? change.new.count : 1);
        at += is_same ? change.old.count - 1 : 0;
    }
}

/* Another action on the same inputs, as a read after a write is. */
static void add_redirected(mutation *now, stretch step) {
    add(now, below(now, ACTIONS), TK_MARK_STEP);
    tk_tape_append(now->into, step.start + 1, step.count - 1);
}

/* Repeats that count up in one place fill a container. */
static void add_repeats(mutation *now, stretch run) {
    size_t counter = below(now, run.count);
    for (size_t repeat = 1, count = 1 + below(now, MOST_REPEATS); repeat <= count; repeat++)
        for (size_t i = 0; i < run.count; i++)
            add(now, run.start[i].value + (i == counter && !run.start[i].mark ? repeat : 0),
                run.start[i].mark);
}

/* The first three take the place of what was there. */
typedef enum { VARY, VARY_ALL, REMOVE, INVENT, BORROW, REDIRECT, RELATE, REPEAT } way;

void tk_corpus_mutate(const tk_tape *from, const tk_tape *donor, tk_tape *into, uint64_t seed,
                      tk_byte_mutator *mutate_bytes) {
    static const way ways[] = {VARY,   VARY_ALL, VARY_ALL, VARY_ALL, REMOVE, REMOVE,
                               INVENT, BORROW,   REDIRECT, REDIRECT, RELATE, REPEAT};
    mutation now = {tk_random_from_seed(seed), into, mutate_bytes};
    way chosen = ways[below(&now, sizeof ways / sizeof *ways)];
    if (chosen == REPEAT && below(&now, 8)) chosen = REDIRECT; /* long cases are slow ones */
    size_t steps = tk_tape_steps(from), lenders = tk_tape_steps(donor);
    if (chosen <= REMOVE ? !steps : !lenders) chosen = INVENT;
    size_t place = chosen <= REMOVE ? below(&now, steps)
                   : below(&now, 2) ? below(&now, steps + 1)
                                    : steps,
           lent = below(&now, lenders + !lenders),
           length = 1 + below(&now, 1 + below(&now, chosen == REMOVE ? steps : LONGEST_RUN));
    stretch run = steps_of(donor, lent, length),
            sample = chosen <= REMOVE ? steps_of(from, place, 1) : steps_of(donor, lent, 1);
    size_t end = step_at(from, place + (chosen == REMOVE ? length : chosen < REMOVE));
    variation change = {0};
    into->count = 0;
    tk_tape_append(into, from->choices, step_at(from, place));
    if (chosen == VARY || chosen == RELATE) add_varied(&now, sample);
    if (chosen == VARY_ALL) change = add_varied(&now, sample);
    if (chosen == INVENT) add_invented(&now);
    if (chosen == BORROW) tk_tape_append(into, run.start, run.count);
    if (chosen == REDIRECT) add_redirected(&now, sample);
    if (chosen == REPEAT) add_repeats(&now, run);
    add_following(&now, (stretch){from->choices + end, from->count - end}, change);
}
