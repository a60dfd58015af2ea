/* Which plain values, edges and relatives come out. */
#include "fixture.h"

#include <limits.h>

TestSuite(generate, .fini = clear_arena);

/* The edges, or the relatives of `value`, separated by spaces. */
static const char *listed(const tk_generator *generator, const void *value) {
    tk_text text = {0};
    void *into = tk_value_new(generator->type, &arena);
    for (size_t index = 0;
         value ? tk_value_relative(generator, value, index, into) : tk_value_edge(generator, index, into);
         index++) {
        if (index) tk_text_add(&text, " ");
        tk_value_print(generator->type, into, &text);
    }
    return kept(&text);
}

static size_t distinct_in_40_draws(const tk_generator *generator) {
    void *values[40];
    size_t distinct = 0;
    for (size_t draw = 0; draw < COUNT(values); draw++) {
        tk_value_plain(generator, values[draw] = tk_value_new(generator->type, &arena));
        size_t first = 0;
        while (first < draw && !tk_value_equal(generator->type, values[first], values[draw])) first++;
        distinct += first == draw;
    }
    return distinct;
}

Test(generate, plain_values_rarely_collide) {
    const tk_generator *generators[] = {
        GENERATOR(&int_type, 0),
        GENERATOR(&int_type, RANGE(int, 1000, 900000)),
        GENERATOR(&int_type, RANGE(int, -900000, 1)),
        GENERATOR(&int_type, .max = &(int){-1}),
        GENERATOR(&uint64_type, .align = 4096),
        GENERATOR(&double_type, 0),
        GENERATOR(&double_type, RANGE(double, 0, 1)),
        GENERATOR(&double_type, RANGE(double, 1e300, 1e301)),
        GENERATOR(&double_type, .max = &(double){-1e30}),
        GENERATOR(&float_type, RANGE(float, 0.1F, 0.11F)),
        GENERATOR(&float_type, RANGE(float, -2, 1.5F)),
        GENERATOR(&tk_type_string, 0),
        GENERATOR(&tk_type_bytes, LENGTH(0, 2)),
        GENERATOR(&blob_type, 0),
        GENERATOR(&pointer_type, 0),
    };
    for (size_t index = 0; index < COUNT(generators); index++)
        cr_expect_geq(distinct_in_40_draws(generators[index]), 35, "generator %zu", index);
    cr_expect_eq(distinct_in_40_draws(GENERATOR(&bool_type, 0)), 2);
    cr_expect_eq(distinct_in_40_draws(GENERATOR(&color_type, 0)), 4);
}

Test(generate, plain_values_are_ordinary) {
    bool ordinary = true;
    for (unsigned draw = 0; draw < 500; draw++) {
        int number = 0, distant = 0;
        double real = 0;
        char *string = NULL;
        tk_value_plain(&(tk_generator){&int_type, NULL, &draws, &arena}, &number);
        tk_value_plain(GENERATOR(&int_type, RANGE(int, 50000, INT_MAX)), &distant);
        tk_value_plain(GENERATOR(&double_type, 0), &real);
        tk_value_plain(GENERATOR(&tk_type_string, 0), &string);
        size_t length = strspn(string, "abcdefghijklmnopqrstuvwxyz0123456789");
        ordinary &= number >= 1 && number <= 1000 && distant >= 50000 && distant < 51000;
        ordinary &= real >= 1 && real <= 1000 && real * 4 == (int)(real * 4);
        ordinary &= length >= 3 && length <= 8 && !string[length];
    }
    cr_assert(ordinary);
}

Test(generate, a_pointer_is_a_zeroed_block_without_edges_or_relatives) {
    void *pointer = NULL;
    tk_value_plain(GENERATOR(&pointer_type, 0), &pointer);
    cr_expect_arr_eq(pointer, (char[64]){0}, 64);
    expect_text(listed(GENERATOR(&pointer_type, 0), NULL), "");
    expect_text(listed(GENERATOR(&pointer_type, 0), &pointer), "");
}

Test(generate, edges_of_numbers) {
    expect_text(listed(GENERATOR(&uint8_type, 0), NULL), "0 1 255 254");
    expect_text(listed(GENERATOR(&int64_type, 0), NULL),
                "0 1 -1 9223372036854775807 INT64_MIN 256 65536 2147483648 4294967296 9007199254740993 "
                "9223372036854775806 -9223372036854775807");
    expect_text(listed(GENERATOR(&int_type, RANGE(int, -25, 300), .align = 10), NULL),
                "0 10 -10 300 -20 260 290");
    expect_text(listed(GENERATOR(&float_type, RANGE(float, 0.5F, 8)), NULL), "1.0f 8.0f 0.5f");
    expect_text(listed(GENERATOR(&color_type, 0), NULL), "COLOR_NONE COLOR_RED COLOR_GREEN COLOR_BLUE");
    expect_text(listed(GENERATOR(&int_type, RANGE(int, 2, 1)), NULL), "");
}

Test(generate, edges_of_text) {
    expect_text(listed(GENERATOR(&tk_type_bytes, LENGTH(0, 4)), NULL),
                "\"\" \"a\" \"a\\0b\" \"a\\0\" \"a\\xff\\xfe\\x80\" \"ab\\xc3\\xa9\" \" \\\"%s\" \"abcd\"");
    expect_text(listed(GENERATOR(&tk_type_string, LENGTH(2, 5), .utf8 = true), NULL),
                "\"ab\" \"\\xc3\\xa9\\xe2\\x82\\xac\" \" \\\"%s'\" \"abcde\"");
    expect_text(listed(GENERATOR(&tk_type_string, ONEOF(char *, "a", NULL, "b")), NULL), "\"a\" \"b\"");
}

Test(generate, the_longest_edge_is_the_maximum_up_to_4096) {
    const size_t cases[][2] = {{511, 511}, {4096, 4096}, {4097, 256}};
    for (size_t index = 0; index < COUNT(cases); index++) {
        tk_bytes edge = {0};
        for (size_t at = 0; tk_value_edge(GENERATOR(&tk_type_bytes, LENGTH(0, cases[index][0])), at, &edge);)
            at++;
        cr_expect_eq(edge.len, cases[index][1]);
    }
}

Test(generate, text_loses_its_terminator_only_if_the_domain_needs_the_room) {
    label text;
    tk_value_plain(GENERATOR(&label_type, LENGTH(12, 12)), text);
    cr_expect_eq(strnlen(text, sizeof text), 12);
    tk_value_plain(GENERATOR(&label_type, LENGTH(11, 12)), text);
    cr_expect_eq(strnlen(text, sizeof text), 11);
}

Test(generate, a_struct_takes_an_edge_of_every_field_until_all_are_used) {
    const tk_domain fields[] = {{.field = "x", ONEOF(signed char, 7, 8)},
                                {.field = "y", RANGE(int64_t, -1, 1)}};
    expect_text(
        listed(GENERATOR(&point_type, .fields = fields, .field_count = 2), NULL),
        "(struct point){.x = 7, .y = 0} (struct point){.x = 8, .y = 1} (struct point){.x = 7, .y = -1}");
}

Test(generate, bit_fields_reach_the_limits_of_their_width) {
    struct flags edge;
    cr_assert(tk_value_edge(GENERATOR(&flags_type, 0), 2, &edge));
    cr_expect(edge.low == 7 && edge.delta == -1 && edge.wide == 0xffffffffff);
    cr_assert(tk_value_edge(GENERATOR(&flags_type, 0), 3, &edge));
    cr_expect(edge.delta == 63 && edge.on);
    cr_assert(tk_value_edge(GENERATOR(&flags_type, 0), 4, &edge));
    cr_expect(edge.delta == -64 && !edge.on);
}

Test(generate, a_slice_grows_as_far_as_its_length_field_counts) {
    int longest = 0;
    struct blob edge;
    for (size_t index = 0; tk_value_edge(GENERATOR(&blob_type, 0), index, &edge); index++)
        if (edge.size > longest) longest = edge.size; // NOLINT(bugprone-signed-char-misuse): a number
    cr_expect_eq(longest, SCHAR_MAX);
}

Test(generate, relatives_of_leaves) {
    expect_text(listed(GENERATOR(&int_type, 0), &(int){5}), "4 6 -2147483643 261 65541 -5");
    expect_text(listed(GENERATOR(&int_type, RANGE(int, 5, 100)), &(int){5}), "6 69");
    expect_text(listed(GENERATOR(&tk_type_bytes, 0), &(tk_bytes){"key", 3, 3}),
                "\"ke\" \"keya\" \"kea\" \"ke\\xf9\" \"aey\" \"kay\" \"Key\" \"key\\0\" \"key \" \"k\"");
    expect_text(listed(GENERATOR(&tk_type_string, .utf8 = true), &(char *){"\xc3\xa9"}),
                "\"\" \"\\xc3\\xa9\" \"a\" \"aa\" \"\\xc3\\xa9 \"");
    expect_text(listed(GENERATOR(&tk_type_string, 0), &(char *){NULL}), "\"\" \"a\" \" \"");
}

Test(generate, a_relative_of_a_struct_differs_in_one_leaf_and_every_field_has_its_turn) {
    struct user user, relative;
    tk_value_plain(GENERATOR(&user_type, 0), &user);
    for (size_t index = 0; index < user_type.count; index++) {
        cr_assert(tk_value_relative(GENERATOR(&user_type, 0), &user, index, &relative));
        const char *lines = diffed(&user_type, &relative, &user);
        cr_expect(strstr(lines, user_type.fields[index].name) == lines + strlen("root."), "%s", lines);
        cr_expect_eq(strchr(lines, '\n')[1], '\0', "%s", lines);
    }
}

Test(generate, a_slice_has_a_prefix_and_an_extension) {
    const struct blob blob = {(unsigned char *)"abcd", 4};
    bool prefix = false, extension = false;
    struct blob relative;
    for (size_t index = 0; tk_value_relative(GENERATOR(&blob_type, 0), &blob, index, &relative); index++) {
        prefix |= relative.size == 3 && memcmp(relative.data, "abc", 3) == 0;
        extension |= relative.size == 5 && memcmp(relative.data, "abcd", 4) == 0 && relative.data[4];
    }
    cr_expect(prefix && extension);
}

Test(generate, no_relative_inherits_a_field_from_outside_the_domain) {
    const tk_domain fields[] = {{.field = "x", RANGE(signed char, 1, 2)}};
    expect_text(listed(GENERATOR(&point_type, .fields = fields, .field_count = 1), &(struct point){3, 9}),
                "(struct point){.x = 2, .y = 9} (struct point){.x = 1, .y = 9}");
}
