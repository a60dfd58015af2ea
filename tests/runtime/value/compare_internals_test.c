/* Equality, diffs and sizes. */
#include "fixture.h"

#include <math.h>

TestSuite(compare, .fini = clear_arena);

static void fill(struct user *user, struct flags *flags, int padding) {
    memset(user, padding, sizeof *user);
    user->name = tk_arena_string(&arena, "ada");
    memcpy(user->nick, "al", 3);
    user->home.x = 1;
    user->home.y = 2;
    user->score = 1.5L;
    user->grid[0] = user->grid[1] = user->grid[2] = 7;
    user->photo.ptr = tk_arena_string(&arena, "png");
    user->photo.len = 3;
    memset(flags, padding, sizeof *flags);
    flags->low = 5;
    flags->delta = -3;
    flags->on = true;
    flags->tint = COLOR_RED;
    flags->wide = 9;
}

Test(compare, padding_never_counts) {
    struct user users[3];
    struct flags flags[3];
    fill(&users[0], &flags[0], 0x00);
    for (int padding = 1; padding < 256; padding += 127) {
        fill(&users[1], &flags[1], padding);
        tk_value_copy(&user_type, NULL, &users[1], &users[2], &arena);
        tk_value_copy(&flags_type, NULL, &flags[1], &flags[2], &arena);
        cr_expect(tk_value_equal(&user_type, &users[0], &users[1]) &&
                  tk_value_equal(&user_type, &users[0], &users[2]));
        cr_expect(tk_value_equal(&flags_type, &flags[0], &flags[1]) &&
                  tk_value_equal(&flags_type, &flags[0], &flags[2]));
    }
}

Test(compare, floats) {
    cr_expect(tk_value_equal(&double_type, &(double){NAN}, &(double){-NAN}));
    cr_expect(tk_value_equal(&float_type, &(float){0.0F}, &(float){-0.0F}));
    cr_expect_not(tk_value_equal(&double_type, &(double){NAN}, &(double){0}));
    cr_expect_not(tk_value_equal(&long_double_type, &(long double){1}, &(long double){nextafterl(1, 2)}));
}

Test(compare, null_and_empty) {
    cr_expect(tk_value_equal(&tk_type_string, &(char *){NULL}, &(char *){NULL}));
    cr_expect_not(tk_value_equal(&tk_type_string, &(char *){NULL}, &(char *){""}));
    cr_expect(tk_value_equal(&tk_type_bytes, &(tk_bytes){0}, &(tk_bytes){"", 0, 8}));
    cr_expect(tk_value_equal(&blob_type, &(struct blob){0}, &(struct blob){(void *)"", 0}));
    expect_text(diffed(&tk_type_bytes, &(tk_bytes){NULL, 2, 0}, &(tk_bytes){"ab", 2, 2}),
                "root: got NULL /* 2 bytes */, want \"ab\"\n");
    expect_text(diffed(&blob_type, &(struct blob){NULL, 1}, &(struct blob){(void *)"a", 1}),
                "root.data: got NULL, want (void *)\"a\"\n");
}

Test(compare, a_union_is_compared_without_following_pointers) {
    cr_expect(tk_value_equal(&cell_type, &(union cell){.whole = 8}, &(union cell){.whole = 8}));
    cr_expect_not(tk_value_equal(&cell_type, &(union cell){.whole = 8}, &(union cell){.whole = 16}));
    const tk_field real[] = {FIELD(union cell, real, float_type, .overlaps = true)};
    const tk_type only_real = STRUCT(union cell, real, );
    expect_text(diffed(&only_real, &(union cell){.real = 0.0F}, &(union cell){.real = -0.0F}),
                "root.real: got 0.0f, want -0.0f\n");
}

Test(compare, a_diff_has_a_line_for_each_leaf) {
    struct user got = {.name = "ada", .home = {1, 2}, .grid = {1, 2, 3}};
    struct user want = {.nick = "al", .home = {1, 3}, .grid = {1, 2, 4}};
    expect_text(diffed(&user_type, &got, &want), "root.name: got \"ada\", want NULL\n"
                                                 "root.nick: got \"\", want \"al\"\n"
                                                 "root.home.y: got 2, want 3\n"
                                                 "root.grid[2]: got 3, want 4\n");
    expect_text(diffed(&flags_type, &(struct flags){.delta = -64}, &(struct flags){.delta = 63}),
                "root.delta: got -64, want 63\n");
}

Test(compare, slices_differ_by_element_or_as_a_whole) {
    struct point points[2] = {0};
    struct table two = {(char *[]){"a", "b"}, points, 2};
    struct table other = {(char *[]){"a", "c"}, points, 2};
    expect_text(diffed(&table_type, &two, &other), "root.keys[1]: got \"b\", want \"c\"\n");
    expect_text(diffed(&blob_type, &(struct blob){(void *)"ab", 1}, &(struct blob){(void *)"ab", 2}),
                "root.data: got (void *)\"a\", want (void *)\"ab\"\nroot.size: got 1, want 2\n");
}

Test(compare, a_difference_past_the_cut_is_located) {
    char got[200], want[200];
    memset(got, 'a', sizeof got);
    memset(want, 'a', sizeof want);
    want[150] = 'b';
    const char *line = diffed(&tk_type_bytes, &(tk_bytes){got, 200, 0}, &(tk_bytes){want, 200, 0});
    cr_expect(strstr(line, "/* 200 bytes */ (they differ from byte 150)\n"), "%s", line);
}

Test(compare, sizes) {
    size_t size = 0;
    cr_expect(tk_value_to_size(&uint8_type, &(unsigned char){200}, &size) && size == 200);
    cr_expect(tk_value_to_size(&color_type, &(enum color){COLOR_BLUE}, &size) && size == 100);
    cr_expect(tk_value_to_size(&bool_type, &(bool){true}, &size) && size == 1);
    cr_expect_not(tk_value_to_size(&int8_type, &(signed char){-1}, &size));
    cr_expect_not(tk_value_to_size(&int128_type, &(__int128){(__int128)1 << 64}, &size));
    cr_expect_not(tk_value_to_size(&double_type, &(double){1}, &size));
}
