/* What the setters of shapes.h build, and what they refuse. */
#include "shapes_builder.gen.h"

#include <testkit/criterion.h>

static int twice(int number) { return 2 * number; }

TK_TEST(setters, set_every_kind_of_field) {
    const Shape *shape = shape_builder_build(
        tk_chain(shape_builder_new(t), (shape_with_id, 7), (shape_with_side, RIGHT), (shape_with_wet, 1),
                 (shape_with_tilt, -4), (shape_with_corner, (Point){1, 2}), (shape_with_corner_y, 5),
                 (shape_with_nested_inner_depth, 6), (shape_with_anonymous, 8), (shape_with_word, 0),
                 (shape_with_octets_at, 1, 9), (shape_with_either_text, "one"), (shape_with_primes_at, 2, 5),
                 (shape_with_grid_at, 1, (int[]){3, 4}), (shape_with_names_at, 1, "bob"),
                 (shape_with_measure, twice), (shape_with_code_bytes, "RIFF", 4)));
    tk_equal(t, shape->id, 7);
    tk_true(t, shape->side == RIGHT && shape->wet == 1 && shape->tilt == -4 && !shape->locked);
    tk_equal_as(t, Point, shape->corner, ((Point){1, 5}));
    tk_equal(t, shape->nested.inner.depth, 6);
    tk_equal(t, shape->anonymous, 8);
    tk_equal_bytes(t, shape->octets, 4, "\0\t\0", 4);
    tk_equal(t, shape->either.text, "one");
    tk_true(t, shape->primes[0] == 2 && shape->primes[2] == 5 && shape->grid[1][1] == 4);
    tk_equal(t, shape->names[1], "bob");
    tk_equal(t, shape->measure(4), 8);
    tk_equal_bytes(t, shape->code, 4, "RIFF", 4);
}

TK_TEST(setters, copy_what_they_are_given) {
    char text[] = "before";
    const char *words[] = {text};
    MessageBuilder *builder = message_with_replies(message_builder_new(t), words, 1);
    message_with_tags_entry(builder, text, text);
    text[0] = 'X';
    const Message *message = message_builder_build(builder);
    tk_equal(t, message->replies[0], "before");
    tk_equal(t, message->tags[0].value, "before");
}

TK_TEST(setters, keep_a_length_in_step) {
    MessageBuilder *builder = message_builder_new(t);
    const Message *message = message_builder_build(
        tk_chain(builder, (message_append_body, '!'), (message_with_name_string, "ada"),
                 (message_with_label, "abc"), (message_append_recent, 4), (message_with_cursor_string, "c")));
    tk_equal_bytes(t, message->body, message->body_len, "hi!", 3);
    tk_equal_bytes(t, message->name, message->name_len + 1, "ada", 4);
    tk_true(t, message->label_len == 3 && message->recent_count == 1 && message->recent[0] == 4);
    tk_equal(t, (char *)message->cursor, "c");

    message = message_builder_build(message_with_body_len(message_with_body_len(builder, 1), 3));
    tk_equal_bytes(t, message->body, message->body_len, "h\0", 3);
    message = message_builder_build(message_with_points(message_with_body(builder, NULL, 0), NULL, 2));
    tk_null(t, message->body);
    tk_true(t, message->point_count == 2 && message->points[1].x == 0);
}

TK_TEST(setters, append_many_and_keep_the_room_of_a_capacity) {
    VectorBuilder *builder = vector_builder_new(t);
    for (int number = 0; number < 50000; number++) vector_append_items(builder, number);
    Vector *vector = vector_builder_build(builder);
    tk_true(t, vector->count == 50000 && vector->capacity == 50000 && vector->items[49999] == 49999);

    vector = vector_builder_build(vector_with_capacity(vector_builder_new(t), 1000));
    tk_true(t, vector->count == 0 && vector->items[999] == 0);
    tk_null(t, vector_builder_build(vector_with_capacity(vector_builder_new(t), SIZE_MAX))->items);
}

TK_TEST(setters, replace_the_entry_of_a_key) {
    const Tag more[] = {{"b", "2"}, {"a", "3"}};
    const Message *message = message_builder_build(
        tk_chain(message_builder_new(t), (message_with_tags_entry, "a", "1"),
                 (message_with_tags_entries, more, 2), (message_with_slots_entry, "a", "1"),
                 (message_with_slots_entries, more, 2), (message_with_counters_entry, "hits", 1),
                 (message_with_counters_entry, "hit", 2), (message_with_counters_entry, "hits", 15)));
    tk_equal(t, message->tag_count, 2);
    tk_equal_as(t, Tag, message->tags[0], more[1]);
    tk_equal_as(t, Tag, message->tags[1], more[0]);
    tk_equal_as(t, Tag, message->slots[0], more[1]);
    tk_equal_as(t, Tag, message->slots[1], more[0]);
    tk_true(t, message->counter_count == 2 && message->counters[0].value == 15);
    tk_equal_bytes(t, message->counters[1].key, message->counters[1].key_len, "hit", 3);
}

TK_TEST(setters, fill_flexible_arrays) {
    const struct packet *packet =
        packet_builder_build(tk_chain(packet_builder_new(t), (packet_with_flags, 1),
                                      (packet_with_data_string, "ab"), (packet_append_data, 0)));
    tk_equal(t, packet->flags, 1);
    packet = packet_builder_build(packet_builder_clone(packet_builder_from(t, packet)));
    tk_equal_bytes(t, packet->data, packet->len, "ab", 3);

    const struct line *line = line_builder_build(line_with_text_string(line_builder_new(t), "long enough"));
    tk_equal(t, &line_builder_build(line_builder_from(t, line))->text[0], "long enough");
    const struct environment *environment =
        environment_builder_build(environment_with_variables_entry(environment_builder_new(t), "HOME", "/"));
    const Tag *variables = environment->variables;
    tk_equal(t, variables->value, "/");
    tk_equal(t, samples_builder_build(samples_append_values(samples_builder_new(t), 3))->values[0], 3);
}

TK_TEST(setters, give_way_where_names_meet) {
    const struct clash *clash = clash_builder_build(
        tk_chain(clash_builder_new(t), (clash_with_a_b, 1), (clash_with_a_b_, 2), (clash_with_c_, 3)));
    tk_true(t, clash->a_b == 1 && clash->a.b == 2 && clash->c == 3);
}

static void grow_body(Message *message, void *context) {
    (void)context;
    message->body_len++;
}

#define REFUSALS(DO)                                                                                         \
    DO(shape_with_code(shape, "abcd"), "code: \"abcd\" takes 5 bytes with its NUL, and there is room for 4") \
    DO(shape_with_code(shape, NULL), "code: it was given NULL")                                              \
    DO(shape_with_names_at(shape, 0, "abcd"), "names: \"abcd\" takes 5 bytes")                               \
    DO(shape_with_wet(shape, 2), "wet: 2 does not fit in 1 bit")                                             \
    DO(shape_with_tilt(shape, 4), "tilt: 4 does not fit in 3 bits")                                          \
    DO(shape_with_primes(shape, NULL, 4), "primes: 4 elements do not fit in an array of 3")                  \
    DO(shape_with_primes_at(shape, 3, 0), "primes: the index 3 is outside an array of 3")                    \
    DO(message_with_body(message, NULL, 256), "body: body_len cannot count 256 elements")                    \
    DO(message_with_name_len(message, SIZE_MAX), "elements take more than 1 GiB")                            \
    DO(message_with_point_count(message, -1), "point_count: -1 is no length of points")                      \
    DO(message_with_counters_entry(message, "a", 16), "counters: 16 does not fit in 4 bits")                 \
    DO(message_with_slots_entries(message, (Tag[]){{"a", ""}, {"b", ""}, {"c", ""}}, 3), "an array of 2")    \
    DO(message_builder_mutate(message, grow_body, NULL), "made body_len 3, and there is room for 2")         \
    DO(message_builder_from(t, NULL), "it was given NULL")

static void call_wrongly(tk_test *t, void *context) {
    ShapeBuilder *shape = shape_builder_new(t);
    MessageBuilder *message = message_builder_new(t);
    size_t index = 0;
#define CALL(call, reason) \
    if (index++ == *(size_t *)context) call;
    REFUSALS(CALL)
}

TK_TEST(setters, refuse_what_does_not_fit) {
#define REASON(call, reason) reason,
    const char *const reasons[] = {REFUSALS(REASON)};
    for (size_t index = 0; index < sizeof reasons / sizeof *reasons; index++)
        tk_rejects(t, call_wrongly, &index, reasons[index]);
}

static void overfill(tk_test *t, void *context) {
    (void)context;
#line 1000 "caller.c"
    shape_with_code(shape_builder_new(t), "abcd");
}

TK_TEST(setters, blame_the_callers_line) { tk_rejects(t, overfill, NULL, "caller.c:1000"); }
