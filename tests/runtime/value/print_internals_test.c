/* How values read. test_print.py checks that a compiler agrees. */
#include "fixture.h"

#include <math.h>

TestSuite(print, .fini = clear_arena);

static const char *literal(const char *text) { return printed(&tk_type_string, &text); }

Test(print, scalars) {
    expect_text(printed(&bool_type, &(bool){true}), "true");
    expect_text(printed(&bool_type, &(unsigned char){170}), "170");
    expect_text(printed(&uint64_type, &(uint64_t){UINT64_MAX}), "18446744073709551615U");
    expect_text(printed(&color_type, &(int){-1}), "COLOR_NONE");
    expect_text(printed(&color_type, &(int){7}), "(enum color)7");
    expect_text(printed(&double_type, &(double){100}), "100.0");
    expect_text(printed(&double_type, &(double){0.1 + 0.2}), "0.30000000000000004");
    expect_text(printed(&float_type, &(float){0.1F}), "0.1f");
    expect_text(printed(&float_type, &(float){-INFINITY}), "-INFINITY");
    expect_text(printed(&long_double_type, &(long double){NAN}), "NAN");
    expect_text(printed(&pointer_type, &(void *){NULL}), "NULL");
    expect_text(printed(&pointer_type, &(uintptr_t){0xbeef}), "(void *)0xbeef");
}

Test(print, strings) {
    expect_text(literal(NULL), "NULL");
    expect_text(literal("a\n\"\\"), "\"a\\n\\\"\\\\\"");
    expect_text(literal("\377f\377g"), "\"\\xff\" \"f\\xffg\"");
    expect_text(literal("?\?/"), "\"?\\?/\"");
    expect_text(literal("*/ /*"), "\"*\\x2f /\\x2a\"");
    expect_text(printed(&tk_type_bytes, &(tk_bytes){"\0001", 2, 0}), "\"\\0\" \"1\"");
    expect_text(printed(&label_type, "twelve bytes and more"), "\"twelve bytes\"");
}

Test(print, aggregates) {
    expect_text(printed(&user_type, &(struct user){"ada", "al", {1, 2}, 0.5, {1, 2, 3}, {"x", 1, 1}}),
                "(struct user){.name = \"ada\", .nick = \"al\", .home = {.x = 1, .y = 2}, .score = 0.5L, "
                ".grid = {1, 2, 3}, .photo = {.ptr = \"x\", .len = 1}}");
    expect_text(printed(&table_type, &(struct table){NULL, (struct point[]){{1, 2}}, 1}),
                "(struct table){.keys = NULL, .points = (struct point[1]){{.x = 1, .y = 2}}, .count = 1}");
    expect_text(printed(&cell_type, &(union cell){.whole = 8}), "(union cell){.whole = 8}");
    expect_text(printed(&(tk_type){.name = "token", .kind = TK_KIND_OPAQUE, .size = 2}, "\1\377"),
                "(token){0 /* 2 bytes: 01 ff */}");
}

Test(print, the_fields_of_an_anonymous_member_are_its_owners) {
    const tk_field fields[] = {{.type = &point_type}};
    const tk_type owner = {
        .name = "shape", .kind = TK_KIND_STRUCT, .size = point_type.size, .count = 1, .fields = fields};
    expect_text(printed(&owner, &(struct point){1, 2}), "(shape){.x = 1, .y = 2}");
    expect_text(diffed(&owner, &(struct point){1, 2}, &(struct point){1, 3}), "root.y: got 2, want 3\n");
}

Test(print, long_values_are_cut_short) {
    const tk_type many = {.kind = TK_KIND_ARRAY, .size = sizeof(int[99]), .count = 99, .element = &int_type};
    expect_text(printed(&many, (int[99]){5}),
                "(int[99]){5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 /* 99 elements */}");
    char text[301] = "";
    memset(text, 'a', 300);
    expect_text(literal(text) + 64, "a\" /* 300 bytes */");
}
