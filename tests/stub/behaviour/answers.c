/* What a call is answered with, and in which order. */
#include "common.h"

#include <stdio.h>
#include <stdlib.h>

static int add_up(int x, int y) { return x + y; }

static int real_put(Store *self, const char *key, const void *val, size_t len) {
    (void)key, (void)val, (void)len;
    return self->version;
}

static int overriding_put(Store *self, const char *key, const void *val, size_t len) {
    return real_put(self, key, val, len) + 100;
}

TK_TEST(answers, come_in_their_order) {
    Store real = {.version = 4, .put = real_put};
    StoreStub *s = store_stub_new(t, .delegate = &real);
    tk_equal(t, s->iface.version, 4);
    s->iface.version = 5;
    tk_equal(t, s->iface.del(&s->iface, "k"), 0, "the delegate lacks this member");
    tk_equal(t, put(s, "k"), 4, "the delegate gets its own receiver");
    tk_returns(s->put, 3);
    tk_returns(s->put, 2, .times = 2);
    tk_equal(t, put(s, "k"), 2);
    tk_override(s->put, overriding_put);
    tk_equal(t, put(s, "k"), 105, "an override gets the stub");
    tk_fault(s->put, -1, .first = 1);
    tk_equal(t, put(s, "k"), -1);
    tk_override(s->put, NULL);
    tk_equal(t, put(s, "k"), 2);
    tk_equal(t, put(s, "k"), 3);
    tk_equal(t, tk_call(s->put, 2)->result, 105);
}

TK_TEST(answers, follow_a_sequence_and_conditions) {
    device_stub *d = device_stub_new(t);
    tk_returns_each(d->device_move, 1, 2);
    tk_returns(d->device_move, 9);
    tk_returns(d->device_move, 7, .where = {tk_arg(x, 1), tk_arg_not(y, 0)});
    const int wanted[] = {1, 2, 7, 7};
    for (size_t i = 0; i < 4; i++) tk_equal(t, device_move(1, 1), wanted[i]);
    tk_equal(t, device_move(1, 0), 9);
    tk_equal(t, device_move(2, 1), 9);
}

TK_TEST(answers, write_outputs_and_errno) {
    StoreStub *s = store_stub_new(t);
    device_stub *d = device_stub_new(t);
    char buffer[8] = "";
    size_t length = 0;
    tk_returns(s->get, 0, .set = {tk_out_bytes(buf, "abc", 3), tk_out(len, 3)});
    s->iface.get(&s->iface, "k", buffer, sizeof buffer, &length);
    tk_equal_bytes(t, buffer, length, "abc", 3);
    s->iface.get(&s->iface, "k", buffer, sizeof buffer, NULL);
    errno = EDOM;
    device_poke(1);
    tk_equal(t, errno, EDOM, "a stub leaves errno alone");
    tk_answers(d->device_poke, .error = EBUSY);
    device_poke(1);
    tk_equal(t, errno, EBUSY);
}

REJECTED(answers, never_overrun_a_buffer, "3 bytes do not fit 'buf' of 'device_read', which has room for 2") {
    tk_returns(device_stub_new(t)->device_read, 3, .set = {tk_out_bytes(buf, "abc", 3)});
    device_read((char[2]){0}, 2);
}

REJECTED(answers, are_needed_by_a_strict_stub, "device_move(x = 1, y = 2) was not planned") {
    device_stub *d = device_stub_new(t, .strict = 1, .on.device_poke.lenient = 1);
    tk_returns(d->device_move, 0, .where = {tk_arg(x, 0)});
    tk_expect(d->device_open);
    device_poke(1);
    device_open();
    device_move(0, 2);
    device_move(1, 2);
}

TK_TEST(answers, may_point_to_a_compound_literal) {
    tk_returns(names_stub_new(t)->names_get, (char[]){"ann"});
    tk_equal(t, names_get(NULL, 1), "ann");
}

TK_TEST(answers, can_be_given_at_construction) {
    device_stub_new(t, .on.device_move.override = add_up, .on.device_open = {.returns = 6, .times = 1});
    tk_equal(t, device_move(2, 3), 5);
    tk_equal(t, device_open(), 6);
}

TK_TEST(answers, cost_no_record_in_bench_mode) {
    Store real = {.version = 4, .put = real_put};
    device_stub *d = device_stub_new(t, .bench = 1, .on.device_move.override = add_up);
    tk_returns(d->device_open, 8);
    tk_fault(d->device_label, -1, .where = {tk_arg(name, "bad")});
    tk_equal(t, device_open() + device_move(1, 2) + device_label("bad", 0) + device_label("good", 0), 10);
    tk_equal(t, put(store_stub_new(t, .bench = 1, .delegate = &real), "k"), 4);
}

REJECTED(answers, bench_mode_has_no_calls_to_show, "records nothing") {
    tk_call_count(device_stub_new(t, .bench = 1)->device_open);
}

TK_TEST(instances, are_told_apart_by_any_kind_of_receiver) {
    for (int id = 1; id <= 3; id++) {
        StoreStub *store = store_stub_new(t, .on.put.returns = 1);
        LoggerStub *logger = logger_stub_new(t);
        file_stub *file = file_stub_new(t);
        GpioStub *gpio = gpio_stub_new(t), *other = gpio_stub_new(t);
        store_stub_new(t), logger_stub_new(t), file_stub_new(t);
        tk_returns(logger->sum, id);
        tk_returns(file->size, id);
        tk_returns(gpio->level, id);
        Logger copy = logger->iface;
        tk_equal(t, put(store, "k"), 1);
        tk_equal(t, copy.sum(copy.ctx, 0), id);
        tk_equal(t, file->iface.ops->size(&file->iface), id);
        tk_equal(t, gpio->iface.level(0), id);
        tk_equal(t, other->iface.level(0), 0);
    }
}

TK_TEST(instances, have_their_nested_members_stubbed) {
    DriverStub *s =
        driver_stub_new(t, .on.io_read.returns = 1, .on.io_read_.returns = 2, .on.poll.returns = 3);
    Driver *driver = &s->iface;
    tk_returns(s->handlers_1, 4, .where = {tk_arg(line, 9)});
    tk_equal(t, driver->io_read(), 1);
    tk_equal(t, driver->io.read(driver, 0), 2);
    tk_equal(t, driver->poll(driver), 3);
    tk_equal(t, driver->handlers[0](driver, 9), 0);
    tk_equal(t, driver->handlers[1](driver, 9), 4);
    DriverStub *outer = driver_stub_new(t, .delegate = driver);
    tk_equal(t, outer->iface.handlers[1](&outer->iface, 9), 4);
}

TK_TEST(instances, a_copy_reaches_the_only_one) {
    Store copy = store_stub_new(t, .on.del.returns = 3)->iface;
    tk_equal(t, copy.del(&copy, "k"), 3);
}

REJECTED(instances, a_copy_among_several_is_not_guessed_at, "belongs to none of the 2 stubs") {
    Store copy = store_stub_new(t)->iface;
    store_stub_new(t);
    copy.del(&copy, "k");
}

REJECTED(instances, without_receivers_are_limited, "at most 8 can exist at once") {
    for (int i = 0; i < 9; i++) gpio_stub_new(t);
}

static long real_size(struct file *file) { return file->flags; }

static int real_vlog(void *ctx, int level, const char *format, va_list rest) {
    return level + vsnprintf(ctx, 16, format, rest);
}

TK_TEST(delegates, get_their_own_object_or_context) {
    char text[16];
    file_stub *file = file_stub_new(t, .delegate = &(struct file){&(struct file_ops){real_size}, 12});
    LoggerStub *logger = logger_stub_new(t, .delegate = &(Logger){.vlog = real_vlog, .ctx = text});
    file->iface.flags = 0;
    tk_equal(t, file->iface.ops->size(&file->iface), 12);
    tk_equal(t, logger->iface.log(logger->iface.ctx, 10, "%s=%d", "x", 42), 14,
             "log goes to its va_list twin");
    tk_equal(t, text, "x=42");
    tk_equal(t, tk_last_call(logger->log)->formatted, "x=42");
}

REJECTED(delegates, refuse_a_variadic_without_a_twin, "cannot be delegated: it is variadic") {
    LoggerStub *logger = logger_stub_new(t, .delegate = &(Logger){0});
    logger->iface.sum(logger->iface.ctx, 1, 2L);
}

static long sum_longs(void *ctx, int count, va_list rest) {
    long sum = ctx != NULL;
    while (count--) sum += va_arg(rest, long); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    return sum;
}

TK_TEST(variadics, show_their_arguments) {
    LoggerStub *logger = logger_stub_new(t, .on.sum.override = sum_longs);
    device_stub *d = device_stub_new(t);
    tk_equal(t, logger->iface.sum(logger->iface.ctx, 2, 20L, 21L), 42);
    logger->iface.log(logger->iface.ctx, 0, "%q is another dialect", 1);
    tk_null(t, tk_last_call(logger->log)->formatted);
    device_control(1, (short)-5, "text");
    tk_equal(t, tk_last_call(d->device_control)->arg2, -5);
    tk_equal(t, tk_last_call(d->device_control)->arg3, "text");
}

static void panic(void *why) { device_panic(why); }

static void do_nothing(void *context) { (void)context; }

TK_TEST(noreturn, comes_back_to_the_test) {
    device_stub *d = device_stub_new(t);
    tk_false(t, tk_catch_noreturn(do_nothing, NULL));
    tk_true(t, tk_catch_noreturn(panic, "fire"));
    tk_equal(t, tk_call(d->device_panic, 0)->why, "fire");
}

REJECTED(noreturn, uncaught_fails, "'device_panic' never returns") {
    device_stub_new(t);
    device_panic("fire");
}

TK_TEST(fakes, of_a_map_work) {
    Store *store = &store_stub_new(t, .fake = 1)->iface;
    char key[16], buffer[4];
    size_t length = 0;
    for (int i = 0; i < 100; i++) {
        (void)snprintf(key, sizeof key, "%d", i % 50);
        tk_equal(t, store->put(store, key, &i, sizeof i), 0);
    }
    tk_equal(t, store->count(store), 50);
    tk_equal(t, store->add(store, "7", "", 0), -EEXIST);
    tk_equal(t, store->get(store, "7", buffer, 3, &length), -ERANGE);
    tk_equal(t, store->get(store, "7", buffer, 4, &length), 0);
    tk_equal_bytes(t, buffer, length, &(int){57}, sizeof(int));
    tk_equal(t, store->del(store, "7"), 0);
    tk_equal(t, store->del(store, "7"), -ENOENT);
    tk_equal(t, store->get(store, "7", buffer, 4, &length), -ENOENT);
}

TK_TEST(fakes, of_a_family_have_a_container_for_each_handle) {
    stack_stub_new(t, .fake = 1);
    names_stub_new(t, .fake = 1);
    Stack *first = stack_new(), *second = stack_new();
    char name[] = "ann";
    User user;
    stack_push(first, &(User){.id = 1});
    stack_push(first, &(User){.id = 2, .name = name});
    name[0] = 'x';
    tk_equal(t, stack_pop(second, &user), STACK_EMPTY);
    tk_equal(t, stack_pop(first, &user), STACK_OK);
    tk_equal_as(t, User, user, ((User){.id = 2, .name = "ann"}));
    tk_equal(t, stack_count(first), 1);

    Names *names = NULL;
    tk_equal(t, names_open(&names), 0);
    tk_true(t, names && names_set(names, 5, "bob"));
    tk_null(t, names_get(names, 6));
    char *owned = names_get(names, 5);
    tk_defer(t, free, owned);
    tk_equal(t, owned, "bob");
}

REJECTED(fakes, say_what_they_cannot_answer, "there is no reference for its verb 'each'") {
    Store *store = &store_stub_new(t, .fake = 1)->iface;
    store->each(store, NULL, NULL);
}

REJECTED(fakes, need_a_model, ".fake needs an interface with model=") { gpio_stub_new(t, .fake = 1); }
