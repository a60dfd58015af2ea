/* How much lies behind a pointer: what is copied, matched and written. */
#include "common.h"

TK_TEST(extents, counterparts_share_their_length) {
    device_stub *d = device_stub_new(t);
    unsigned char tx[] = {1, 2, 3}, rx[3];
    tk_returns(d->device_exchange, 7, .where = {tk_arg_bytes(tx, "\1\2\3", 3)},
               .set = {tk_out_bytes(rx, "abc", 3)});
    tk_equal(t, device_exchange(tx, rx, 2), 0);
    tk_equal(t, device_exchange(tx, rx, 3), 7);
    tx[2] = 0;
    tk_equal_bytes(t, tk_last_call(d->device_exchange)->tx, 3, "\1\2\3", 3);
}

REJECTED(extents, a_length_named_for_one_side_is_not_shared, "'src' has no known length") {
    tk_call_count(device_stub_new(t)->device_pack, .where = {tk_arg_bytes(src, "ab", 2)});
}

TK_TEST(extents, bytes_without_a_length_are_matched_during_the_call) {
    for (int bench = 0; bench < 2; bench++) {
        device_stub *d = device_stub_new(t, .bench = bench);
        tk_returns(d->device_unlock, 1,
                   .where = {tk_arg_bytes(key, "abc", 3), tk_arg_bytes(token, "x\0y", 3)});
        tk_equal(t, device_unlock((const unsigned char *)"abc", (char[]){"x\0y"}), 1);
        tk_equal(t, device_unlock((const unsigned char *)"abd", (char[]){"x\0y"}), 0);
        tk_equal(t, device_unlock((const unsigned char *)"abc", (char[]){"x\0z"}), 0);
        tk_equal(t, device_unlock((const unsigned char *)8, NULL), 0);
    }
}

TK_TEST(extents, a_first_byte_does_not_stand_for_the_buffer) {
    device_stub *d = device_stub_new(t);
    const unsigned char sent[] = "ab", other[] = "ac";
    device_unlock(sent, NULL);
    tk_equal(t, tk_call_count(d->device_unlock, .where = {tk_arg(key, other)}), 0);
    tk_equal(t, tk_call_count(d->device_unlock, .where = {tk_arg(key, sent)}), 1);
}

REJECTED(extents, bytes_without_a_length_cannot_be_searched, "'key' has no known length") {
    tk_call_count(device_stub_new(t)->device_unlock, .where = {tk_arg_bytes(key, "ab", 2)});
}

TK_TEST(extents, a_buffer_too_large_to_copy_is_matched_during_the_call) {
    enum { SIZE = 100000 };
    char *buffer = tk_alloc(t, SIZE);
    tk_returns(device_stub_new(t)->device_read, 1, .where = {tk_arg_bytes(buf, buffer, SIZE)});
    tk_equal(t, device_read(buffer, SIZE), 1);
    buffer[SIZE - 1] = 1;
    tk_equal(t, device_read(buffer, SIZE), 0);
}

REJECTED(extents, one_value_is_not_overrun,
         "8 bytes do not fit 'out' of 'device_measure', which has room for 4") {
    tk_returns(device_stub_new(t)->device_measure, 0, .set = {tk_out_bytes(out, "12345678", 8)});
    device_measure(&(int){0});
}

REJECTED(extents, an_empty_buffer_takes_no_value,
         "do not fit 'data' of 'device_send', which has room for 0") {
    tk_returns(device_stub_new(t)->device_send, 0, .set = {tk_out(data, 1)});
    device_send(&(unsigned char){0}, 0);
}

TK_TEST(extents, lists_of_strings_are_copied_whole) {
    device_stub *d = device_stub_new(t);
    char last[] = "c", *words[] = {"a", "b", last, NULL};
    device_main(3, words);
    device_spawn(words, words);
    last[0] = 'x';
    tk_equal(t, tk_call(d->device_main, 0)->argv[2], "c");
    tk_null(t, tk_call(d->device_main, 0)->argv[3]);
    tk_equal(t, tk_call(d->device_spawn, 0)->arguments[2], "c");
    tk_null(t, tk_call(d->device_spawn, 0)->arguments[3]);
}

REJECTED(extents, a_failure_shows_every_element, "{{1, 2}, {3, 4}}, scale = (int[1]){5})") {
    device_stub_new(t, .strict = 1);
    device_turn((const int[2][2]){{1, 2}, {3, 4}}, &(int){5});
}

REJECTED(extents, a_failure_shows_what_was_wanted_behind_a_pointer, "where scale == (int[1]){1}, got 0") {
    tk_expect(device_stub_new(t)->device_turn, .where = {tk_arg(scale, &(int){1})});
}
