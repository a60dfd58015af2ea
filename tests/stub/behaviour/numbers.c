/* Numbers that a test gives: those that do not fit their type, and options that are zero. */
#include "common.h"

TK_TEST(numbers, that_fit_are_evaluated_once) {
    device_stub *d = device_stub_new(t, .on.device_byte.returns = 254);
    int next = 255;
    tk_returns(d->device_byte, next++, .where = {tk_arg(level, 255), tk_arg(offset, -1)});
    tk_equal(t, device_byte(255, SIZE_MAX), 255);
    tk_equal(t, device_byte(255, 0), 254);
    tk_equal(t, next, 256);
    tk_returns_each(d->device_open, -1, 0x80000000U);
    tk_equal(t, device_open(), -1);
    tk_equal(t, device_open(), INT32_MIN);
}

TK_TEST(numbers, may_come_from_a_bit_field) {
    struct {
        unsigned level : 3;
    } bits = {5};
    tk_returns(device_stub_new(t)->device_byte, bits.level, .where = {tk_arg(level, bits.level)});
    tk_equal(t, device_byte(5, 0), 5);
}

REJECTED(numbers, too_large_to_match, "300 does not fit the type that it is given for, and would become 44") {
    tk_expect(device_stub_new(t)->device_byte, .where = {tk_arg(level, 300)});
}

REJECTED(numbers, negative_for_a_byte, "-1 does not fit") {
    tk_expect(device_stub_new(t)->device_byte, .where = {tk_arg(level, -1)});
}

REJECTED(numbers, too_large_to_return, "300 does not fit") {
    tk_returns(device_stub_new(t)->device_byte, 300);
}

REJECTED(numbers, too_large_in_a_sequence, "300 does not fit") {
    tk_returns_each(device_stub_new(t)->device_byte, 1, 300);
}

REJECTED(numbers, too_large_at_construction, "256 does not fit") {
    device_stub_new(t, .on.device_byte.returns = 256);
}

REJECTED(numbers, too_large_to_write, "4294967296 does not fit") {
    tk_returns(device_stub_new(t)->device_measure, 0, .set = {tk_out(out, 1LL << 32)});
}

REJECTED(numbers, a_negative_index_is_shown_as_written, "asked for call -1 of") {
    (void)tk_call(device_stub_new(t)->device_open, -1);
}

REJECTED(zeros, mean_never_at_construction, "expected 0 calls of 'device_open', got 1") {
    device_stub_new(t, .on.device_open.times = 0);
    device_open();
}

REJECTED(zeros, mean_never_inside_braces, "expected 0 calls of 'device_open', got 1") {
    device_stub_new(t, .on = {.device_move = {.returns = 1}, .device_open = {.returns = 2, .times = 0}});
    device_open();
}

TK_TEST(zeros, belong_to_their_own_method) {
    device_stub_new(t, .strict = 1, .on.device_open.times = 0, .on.device_move.returns = 0);
    tk_equal(t, device_move(1, 2), 0);
}

TK_TEST(zeros, are_not_read_into_nested_options_or_strings) {
    device_stub *d = device_stub_new(t);
    tk_expect(d->device_label, .after = tk_expect(d->device_open, .times = 1),
              .where = {tk_arg(name, "\"), .times = 0")});
    device_open();
    device_label("\"), .times = 0", 0);
}

REJECTED(zeros, are_not_hidden_by_a_skip, "expected 0 calls of 'device_open', got 1") {
    tk_expect(device_stub_new(t)->device_open, .times = 0);
    device_open();
    tk_skip(t, "too late");
}

static void skip_early(tk_test *t, void *context) {
    (void)context;
    tk_expect(device_stub_new(t)->device_open, .times = 1);
    tk_skip(t, "in time");
}

REJECTED(zeros, a_skip_excuses_calls_not_yet_made, "was skipped") {
    tk_rejects(t, skip_early, NULL, "expected");
}
