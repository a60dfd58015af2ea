/* The checks of queues and stacks of items. */
#include "suite/world.h"

#include "subject/sample.h"
#include "value/value.h"

enum { MOST_ITEMS = 40, ROUNDS = 3 };

typedef struct {
    tk_instance *instance;
    const tk_method *pusher, *popper, *peeker, *counter, *spacer;
    const void *items[MOST_ITEMS * ROUNDS];
    size_t first, end;
} queue;

static queue view(tk_instance *instance, const tk_check *check) {
    const tk_method *own = check->method;
    tk_instance_require(instance, own);
    queue all = {instance, tk_instance_find(instance, TK_VERB_PUSH, 0),
                 tk_instance_find(instance, TK_VERB_POP, 0), .first = 0};
    *(own->verb == TK_VERB_PUSH    ? &all.pusher
      : own->verb == TK_VERB_POP   ? &all.popper
      : own->verb == TK_VERB_PEEK  ? &all.peeker
      : own->verb == TK_VERB_COUNT ? &all.counter
                                   : &all.spacer) = own;
    if (!all.pusher || !all.popper)
        TK_SKIP_CHECK(instance->t, "this subject does not offer both push and pop");
    return all;
}

static size_t number_from(const queue *all, const tk_method *method) {
    size_t number = 0;
    tk_outcome got = tk_instance_call(all->instance, method, (tk_inputs){0});
    if (!got.value || !tk_value_to_size(got.type, got.value, &number))
        TK_FAIL_CHECK(all->instance->t, "'%s' gave %s, want a count", method->name,
                      tk_outcome_text(method, got));
    return number;
}

static void expect_count(const queue *all) {
    size_t counted = all->counter ? number_from(all, all->counter) : 0;
    if (all->counter && counted != all->end - all->first)
        TK_FAIL_CHECK(all->instance->t, "'%s' gave %zu, want %zu", all->counter->name, counted,
                      all->end - all->first);
}

static bool push(queue *all) {
    tk_test *t = all->instance->t;
    size_t room = all->spacer ? number_from(all, all->spacer) : 0;
    if (all->spacer && !room && !tk_method_can_fail(all->pusher)) return false;
    const void *item =
        tk_sample_plain(all->instance, all->pusher, tk_callable_role(&all->pusher->call, "val"));
    tk_outcome pushed = tk_instance_call(all->instance, all->pusher, (tk_inputs){.value = item});
    bool accepted = pushed.status == TK_STATUS_OK;
    if (!accepted && (room || all->first == all->end))
        TK_FAIL_CHECK(t, "'%s' gave %s while there was room, want ok", all->pusher->name,
                      tk_outcome_text(all->pusher, pushed));
    if (accepted) all->items[all->end++] = item;
    expect_count(all);
    return accepted;
}

static void expect_item(const queue *all, const tk_method *method, const void *wanted) {
    tk_outcome got = tk_instance_call(all->instance, method, (tk_inputs){0});
    if (got.status == TK_STATUS_OK &&
        (!got.type || (got.value && tk_value_equal(got.type, got.value, wanted))))
        return;
    tk_text message = {0};
    tk_text_format(&message, "'%s' gave %s, want the %s item, ", method->name, tk_outcome_text(method, got),
                   all->instance->source.interface->is_stack ? "newest" : "oldest");
    tk_value_print(tk_callable_role(&all->pusher->call, "val")->type, wanted, &message);
    tk_test_fail_with(all->instance->t, all->instance->t->origin, &message);
}

static void pop(queue *all) {
    const void *wanted =
        all->instance->source.interface->is_stack ? all->items[--all->end] : all->items[all->first++];
    if (all->peeker) expect_item(all, all->peeker, wanted);
    expect_item(all, all->popper, wanted);
    expect_count(all);
}

/* One item, then a few, then as many as fit; half stay each time, so that a ring wraps round. */
static void fill_and_drain(queue *all) {
    const size_t sizes[ROUNDS] = {1, 2, tk_method_can_fail(all->pusher) || all->spacer ? MOST_ITEMS : 2};
    expect_count(all);
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < sizes[round] && push(all); i++) continue;
        size_t staying = round + 1 < ROUNDS ? (all->end - all->first) / 2 : 0;
        while (all->end - all->first > staying) pop(all);
    }
}

void tk_check_queue_order(tk_instance *instance, const tk_check *check) {
    queue all = view(instance, check);
    fill_and_drain(&all);
}

void tk_check_queue_end(tk_instance *instance, const tk_check *check) {
    queue all = view(instance, check);
    for (int round = 0; round < 2; round++) {
        tk_outcome got = tk_instance_call(instance, check->method, (tk_inputs){0});
        if (got.status != TK_STATUS_MISS && !tk_map_is_class(check->method, got.status, TK_STATUS_END))
            TK_FAIL_CHECK(instance->t, "'%s' gave %s with no item there, want end", check->method->name,
                          tk_outcome_text(check->method, got));
        if (push(&all)) pop(&all);
    }
}
