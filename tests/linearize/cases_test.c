/* The checker on histories written by hand, and on bad input. */
#include "models.h"

#include <string.h>
#include <testkit/criterion.h>

#define DOES(action, text) (&(operation){action, .value = {text, sizeof(text) - 1}})
#define COUNT(array) (sizeof(array) / sizeof *(array))

TK_TEST(cases, no_calls_are_linearizable) { tk_linearizable(t, .model = &string_model); }

TK_TEST(cases, a_stale_read_is_shown_with_the_write_that_it_missed) {
    const tk_history_call calls[] = {{DOES(WRITE, "old"), 10, 20, .thread = 2},
                                     {DOES(READ, "old"), 25, 45, .thread = 1},
                                     {DOES(WRITE, "new"), 30, 40, .thread = 2},
                                     {DOES(READ, "old"), 50, 60, .thread = 1},
                                     {DOES(READ, "new"), 70, 80, .thread = 1}};
    tk_linearize_result result =
        tk_linearize(t, .model = &string_model, .calls = calls, .count = COUNT(calls));
    tk_equal(
        t, result.report,
        "not linearizable: no order of these 2 calls fits the model, with or without any of the other 3\n"
        "  thread 1:\n    /* 3..4 */ read \"old\"\n"
        "  thread 2:\n    /* 1..2 */ write \"new\"");
    result = tk_linearize(t, .model = &(tk_history_model){.step = string_model.step}, .calls = calls,
                          .count = COUNT(calls));
    tk_true(t, strstr(result.report, "/* 3..4 */ calls[3]\n"));
}

TK_TEST(cases, a_pending_write_may_take_effect_late_but_only_once) {
    const tk_history_call calls[] = {{DOES(WRITE, "a"), 1, .pending = true},
                                     {DOES(READ, ""), 2, .returned = 3},
                                     {DOES(READ, "a"), 4, .returned = 5},
                                     {DOES(WRITE, "b"), 6, .returned = 7},
                                     {DOES(READ, "a"), 8, .returned = 9}};
    tk_linearizable(t, .model = &string_model, .calls = calls, .count = 4);
    tk_equal(t, tk_linearize(t, .model = &string_model, .calls = calls, .count = 5).conflict_count, 3);
}

TK_TEST(cases, each_key_starts_from_the_initial_state) {
    const tk_history_model model = {.initial = "ab", .initial_size = 2, .step = string_model.step};
    tk_history_call calls[] = {{DOES(TAKE, "a"), 1, 2, .key = 7}, {DOES(TAKE, "a"), 3, 4, .key = UINT64_MAX}};
    tk_linearizable(t, .model = &model, .calls = calls, .count = 2);
    calls[1].key = 7;
    tk_equal(t, tk_linearize(t, .model = &model, .calls = calls, .count = 2).verdict, TK_LINEARIZABLE_NO);
}

TK_TEST(cases, more_calls_are_open_than_a_word_has_bits) {
    enum { CROWD = 150 };
    static char names[CROWD + 1];
    static operation swaps[CROWD];
    static tk_history_call calls[CROWD + 2];
    for (size_t i = 0; i < CROWD; i++) {
        names[i + 1] = (char)(i + 1);
        swaps[i] = (operation){SWAP, {&names[i + 1], 1}, {&names[i], i > 0}, true};
        calls[i] = (tk_history_call){&swaps[i], 1, 1000 - i, .pending = i % 2};
    }
    calls[CROWD] = (tk_history_call){&(operation){READ, .value = {&names[CROWD], 1}}, 2000, .returned = 2001};
    calls[CROWD + 1] =
        (tk_history_call){&(operation){READ, .value = {&names[70], 1}}, 2002, .returned = 2003};
    tk_linearizable(t, .model = &string_model, .calls = calls, .count = CROWD + 1);
    tk_equal(t, tk_linearize(t, .model = &string_model, .calls = calls, .count = CROWD + 2).verdict,
             TK_LINEARIZABLE_NO);
}

TK_TEST(cases, memory_is_linear_in_a_long_history) {
    enum { LENGTH = 100000 };
    const operation *turns[] = {DOES(WRITE, "a"), DOES(READ, "a"), DOES(WRITE, "b"), DOES(READ, "b")};
    tk_history_call *calls = tk_alloc(t, LENGTH * sizeof *calls);
    for (size_t i = 0; i < LENGTH; i++) calls[i] = (tk_history_call){turns[i % 4], i, .returned = i + 2};
    tk_linearizable(t, .model = &string_model, .calls = calls, .count = LENGTH, .memory_limit = 200 * LENGTH);
}

/* Twenty appends at once have too many orders to rule out. */
static size_t add_hard_key(tk_history_call *calls) {
    static operation appends[20];
    static const operation never = {READ, .value = {"?", 1}};
    for (size_t i = 0; i < COUNT(appends); i++) {
        appends[i] = (operation){APPEND, .value = {&"abcdefghijklmnopqrst"[i], 1}};
        calls[i] = (tk_history_call){&appends[i], 1, .returned = 2};
    }
    calls[COUNT(appends)] = (tk_history_call){&never, 3, .returned = 4};
    return COUNT(appends) + 1;
}

TK_TEST(cases, a_hard_key_is_unknown_and_hides_no_other) {
    tk_history_call calls[32];
    size_t count = add_hard_key(calls);
    tk_linearize_result result =
        tk_linearize(t, .model = &string_model, .calls = calls, .count = count, .memory_limit = 1000000);
    tk_equal(t, result.verdict, TK_LINEARIZABLE_UNKNOWN);
    tk_true(t, strstr(result.report, "21 calls with key 0 within 1000000 bytes"));
    calls[count] = (tk_history_call){DOES(READ, "x"), 1, 2, .key = 1};
    result = tk_linearize(t, .model = &string_model, .calls = calls, .count = count + 1);
    tk_equal(t, result.verdict, TK_LINEARIZABLE_NO);
    tk_equal(t, result.conflict[0], count);
    tk_true(t, result.peak_memory < 10000000);
}

static char said[512];

static void assert_it(tk_test *t, void *options) {
    tk_linearizable_at(t, TK_HERE, *(tk_linearize_options *)options);
}

static void remember(tk_verdict verdict, const char *text, void *context) {
    (void)verdict, (void)context;
    strncpy(said, text, sizeof said - 1);
}

static void expect(tk_test *t, tk_verdict verdict, const char *text, tk_linearize_options options) {
    tk_equal(t, tk_run("inner", assert_it, &options, remember), verdict);
    tk_true(t, strstr(said, text));
}

#define EXPECT(verdict, text, ...) expect(t, verdict, text, (tk_linearize_options){__VA_ARGS__})
#define ONE_CALL(...) .model = &string_model, .calls = &(tk_history_call){__VA_ARGS__}, .count = 1

TK_TEST(cases, the_assertion_fails_on_no_and_skips_on_unknown) {
    EXPECT(TK_FAILED, "this call does not fit", ONE_CALL(.operation = DOES(READ, "x")));
    EXPECT(TK_SKIPPED, "raise .memory_limit", ONE_CALL(.operation = DOES(READ, "x")), .memory_limit = 1);
}

TK_TEST(cases, bad_input_is_named) {
    EXPECT(TK_FAILED, "needs a .model with a .step", .model = NULL);
    EXPECT(TK_FAILED, "no .calls", .model = &string_model, .count = 1);
    EXPECT(TK_FAILED, "calls[0] returned at 0, before it was called at 5", ONE_CALL(.called = 5));
    EXPECT(TK_FAILED, "calls[0] is .reads_only, but", ONE_CALL(DOES(WRITE, "x"), .reads_only = true));
}
