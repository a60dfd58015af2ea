/* Random numbers and seeds. */
#include "core/test.h"

#include <criterion/criterion.h>
#include <stdlib.h>

Test(random, matches_the_splitmix64_vectors) {
    const uint64_t expected[] = {6457827717110365317U, 3203168211198807973U, 9817491932198370423U,
                                 4593380528125082431U, 16408922859458223821U};
    tk_random random = tk_random_from_seed(1234567);
    for (size_t index = 0; index < 5; index++) cr_expect_eq(tk_random_next(&random), expected[index]);
    random = tk_random_from_seed(0);
    cr_expect_eq(tk_random_between(&random, 0, UINT64_MAX), 0xe220a8397b1dcdafU);
}

Test(random, between_includes_both_ends_and_nothing_else) {
    tk_random random = tk_random_from_seed(1);
    unsigned seen = 0;
    for (unsigned draw = 0; draw < 200; draw++) seen |= 1U << tk_random_between(&random, 2, 5);
    cr_expect_eq(seen, 0x3c);
    cr_expect_eq(tk_random_between(&random, UINT64_MAX, UINT64_MAX), UINT64_MAX);
}

/* A plain remainder would give the lowest third of this span half of the draws. */
Test(random, between_is_unbiased) {
    const uint64_t third = UINT64_C(1) << 62;
    tk_random random = tk_random_from_seed(2);
    unsigned low = 0;
    for (unsigned draw = 0; draw < 3000; draw++) low += tk_random_between(&random, 0, 3 * third - 1) < third;
    cr_expect(low > 900 && low < 1100, "%u", low);
}

static uint64_t first_draw(const char *name, uint64_t seed) {
    tk_test *t = tk_test_new(name, seed);
    uint64_t draw = tk_random_next(tk_test_random(t));
    tk_test_free(t);
    return draw;
}

Test(seed, a_sequence_depends_on_the_name_and_the_seed_alone) {
    cr_expect_eq(first_draw("ab", 1), first_draw("ab", 1));
    cr_expect_neq(first_draw("ab", 1), first_draw("ab", 2));
    cr_expect_neq(first_draw("ab", 1), first_draw("ba", 1));
}

static bool seed_from(const char *text, uint64_t *seed) {
    setenv("TESTKIT_SEED", text, 1);
    return tk_seed_from_environment(seed);
}

Test(seed, comes_from_the_environment) {
    uint64_t seed = 1, other = 1;
    unsetenv("TESTKIT_SEED");
    cr_expect(tk_seed_from_environment(&seed) && seed == 0);
    cr_expect(seed_from("18446744073709551615", &seed) && seed == UINT64_MAX);
    cr_expect(seed_from("random", &seed) && seed_from("random", &other) && seed != other);
    const char *const wrong[] = {"-1", "+1", " 1", "1x", "Random", "18446744073709551616"};
    for (size_t index = 0; index < sizeof wrong / sizeof *wrong; index++)
        cr_expect_not(seed_from(wrong[index], &seed), "%s", wrong[index]);
}

Test(random, doubles_and_chances_are_uniform) {
    tk_random random = tk_random_from_seed(1);
    int hits = 0;
    for (int round = 0; round < 10000; round++) {
        double draw = tk_random_double(&random);
        cr_assert(draw >= 0 && draw < 1 && tk_random_chance(&random, 1) && !tk_random_chance(&random, 0));
        hits += tk_random_chance(&random, 0.25);
    }
    cr_assert(hits > 2300 && hits < 2700, "%d", hits);
}

Test(random, bytes_are_the_draws_with_the_low_byte_first) {
    tk_random random = tk_random_from_seed(1), twin = random;
    unsigned char bytes[10] = {0};
    tk_random_bytes(&random, bytes, 9);
    cr_assert_eq(bytes[7], tk_random_next(&twin) >> 56);
    cr_assert_eq(bytes[8], tk_random_next(&twin) & 0xff);
    cr_assert_eq(bytes[9], 0);
}

Test(random, every_shuffle_is_as_likely) {
    tk_random random = tk_random_from_seed(1);
    int seen[3][3] = {{0}};
    tk_random_shuffle(&random, NULL, 0, sizeof(int));
    for (int round = 0; round < 12000; round++) {
        int order[] = {0, 1, 2};
        tk_random_shuffle(&random, order, 3, sizeof *order);
        cr_assert_eq(1 << order[0] | 1 << order[1] | 1 << order[2], 7);
        seen[order[0]][order[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++) {
            int count = seen[first][(first + step) % 3];
            cr_assert(count > 1850 && count < 2150, "%d", count);
        }
}
