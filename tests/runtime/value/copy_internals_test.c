/* Deep copies. */
#include "fixture.h"

TestSuite(copy, .fini = clear_arena);

Test(copy, shares_nothing_with_the_original) {
    char key[] = "key";
    struct table table = {(char *[]){key}, (struct point[]){{1, 2}}, 1}, copy;
    tk_value_copy(&table_type, NULL, &table, &copy, &arena);
    key[0] = '!';
    table.keys[0] = NULL;
    table.points[0].y = 0;
    cr_expect(copy.count == 1 && strcmp(copy.keys[0], "key") == 0 && copy.points[0].y == 2);
}

Test(copy, null_stays_null_but_empty_bytes_get_a_pointer) {
    struct user user;
    struct table table;
    tk_value_copy(&user_type, NULL, &(struct user){0}, &user, &arena);
    tk_value_copy(&table_type, NULL, &(struct table){.count = 3}, &table, &arena);
    cr_expect(!user.name && user.photo.ptr && user.photo.len == 0);
    cr_expect(!table.keys && !table.points && table.count == 3);
}

Test(copy, a_negative_length_counts_no_elements) {
    struct blob copy;
    tk_value_copy(&blob_type, NULL, &(struct blob){(void *)"", -1}, &copy, &arena);
    cr_expect_eq(copy.size, -1);
}

Test(copy, a_pointer_in_a_union_is_not_followed) {
    union cell copy;
    tk_value_copy(&cell_type, NULL, &(union cell){.whole = 8}, &copy, &arena);
    cr_expect_eq(copy.whole, 8);
}

Test(copy, alignment_is_kept) {
    const tk_type page = {.kind = TK_KIND_OPAQUE, .size = 4096, .alignment = 4096};
    const tk_type pages = {.kind = TK_KIND_ARRAY, .size = 8192, .count = 2, .element = &page};
    cr_expect_eq((uintptr_t)tk_value_new(&pages, &arena) % 4096, 0);
    tk_bytes copy;
    tk_value_copy(&tk_type_bytes, &(tk_domain){.align = 4096}, &(tk_bytes){"abc", 3, 99}, &copy, &arena);
    cr_expect((uintptr_t)copy.ptr % 4096 == 0 && copy.cap == 3);
}
