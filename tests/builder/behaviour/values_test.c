/* Defaults, copies and comparisons of built values, also beside a stub of the same structs. */
#include "shapes_builder.gen.h"
#include "shapes_stub.gen.h"

#include <testkit/criterion.h>

TK_TEST(defaults, come_from_directives_or_are_zero) {
    const Shape want = {.title = "untitled",
                        .scale = 1.5,
                        .weight = BOLD,
                        .code = "abc",
                        .tilt = -2,
                        .corner = {.x = 3},
                        .centre = {.y = 9},
                        .primes = {2, 3}};
    tk_equal_as(t, Shape, *shape_builder_build(shape_builder_new(t)), want);
}

TK_TEST(defaults, come_first_from_a_function) {
    const Client want = {{80, "localhost"}, {5}, {7}};
    tk_equal_as(t, Client, *client_builder_build(client_builder_new(t)), want);
    tk_equal_as(t, Address, *address_builder_build(address_builder_new(t)), want.address);
    tk_equal(t, retry_t_builder_build(retry_t_builder_new(t))->tries, 5);
    tk_equal(t, limits_builder_build(limits_builder_new(t))->most, 7);
}

TK_TEST(copies, share_nothing) {
    MessageBuilder *original = message_with_tags_entry(message_builder_new(t), "a", "1");
    MessageBuilder *clone = message_builder_clone(original);
    *(char *)message_builder_build(original)->tags[0].key = 'X';
    message_with_tags_entry(original, "a", "2");
    tk_equal_as(t, Tag, message_builder_build(original)->tags[0], ((Tag){"a", "2"}));
    tk_equal_as(t, Tag, message_builder_build(clone)->tags[0], ((Tag){"a", "1"}));
}

TK_TEST(copies, reach_the_leaves_of_a_tree_and_borrow_links) {
    Tree leaf = {.name = "leaf"}, branch = {.children = &leaf, .child_count = 1};
    TreeBuilder *builder = tk_chain(tree_builder_new(t), (tree_append_children, branch),
                                    (tree_with_next, &leaf), (tree_with_count, 9));
    leaf.name = "changed";
    const Tree *tree = tree_builder_build(builder);
    tk_equal(t, tree->children[0].children[0].name, "leaf");
    tk_equal(t, tree->next, &leaf);

    struct tree *root = tree_builder_build(tree_builder_from(t, &branch));
    tk_not_equal(t, root->children, &leaf);
}

TK_TEST(copies, go_through_the_hooks_of_a_type) {
    Name name = name_new(1);
    BadgeBuilder *builder = badge_with_name(badge_builder_clone(badge_builder_new(t)), name);
    name_free(name);
    tk_equal(t, (char *)badge_builder_build(builder)->name, "odd");
}

TK_TEST(copies, are_aligned) { tk_equal(t, (uintptr_t)block_builder_build(block_builder_new(t)) % 128, 0); }

static void rename_to(Message *message, void *context) {
    message->name = context;
    message->name_len = 2;
    message->body_len--;
}

TK_TEST(mutate, takes_in_what_the_change_points_to) {
    char name[] = "abc";
    MessageBuilder *builder = message_builder_mutate(message_builder_new(t), rename_to, name);
    name[0] = 'X';
    const Message *message = message_builder_build(message_append_body(builder, 'o'));
    tk_equal(t, message->name, "ab");
    tk_equal_bytes(t, message->body, message->body_len, "ho", 2);
}

static void compare_unlike(tk_test *t, void *context) {
    (void)context;
    MessageBuilder *builder = message_with_tags_entry(message_builder_new(t), "a", "1");
    const Message *want = message_builder_build(builder);
    tk_equal_as(t, Message, *message_builder_build(message_with_tags_entry(builder, "a", "2")), *want);
}

TK_TEST(assertions, name_the_field_that_differs) {
    tk_rejects(t, compare_unlike, NULL, "tags[0].value: got \"2\", want \"1\"");
}

TK_TEST(stubs, take_built_values) {
    shapes_stub *stub = shapes_stub_new(t);
    const Shape *shape = shape_builder_build(shape_with_title(shape_builder_new(t), "square"));
    tk_returns(stub->shape_area, 4);
    tk_equal(t, shape_area(*shape), 4);
    tk_equal_as(t, Shape, tk_last_call(stub->shape_area)->shape, *shape);
}
