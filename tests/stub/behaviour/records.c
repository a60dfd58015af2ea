/* Recorded calls, and expectations about them. */
#include "common.h"

#include <string.h>

TK_TEST(records, hold_copies_from_the_time_of_the_call) {
    StoreStub *s = store_stub_new(t);
    device_stub *d = device_stub_new(t);
    char text[] = "abcdef";
    int items[] = {1, 2, 3};
    User user = {7, text, "ab", {9}};
    s->iface.put(&s->iface, text, text, 2);
    device_send((unsigned char *)text, 3);
    device_label(text, 1);
    device_save(&user);
    device_sum(items, 3);
    memset(text, 'x', 6);
    items[2] = user.id = 0;
    tk_equal(t, tk_call(s->put, 0)->key, "abcdef");
    tk_equal(t, tk_call(s->put, 0)->self, &s->iface);
    tk_equal_bytes(t, tk_call(s->put, 0)->val, tk_call(s->put, 0)->len, "ab", 2);
    tk_equal_bytes(t, tk_call(d->device_send, 0)->data, 3, "abc", 3);
    tk_equal(t, tk_call(d->device_label, 0)->name, "abcdef", "the count is not the name's length");
    tk_equal_as(t, User, *tk_call(d->device_save, 0)->user, ((User){7, "abcdef", "ab", {9}}));
    tk_equal(t, tk_call(d->device_sum, 0)->items[2], 3);
    tk_equal(t, tk_call_as_passed(d->device_save, 0)->user, &user);
}

TK_TEST(records, survive_pointers_that_lead_nowhere) {
    device_stub *d = device_stub_new(t);
    const User *registers = (const User *)0x40020000;
    device_save(registers);
    device_save(&(User){.id = 1, .name = (const char *)8});
    device_save(NULL);
    device_label((const char *)8, 1);
    device_sum(&(int){1}, (size_t)-1);
    tk_equal(t, tk_call(d->device_save, 0)->user, registers);
    tk_null(t, tk_call(d->device_save, 1)->user->name);
    tk_equal(t, tk_call_count(d->device_save, .where = {tk_arg(user, registers)}), 1);
    tk_equal(t, tk_call_count(d->device_save, .where = {tk_arg(user->id, 1)}), 1);
    tk_equal(t, tk_call_count(d->device_label, .where = {tk_arg(name, "a")}), 0);
}

static _Bool is_odd(const device_move_call *call, void *context) { return call->x % *(int *)context; }

TK_TEST(records, are_counted_found_and_filtered) {
    device_stub *d = device_stub_new(t);
    int two = 2;
    for (int i = 0; i < 5000; i++) device_move(i, -i);
    for (int i = 0; i < 5000; i++) tk_equal(t, tk_call(d->device_move, i)->y, -i);
    tk_equal(t, tk_call_count(d->device_move), 5000);
    tk_equal(t, tk_call_count(d->device_move, .where = {tk_when(is_odd, &two)}), 2500);
    tk_equal(t, tk_call(d->device_move, 3, .where = {tk_when(is_odd, &two)})->x, 7);
    const device_move_call *last = tk_last_call(d->device_move);
    tk_forget_calls(d->device_move);
    device_move(1, 1);
    tk_equal(t, tk_call_count(d->device_move), 1);
    tk_equal(t, last->x, 4999);
}

TK_TEST(records, have_their_time_and_order) {
    device_stub *d = device_stub_new(t);
    StoreStub *s = store_stub_new(t);
    device_poke(1);
    tk_clock_advance(t, TK_SECONDS(2));
    put(s, "k");
    tk_equal(t, tk_call(d->device_poke, 0)->tk.time, TK_EPOCH);
    tk_equal(t, tk_call(s->put, 0)->tk.time, TK_EPOCH + TK_SECONDS(2));
    tk_less(t, tk_call(d->device_poke, 0)->tk.order, tk_call(s->put, 0)->tk.order);
}

static void add_digit(const device_poke_call *call, void *context) {
    *(int *)context = *(int *)context * 10 + call->value;
}

TK_TEST(records, reach_hooks_until_a_reset) {
    device_stub *d = device_stub_new(t);
    int digits = 0;
    tk_on_call(d->device_poke, add_digit, &digits);
    tk_expect(d->device_poke, .times = 9);
    device_poke(4);
    device_poke(2);
    tk_reset(d->device_poke);
    device_poke(1);
    tk_equal(t, digits, 42);
    tk_equal(t, tk_call_count(d->device_poke), 1);
}

REJECTED(records, end_where_the_calls_do,
         "asked for call 1 of 'device_poke', but there is 1\n    0: device_poke(value = 4)") {
    device_stub *d = device_stub_new(t);
    device_poke(4);
    (void)tk_call(d->device_poke, 1);
}

REJECTED(records, have_no_last_call_at_first, "but there are 0") {
    (void)tk_last_call(device_stub_new(t)->device_poke);
}

TK_TEST(expectations, that_are_met_pass) {
    device_stub *d = device_stub_new(t);
    StoreStub *s = store_stub_new(t);
    User user;
    memset(&user, 0xff, sizeof user);
    user.id = 1, user.name = (char[]){"ann"}, user.code[0] = 'a', user.code[1] = 0, user.address.zip = 5;
    tk_in_order(tk_expect(d->device_open, .times = 1),
                tk_expect(s->put, .at_least = 1, .at_most = 2, .where = {tk_arg_bytes(val, "v", 1)}),
                tk_expect(d->device_save, .where = {tk_arg(user, &(User){1, "ann", "a", {5}})}));
    tk_expect(d->device_save,
              .where = {tk_arg(user->address.zip, 5), tk_arg(user->code, "a"), tk_arg(user->name, "ann")});
    tk_expect(d->device_poke, .times = 0);
    device_open();
    put(s, "k");
    device_save(&user);
}

REJECTED(expectations, too_few, "expected 2 calls of 'put' where key == \"a\", got 1\n    0: put(self = ") {
    StoreStub *s = store_stub_new(t);
    tk_expect(s->put, .times = 2, .where = {tk_arg(key, "a")});
    put(s, "a");
    put(s, "ab");
}

REJECTED(expectations, none_at_all, "expected at least 1 call of 'device_open', got 0") {
    tk_expect(device_stub_new(t)->device_open);
}

REJECTED(expectations, zero_means_never, "expected 0 calls of 'device_open', got 1") {
    size_t none = 0;
    tk_expect(device_stub_new(t)->device_open, .times = none);
    device_open();
}

REJECTED(expectations, too_many, "expected at most 1 call of 'device_open', got 2") {
    tk_expect(device_stub_new(t)->device_open, .at_most = 1);
    device_open(), device_open();
}

REJECTED(expectations, given_at_construction, "expected 2 calls") {
    device_stub_new(t, .on.device_open.times = 2);
}

REJECTED(expectations, another_field, "where user == &(User){.id = 1") {
    tk_expect(device_stub_new(t)->device_save, .where = {tk_arg(user, &(User){.id = 1, .address.zip = 5})});
    device_save(&(User){.id = 1, .address.zip = 6});
}

REJECTED(expectations, out_of_order_across_stubs, "was called before 'device_open'") {
    device_stub *d = device_stub_new(t);
    StoreStub *s = store_stub_new(t);
    tk_expect(s->put, .after = tk_expect(d->device_open));
    put(s, "k");
    device_open();
}

REJECTED(expectations, that_contradict_themselves, ".times excludes") {
    tk_expect(device_stub_new(t)->device_open, .times = 1, .at_most = 2);
}

static void keep_stub(tk_test *t, void *context) {
    *(StoreStub **)context = store_stub_new(t);
    tk_fail(t, "over");
}

REJECTED(misuse, a_call_after_the_test, "'put' was called after the test that made its stub here had ended") {
    StoreStub *s = NULL;
    tk_rejects(t, keep_stub, &s, "over");
    put(s, "k");
}

REJECTED(misuse, a_macro_after_the_test, "the stub of 'put' is used after its test") {
    StoreStub *s = NULL;
    tk_rejects(t, keep_stub, &s, "over");
    tk_returns(s->put, 1);
}

REJECTED(misuse, a_call_without_a_stub, "call device_stub_new(t) first") {
    (void)t;
    device_open();
}

REJECTED(misuse, writing_to_const, "'val' points to const") {
    tk_returns(store_stub_new(t)->put, 0, .set = {tk_out_bytes(val, "a", 1)});
}
