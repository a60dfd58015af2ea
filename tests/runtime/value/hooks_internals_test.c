/* The user's hooks, at the top and inside other values. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(hooks, .fini = clear_arena);

typedef struct box {
    int *number;
} box;

static int made, released;

static void box_generate(uint64_t number, void *into) {
    box *fresh = into;
    fresh->number = malloc(sizeof(int));
    if (!fresh->number) abort();
    *fresh->number = (int)number;
    made++;
}

static int unbox(const void *value) { return *((const box *)value)->number; }
static void box_copy(const void *value, void *into) { box_generate((uint64_t)unbox(value), into); }
static bool box_equal(const void *left, const void *right) { return unbox(left) == unbox(right); }

static void box_print(const void *value, char *buffer, size_t size) {
    (void)snprintf(buffer, size, "box(%d)\n", unbox(value));
}

static void box_release(void *value) {
    free(((box *)value)->number);
    released++;
}

static tk_type_hooks box_hooks = {box_generate, box_copy, box_equal, box_print, box_release};
static const tk_type box_type = {
    .name = "box", .kind = TK_KIND_OPAQUE, .size = sizeof(box), .hooks = &box_hooks};

struct shelf {
    box boxes[2];
    int weight;
};

static const tk_type boxes_type = {
    .kind = TK_KIND_ARRAY, .size = sizeof(box[2]), .count = 2, .element = &box_type};
static const tk_field shelf_fields[] = {FIELD(struct shelf, boxes, boxes_type, ),
                                        FIELD(struct shelf, weight, int_type, )};
static const tk_type shelf_type = STRUCT(struct shelf, shelf_fields, );

Test(hooks, every_value_is_released_once_although_its_object_is_reused) {
    struct shelf first, reused;
    tk_value_plain(GENERATOR(&shelf_type, 0), &first);
    tk_value_copy(&shelf_type, NULL, &first, &reused, &arena);
    cr_expect(reused.boxes[1].number != first.boxes[1].number &&
              tk_value_equal(&shelf_type, &first, &reused));
    cr_expect(tk_value_edge(GENERATOR(&shelf_type, 0), 0, &reused) && reused.weight == 0);
    cr_expect(made == 6 && released == 0);
    cr_expect(tk_value_relative(GENERATOR(&shelf_type, 0), &first, 1, &reused));
    cr_expect(tk_value_equal(&boxes_type, first.boxes, reused.boxes) && reused.weight == first.weight + 1);
    clear_arena();
    cr_expect_eq(released, made);
}

Test(hooks, without_a_copy_hook_the_copy_is_shallow_and_not_released) {
    box_hooks.copy = NULL;
    box original, copy;
    tk_value_plain(GENERATOR(&box_type, 0), &original);
    tk_value_copy(&box_type, NULL, &original, &copy, &arena);
    cr_expect_eq(copy.number, original.number);
    clear_arena();
    box_hooks.copy = box_copy;
    cr_expect_eq(released, made);
}

Test(hooks, compare_and_print_at_any_depth) {
    struct shelf got = {{{&(int){1}}, {&(int){2}}}, 5};
    struct shelf want = {{{&(int){1}}, {&(int){3}}}, 5};
    expect_text(diffed(&shelf_type, &got, &want), "root.boxes[1]: got box(2)\\012, want box(3)\\012\n");
    expect_text(printed(&shelf_type, &got),
                "(struct shelf){.boxes = {box(1)\\012, box(2)\\012}, .weight = 5}");
}

static void generate_even(uint64_t number, void *into) { *(int *)into = (int)number * 2; }

Test(hooks, a_generated_type_keeps_to_its_domain_and_has_no_edges_or_relatives) {
    tk_type even = int_type;
    even.hooks = &(tk_type_hooks){.generate = generate_even};
    int number = 0, other = 0;
    for (unsigned draw = 0; draw < 20; draw++) {
        tk_value_plain(GENERATOR(&even, RANGE(int, 500, 1000)), &number);
        cr_assert(number % 2 == 0 && number >= 500 && number <= 1000);
    }
    cr_expect_not(tk_value_edge(GENERATOR(&even, 0), 0, &other));
    cr_expect_not(tk_value_relative(GENERATOR(&even, 0), &number, 0, &other));
}

static bool same_y(const void *left, const void *right) {
    return ((const struct point *)left)->y == ((const struct point *)right)->y;
}

Test(hooks, relatives_differ_by_the_users_equality) {
    tk_type level = point_type;
    level.hooks = &(tk_type_hooks){.equal = same_y};
    struct point relative;
    size_t count = 0;
    for (; tk_value_relative(GENERATOR(&level, 0), &(struct point){1, 2}, count, &relative); count++)
        cr_expect_neq(relative.y, 2);
    cr_expect_gt(count, 3);
}
