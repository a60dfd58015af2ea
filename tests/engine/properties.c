/* Hand-written properties, one for each way in which a search can end. */
#include <testkit/criterion.h>

#include "user.h"

#include <criterion/new/assert.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROPERTY(suite, name, ...)                                       \
    static void suite##_##name(tk_test *t, void *context);               \
    TK_TEST(suite, name) { tk_for_all(t, suite##_##name, __VA_ARGS__); } \
    static void suite##_##name(tk_test *t, __attribute__((unused)) void *context)

#define USUAL .context = NULL

static bool is_large(tk_test *t) { return tk_draw_int(t, -1000, 1000000) >= 500; }

PROPERTY(fails, assertion, .replay = getenv("PINNED")) { tk_false(t, is_large(t) && !getenv("FIXED")); }

PROPERTY(fails, crash, USUAL) {
    if (is_large(t)) abort();
}

PROPERTY(fails, exit, USUAL) {
    if (is_large(t)) exit(0);
}

PROPERTY(fails, hang, .patience = TK_MILLISECONDS(300)) {
    if (is_large(t)) pause();
}

static char *volatile lost;

PROPERTY(fails, leak, USUAL) {
    if (is_large(t)) lost = malloc(24);
}

PROPERTY(fails, descriptor, USUAL) {
    if (is_large(t)) tk_at_least(t, open("/dev/null", O_RDONLY), 0);
}

PROPERTY(fails, sanitizer, USUAL) {
    lost = malloc(500);
    lost[tk_draw_int(t, 0, 505)] = 1;
    free(lost);
}

PROPERTY(fails, flaky, USUAL) {
    static int runs;
    is_large(t);
    tk_not_equal(t, ++runs, 50);
}

PROPERTY(fails, string, USUAL) { tk_less(t, strlen(tk_draw_string(t, 0, 40)), 3); }

PROPERTY(fails, bytes, USUAL) {
    tk_bytes bytes = tk_draw_bytes(t, 0, 40);
    tk_null(t, bytes.len ? memchr(bytes.ptr, 0xff, bytes.len) : NULL);
}

PROPERTY(fails, real, USUAL) { tk_less(t, tk_draw_double(t, -1e9, 1e9), 8); }

PROPERTY(fails, fraction, USUAL) {
    double number = tk_draw_double(t, 0, 1);
    tk_true(t, number < 0.3 || number > 0.9);
}

PROPERTY(fails, rounded, USUAL) {
    double number = tk_draw_double(t, -1e38, 1e38);
    tk_true(t, (float)number == number);
}

PROPERTY(fails, high_half, USUAL) {
    uint64_t number = tk_draw_uint(t, 0, UINT64_MAX);
    tk_true(t, !number || (uint32_t)number);
}

PROPERTY(fails, capital, USUAL) { tk_null(t, strchr(tk_draw_string(t, 0, 40), 'Q')); }

PROPERTY(fails, punctuation, USUAL) { tk_null(t, strchr(tk_draw_string(t, 0, 40), '%')); }

PROPERTY(fails, asserted, USUAL) { cr_assert_not(is_large(t), "too large"); }

PROPERTY(fails, expected, USUAL) { cr_expect(lt(i64, tk_draw_int(t, 0, 1000), 500)); }

PROPERTY(fails, described, USUAL) {
    User user = tk_draw_as(t, User);
    tk_false(t, tk_draw_as(t, Reply) == REPLY_BUSY && user.address.zip > 6);
}

PROPERTY(fails, boundary, USUAL) { tk_not_equal(t, tk_draw_int(t, INT64_MIN, INT64_MAX), INT64_MIN); }

PROPERTY(fails, prefix, USUAL) {
    const char *one = tk_draw_string(t, 0, 60), *other = tk_draw_string(t, 0, 60);
    size_t length = strlen(one);
    tk_false(t, length >= 5 && strspn(one, (char[]){*one, 0}) < length && strlen(other) > length &&
                    strncmp(one, other, length) == 0);
}

PROPERTY(misused, range, USUAL) { tk_draw_int(t, 2, 1); }

PROPERTY(misused, choice, USUAL) { tk_draw_choice(t, 0); }

PROPERTY(misused, assumption, USUAL) { tk_assume(t, tk_draw_int(t, 0, 9) > 9); }

PROPERTY(misused, nesting, USUAL) { tk_for_all(t, misused_range); }

TK_TEST(misused, outside) { tk_draw_bool(t); }

PROPERTY(passes, ranges, .cases = 2000) {
    int64_t low = tk_draw_int(t, INT64_MIN, INT64_MAX), high = tk_draw_int(t, low, INT64_MAX);
    tk_that(t, tk_draw_int(t, low, high), tk_is_at_least(low), tk_is_at_most(high));
    uint64_t least = tk_draw_uint(t, 0, UINT64_MAX);
    tk_at_least(t, tk_draw_uint(t, least, UINT64_MAX), least);
    double from = tk_draw_double(t, -INFINITY, INFINITY), to = tk_draw_double(t, from, INFINITY);
    tk_true(t, isfinite(from) && isfinite(to));
    tk_that(t, tk_draw_double(t, from, to), tk_is_at_least(from), tk_is_at_most(to));
    size_t shortest = tk_draw_choice(t, 9), longest = shortest + tk_draw_choice(t, 9), length = 0;
    tk_that(t, strlen(tk_draw_string(t, shortest, longest)), tk_is_at_least(shortest),
            tk_is_at_most(longest));
    tk_that(t, tk_draw_bytes(t, shortest, longest).len, tk_is_at_least(shortest), tk_is_at_most(longest));
    while (tk_draw_more(t, length, shortest, longest)) length++;
    tk_that(t, length, tk_is_at_least(shortest), tk_is_at_most(longest));
}

PROPERTY(passes, assumption, USUAL) {
    int64_t number = tk_draw_int(t, 0, 99);
    tk_assume(t, number % 2);
    tk_not_equal(t, number, 0);
}

PROPERTY(passes, cache, USUAL) {
    if (is_large(t) && !lost) lost = malloc(24);
}

PROPERTY(passes, ignored_leak, .ignores_leaks = true) { tk_not_null(t, lost = malloc(1)); }

PROPERTY(skips, inside, USUAL) { tk_skip(t, "no device"); }

/* The state is the history, as a letter for each step. */
typedef struct History {
    char letters[4001];
    size_t length;
} History;

#define LETTER(letter)                                  \
    static void add_##letter(tk_test *t, void *state) { \
        (void)t;                                        \
        History *history = state;                       \
        history->letters[history->length++] = *#letter; \
    }
LETTER(a)
LETTER(b)
LETTER(c)

static bool is_never(const void *state) { return !state; }

static void spell(tk_test *t, History *history) {
    static const tk_action actions[] = {{.name = "a", .run = add_a},
                                        {.name = "b", .run = add_b},
                                        {.name = "c", .run = add_c, .is_enabled = is_never}};
    tk_run_actions(t, actions, 3, history);
}

static bool ends_with_b(tk_test *t, void *state) {
    (void)t;
    const History *history = state;
    return history->letters[history->length - 1] == 'b';
}

static bool is_short(tk_test *t, void *state) {
    (void)t;
    return ((const History *)state)->length < 3;
}

static bool has_abba(tk_test *t, void *state) {
    (void)t;
    return strstr(((const History *)state)->letters, "abba");
}

#define LAW(name, law)            \
    PROPERTY(laws, name, USUAL) { \
        History history = {0};    \
        law;                      \
        spell(t, &history);       \
    }
LAW(kept, tk_after_every(t, "b", ends_with_b, &history))
LAW(after_every, tk_after_every(t, "b", is_short, &history))
LAW(eventually_after, tk_eventually_after(t, "a", 3, ends_with_b, &history))
LAW(never, tk_never(t, has_abba, &history))
LAW(misspelt, tk_after_every(t, "d", is_short, &history))

PROPERTY(fails, late, USUAL) {
    History history = {0};
    spell(t, &history);
    tk_less(t, history.length, 1200);
}

static void log_history(tk_test *t, void *context) {
    (void)context;
    History history = {0};
    spell(t, &history);
    (void)dprintf(*(int *)context, "%s\n", history.letters);
}

static int open_log(tk_test *t) {
    int log = open("log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    tk_at_least(t, log, 0);
    return log;
}

TK_TEST(logs, exhaustive) { tk_for_all(t, log_history, .context = &(int){open_log(t)}, .depth = 4); }

TK_TEST(logs, sampled) { tk_for_all(t, log_history, .context = &(int){open_log(t)}, .cases = 40); }
