/* The checker against the oracle, on seeded histories that are linearizable or a slip away from it. */
#include "models.h"

#include <string.h>
#include <testkit/criterion.h>
#include <testkit/random.h>

enum { MOST_CALLS = 400, LONGEST = 6 };

typedef struct {
    size_t count;
    unsigned keys, spread; /* a call reaches up to `spread` turns to either side of its effect */
    double pending, slips;
} recipe;

typedef struct {
    tk_history_call calls[MOST_CALLS];
    operation operations[MOST_CALLS];
    char answers[MOST_CALLS][LONGEST + 1];
    size_t count;
} history;

static span letter(tk_random *random) { return (span){&"abc"[tk_random_between(random, 0, 2)], 1}; }

/* Gives the operation the answer that `state` does. */
static void answer(operation *made, const unsigned char *state, size_t size, char *room) {
    memcpy(room, state, size);
    if (made->does == READ) made->value = (span){room, size};
    if (made->does == TAKE) made->value = (span){room, size > 0};
    made->swapped = size == 1 && *room == *made->expected.start;
}

static void generate(tk_random *random, recipe how, history *into) {
    unsigned char states[3][LONGEST + 1] = {{0}};
    size_t sizes[3] = {0};
    uint64_t actions = tk_random_between(random, 1, 31) | 1 << WRITE;
    bool hints = tk_random_chance(random, 0.7);
    into->count = how.count;
    for (size_t i = 0; i < how.count; i++) {
        operation *made = &into->operations[i];
        tk_history_call *call = &into->calls[i];
        *call = (tk_history_call){made, how.spread + i - tk_random_between(random, 0, how.spread),
                                  how.spread + i + tk_random_between(random, 0, how.spread),
                                  .key = tk_random_between(random, 1, how.keys) - 1};
        size_t *size = &sizes[call->key];
        do made->does = (action)tk_random_between(random, READ, TAKE);
        while (!(actions >> made->does & 1) || (made->does == APPEND && *size == LONGEST));
        made->value = letter(random);
        made->expected = letter(random);
        answer(made, states[call->key], *size, into->answers[i]);
        call->pending = tk_random_chance(random, how.pending);
        if (!call->pending || tk_random_chance(random, 0.5)) string_step(states[call->key], size, call);
        if (tk_random_chance(random, how.slips)) {
            made->value = letter(random);
            made->swapped = !made->swapped;
        }
        call->reads_only = hints && only_reads(made, call->pending);
    }
    tk_random_shuffle(random, into->calls, how.count, sizeof *into->calls);
}

static tk_linearizability verdict_on(const history *all, unsigned chosen) {
    tk_history_call calls[32];
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (chosen >> i & 1) calls[count++] = all->calls[i];
    return oracle_verdict(string_step, calls, count, SIZE_MAX);
}

static bool fails_with_any_others(const history *all, unsigned conflict) {
    unsigned others = ((1U << all->count) - 1) & ~conflict;
    for (unsigned added = others; added; added = (added - 1) & others)
        if (verdict_on(all, conflict | added) == TK_LINEARIZABLE_YES) return false;
    return verdict_on(all, conflict) == TK_LINEARIZABLE_NO;
}

static void compare_verdicts(tk_test *t, recipe how, unsigned rounds) {
    static history all;
    unsigned seen[3] = {0};
    for (unsigned round = 0; round < rounds; round++) {
        generate(tk_test_random(t), how, &all);
        tk_linearizability verdict = tk_linearize(t, .model = &string_model, .calls = all.calls,
                                                  .count = all.count, .verdict_only = true)
                                         .verdict;
        tk_equal(t, verdict, oracle_verdict(string_step, all.calls, all.count, SIZE_MAX));
        seen[verdict]++;
    }
    tk_true(t, seen[TK_LINEARIZABLE_YES] > rounds / 10 && seen[TK_LINEARIZABLE_NO] > rounds / 10);
}

TK_TEST(verdicts, short_and_crowded) { compare_verdicts(t, (recipe){10, 1, 4, 0.15, 0.25}, 4000); }
TK_TEST(verdicts, several_keys) { compare_verdicts(t, (recipe){30, 3, 6, 0.1, 0.06}, 1000); }
TK_TEST(verdicts, long_with_slots_reused) { compare_verdicts(t, (recipe){300, 1, 2, 0.005, 0.008}, 100); }

TK_TEST(conflicts, are_evidence_and_need_every_call) {
    static history all;
    for (unsigned found = 0; found < 300;) {
        generate(tk_test_random(t), (recipe){8, 1 + found % 2, 2, 0.1, 0.2}, &all);
        tk_linearize_result result =
            tk_linearize(t, .model = &string_model, .calls = all.calls, .count = all.count);
        if (result.verdict != TK_LINEARIZABLE_NO) continue;
        found++;
        unsigned conflict = 0;
        for (size_t i = 0; i < result.conflict_count; i++) conflict |= 1U << result.conflict[i];
        tk_true(t, result.conflict_is_minimal);
        tk_true(t, fails_with_any_others(&all, conflict));
        for (size_t i = 0; i < result.conflict_count; i++)
            tk_true(t, !fails_with_any_others(&all, conflict & ~(1U << result.conflict[i])));
    }
}

TK_TEST(memory, a_limit_is_kept_and_never_changes_a_verdict) {
    static history all;
    unsigned undecided = 0, rounds = 600;
    for (unsigned round = 0; round < rounds; round++) {
        generate(tk_test_random(t), (recipe){24, 2, 6, 0.1, 0.06}, &all);
        size_t limit = tk_random_between(tk_test_random(t), 1, 40000);
        tk_linearize_result result = tk_linearize(t, .model = &string_model, .calls = all.calls,
                                                  .count = all.count, .memory_limit = limit);
        tk_true(t, result.peak_memory <= limit);
        undecided += result.verdict == TK_LINEARIZABLE_UNKNOWN;
        if (result.verdict != TK_LINEARIZABLE_UNKNOWN)
            tk_equal(t, result.verdict, oracle_verdict(string_step, all.calls, all.count, SIZE_MAX));
    }
    tk_true(t, undecided > 0 && undecided < rounds);
}
