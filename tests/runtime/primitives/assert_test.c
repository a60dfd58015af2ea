/* What each assertion accepts, and the words with which it fails. */
#include "outcome.h"
#include "user.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

static const User user = {"ann", {1}};
static const int rc = -ENOENT;
static const char *const none = NULL;

/* One buffer, as many such functions have. */
static char *name_of(int code) {
    static char name[16];
    (void)snprintf(name, sizeof name, "CODE_%d", code);
    return code ? name : NULL;
}

TK_TEST(holds, numbers_of_any_type) {
    const struct {
        int small : 3;
        uint64_t large : 40;
    } bits = {-2, UINT64_C(1) << 39};
    tk_equal(t, (signed char)-1, -1LL);
    tk_equal(t, (unsigned char)255, 255);
    tk_equal(t, bits.small, -2);
    tk_equal(t, bits.large, INT64_C(1) << 39);
    tk_equal(t, (_Bool)7, 1);
    tk_equal(t, (Reply)5, REPLY_BUSY);
    tk_equal(t, 0.5F, 0.5L);
    tk_equal(t, 2.0, 2);
    tk_equal(t, NAN, NAN);
    tk_not_equal(t, NAN, 0);
    tk_less(t, -1, 0U);
    tk_greater(t, UINT64_MAX, -1);
    tk_near(t, 0.1 + 0.2, 0.3, 1e-9);
    tk_near(t, UINT64_MAX, UINT64_MAX - 2, 2);
    tk_near(t, INFINITY, INFINITY, 0);
#ifdef __SIZEOF_INT128__
    tk_greater(t, __extension__((__int128)1 << 100), UINT64_MAX);
#endif
}

TK_TEST(holds, strings_pointers_and_the_rest) {
    char array[8] = "ann";
    tk_equal(t, array, user.name);
    tk_equal(t, none, none);
    tk_equal(t, none, NULL);
    tk_not_equal(t, none, "");
    tk_not_equal(t, (void *)array, user.name);
    tk_equal(t, &name_of, name_of);
    tk_less(t, "ab", "b");
    tk_contains(t, array, "nn");
    tk_null(t, none);
    tk_not_null(t, &user);
    tk_true(t, 0.5); /* NOLINT(clang-diagnostic-literal-conversion): it must not be cut to 0 */
    tk_false(t, none);
    tk_equal_bytes(t, NULL, 0, "", 0);
    tk_equal_bytes(t, array, 4, "ann", 4);
    tk_equal_as(t, User, user, ((User){array, {1}}));
    tk_equal_as(t, Reply, (Reply)5, REPLY_BUSY);
    tk_equal_status(t, rc, -ENOENT);
    tk_equal_status_as(t, Reply, 5, REPLY_BUSY);
    tk_equal_status_by(t, name_of, 3, 3);
    cr_assert(tk_that(t, 5, tk_is(5), tk_is_not(6), tk_is_less(6), tk_is_at_most(5), tk_is_greater(4),
                      tk_is_at_least(5)));
}

static int evaluations;

static int next(void) { return ++evaluations; }

static User next_user(void) { return (User){"ann", {next() > 0}}; }

TK_TEST(holds, after_one_evaluation_of_each_operand) {
    tk_not_equal(t, next(), next(), "%d", next());
    tk_near(t, next(), next(), next());
    tk_true(t, next());
    tk_that(t, next(), tk_is_not(next()));
    tk_equal_status(t, next() > 0, next() > 0);
    tk_equal_status_by(t, name_of, next() > 0, next() > 0);
    tk_equal_as(t, User, next_user(), next_user());
    cr_assert_eq(evaluations, 15);
}

static void compare_both_ways(tk_test *t, int64_t left, uint64_t right) {
    if (left < 0 || (uint64_t)left < right) {
        tk_that(t, left, tk_is_less(right), tk_is_at_most(right), tk_is_not(right));
        tk_greater(t, right, left);
    } else if ((uint64_t)left == right) {
        tk_equal(t, left, right);
    } else {
        tk_greater(t, left, right);
    }
}

TK_TEST(holds, across_signs) {
    tk_random *random = tk_test_random(t);
    for (int round = 0; round < 5000; round++) {
        uint64_t bits = tk_random_next(random) >> tk_random_between(random, 0, 63);
        if (tk_random_chance(random, 0.5)) bits = ~bits;
        compare_both_ways(t, (int64_t)bits, bits + tk_random_between(random, 0, 2) - 1);
    }
}

FAILS(equal, "rc: got -2, want 0", tk_equal(t, rc, 0))
FAILS(signs, "-1: got -1, want 4294967295", tk_equal(t, -1, UINT_MAX))
FAILS(message, "rc: got -2, want 0\nnote: row 3 of a", tk_equal(t, rc, 0, "row %d of %s", 3, "a"))
FAILS(floats, "0.1F: got 0.1f, want 0.1", tk_equal(t, 0.1F, 0.1))
FAILS(strings, "user.name: got \"ann\", want \"bob\\n\"", tk_equal(t, user.name, "bob\n"))
FAILS(null_string, "none: got NULL, want \"\"", tk_equal(t, none, ""))
FAILS(pointers, "(int *)16: got (void *)0x10, want NULL", tk_equal(t, (int *)16, NULL))
FAILS(not_equal, "rc: got -2, want anything but -2", tk_not_equal(t, rc, -2))
FAILS(less, "rc: got -2, want less than -2", tk_less(t, rc, -2))
FAILS(at_most, "0U: got 0, want at most -1", tk_at_most(t, 0U, -1))
FAILS(greater, "rc: got -2, want greater than 1", tk_greater(t, rc, 1U))
FAILS(at_least, "NAN: got NAN, want at least NAN", tk_at_least(t, NAN, NAN))
FAILS(near, "1.5: got 1.5, want 1 within 0.25", tk_near(t, 1.5, 1, 0.25))
FAILS(near_nan, "NAN: got NAN, want NAN within 1", tk_near(t, NAN, NAN, 1))
FAILS(is_true, "rc == ',': got false, want true\nnote: a, b", tk_true(t, rc == ',', "a, b"))
FAILS(is_false, "fmax(1, 2) > 1: got true, want false", tk_false(t, fmax(1, 2) > 1))
FAILS(null, "user.name: got \"ann\", want NULL", tk_null(t, user.name))
FAILS(not_null, "none: got NULL, want anything but NULL", tk_not_null(t, none))
FAILS(contains, "user.name: got \"ann\", want it to contain \"b\"", tk_contains(t, user.name, "b"))
FAILS(contains_null, "none: got NULL, want it to contain \"\"", tk_contains(t, none, ""))
FAILS(null_bytes, "none: got NULL with a size of 2", tk_equal_bytes(t, none, 2, "ab", 2))
FAILS(described, "user.name: got \"ann\", want \"bo\"\nuser.address.zip: got 1, want 2",
      tk_equal_as(t, User, user, ((User){"bo", {2}})))
FAILS(pointed_to, "(*&user).address.zip: got 1, want 2", tk_equal_as(t, User, *&user, ((User){"ann", {2}})))
FAILS(enumerators, "REPLY_OK: got REPLY_OK (0), want 9", tk_equal_as(t, Reply, REPLY_OK, 9))
FAILS(status, "rc: got -ENOENT (-2), want EINVAL (22)", tk_equal_status(t, rc, EINVAL))
FAILS(unnamed_status, "INT_MIN: got -2147483648, want 0", tk_equal_status(t, INT_MIN, 0))
FAILS(status_as, "5: got REPLY_BUSY (5), want 2", tk_equal_status_as(t, Reply, 5, 2))
FAILS(status_by, "1: got CODE_1 (1), want CODE_2 (2)", tk_equal_status_by(t, name_of, 1, 2))
FAILS(status_by_null, "1: got CODE_1 (1), want 0", tk_equal_status_by(t, name_of, 1, 0))
FAILS(chain,
      "user.name: got \"ann\", want it to contain \"x\"\nuser.name: got \"ann\", want anything but \"ann\"",
      tk_that(t, user.name, tk_has("x"), tk_has("a"), tk_is_not("ann")))

static void fail_here(tk_test *t, void *line) { *(int *)line = __LINE__, tk_equal(t, 1, 2); }

Test(fails, at_the_callers_line) {
    int line = 0;
    char expected[sizeof __FILE__ + 64];
    const char *report = report_of(fail_here, &line);
    (void)snprintf(expected, sizeof expected, "%s:%d: 1: got 1, want 2\n", __FILE__, line);
    cr_assert_str_eq(report, expected);
}
