/* What must hold for every specimen. A passing Criterion assertion is slow, so the loops only report. */
#include "fixture.h"

TestSuite(property, .fini = clear_arena);

static void require(bool holds, const specimen *of, const void *value, const char *complaint) {
    if (!holds) cr_assert_fail("%s: %s %s", of->name, printed(of->type, value), complaint);
}

Test(property, every_value_lies_in_its_domain) {
    for (const specimen *of = specimens; of < specimens + specimen_count; of++) {
        samples all = samples_of(of, 1, of->type == &tree_type ? 6 : SIZE_MAX, &arena);
        require(all.count > 6, of, all.values[0], "has hardly any company");
        for (size_t index = 0; of->holds && index < all.count; index++)
            require(of->holds(all.values[index]), of, all.values[index], "lies outside");
        void *plain = tk_value_new(of->type, &arena);
        for (unsigned draw = 0; of->holds && draw < 300; draw++) {
            tk_value_plain(&(tk_generator){of->type, &of->domain, &draws, &arena}, plain);
            require(of->holds(plain), of, plain, "lies outside");
        }
        clear_arena();
    }
}

Test(property, a_copy_equals_its_original_and_outlives_it) {
    for (const specimen *of = specimens; of < specimens + specimen_count; of++) {
        tk_arena short_lived = {0};
        samples originals = samples_of(of, 2, 1, &short_lived);
        samples copies = originals;
        for (size_t index = 0; index < copies.count; index++) {
            copies.values[index] = tk_value_new(of->type, &arena);
            tk_value_copy(of->type, &of->domain, originals.values[index], copies.values[index], &arena);
        }
        tk_arena_clear(&short_lived);
        samples again = samples_of(of, 2, 1, &arena);
        for (size_t index = 0; index < copies.count; index++) {
            const void *copy = copies.values[index];
            require(tk_value_equal(of->type, copy, again.values[index]), of, copy, "changed");
            require(!of->holds || of->holds(copy), of, copy, "left the domain");
        }
    }
}

static void check_relatives(const specimen *of, const void *value) {
    tk_generator generator = {of->type, &of->domain, &draws, &arena};
    const char *before = printed(of->type, value);
    void *relatives[17];
    size_t count = 0;
    for (; count < COUNT(relatives); count++) {
        void *relative = relatives[count] = tk_value_new(of->type, &arena);
        if (!tk_value_relative(&generator, value, count, relative)) break;
        require(!tk_value_equal(of->type, value, relative), of, value, "is its own relative");
        for (size_t earlier = 0; earlier < count; earlier++)
            require(!tk_value_equal(of->type, relatives[earlier], relative), of, relative, "comes twice");
    }
    require(count > 0 && count < COUNT(relatives), of, value, "has no relatives, or too many");
    require(strcmp(before, printed(of->type, value)) == 0, of, value, "was changed");
}

Test(property, relatives_are_few_and_all_different) {
    for (const specimen *of = specimens; of < specimens + specimen_count; of++) {
        samples all = samples_of(of, 3, 0, &arena);
        for (size_t index = 0; index < all.count && (of->type != &tree_type || index < 6); index++)
            check_relatives(of, all.values[index]);
    }
}

Test(property, a_diff_is_empty_exactly_for_equal_values) {
    for (const specimen *of = specimens; of < specimens + specimen_count; of++) {
        samples all = samples_of(of, 4, 1, &arena);
        for (size_t left = 0; left < all.count; left++) {
            const size_t partners[] = {left, 0, (left + 1) % all.count};
            for (size_t index = 0; index < COUNT(partners); index++) {
                const void *got = all.values[left];
                const void *want = all.values[partners[index]];
                bool equal = tk_value_equal(of->type, got, want);
                require(equal == tk_value_equal(of->type, want, got), of, got, "compares one way only");
                require(equal == !*diffed(of->type, got, want), of, got, "has the wrong diff");
                bool look_alike = strcmp(printed(of->type, got), printed(of->type, want)) == 0;
                require(look_alike || !equal, of, got, "equals something else");
            }
        }
    }
}

Test(property, edges_are_few_and_print_on_one_line_in_ascii) {
    for (const specimen *of = specimens; of < specimens + specimen_count; of++) {
        samples all = samples_of(of, 5, 0, &arena);
        require(all.count <= 4 + 16, of, all.values[0], "has too many edges");
        for (size_t index = 0; index < all.count; index++)
            for (const char *at = printed(of->type, all.values[index]); *at; at++)
                require(*at >= ' ' && *at <= '~', of, all.values[index], "is not plain ASCII");
    }
}
