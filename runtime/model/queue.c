/* The reference for queues and stacks of items. */
#include "model/amounts.h"

#include "suite/map.h"
#include "value/field.h"
#include "value/value.h"

#include <string.h>

enum { SAFE_ITEMS = 2, MOST_SKIPPED = 300 };

typedef struct {
    tk_reference reference;
    const tk_method *pusher, *popper, *spacer;
    const tk_type *type;
    const void **items;
    size_t first, end, capacity;
    size_t room; /* what `space` has said since the last change */
    size_t audits;
} queue;

static size_t held(const queue *all) { return all->end - all->first; }

static size_t ask_number(queue *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){0});
    size_t number = 0;
    bool is_count = method->verb == TK_VERB_COUNT;
    if (!outcome.value || !tk_value_to_size(outcome.type, outcome.value, &number))
        tk_machine_diverge(machine, method, outcome, "a number");
    if (is_count && number != held(all)) {
        tk_transcript_expect((tk_wanted){TK_STATUS_OK, .is_count = true, held(all), held(all)});
        tk_machine_diverge(machine, method, outcome, "%zu", held(all));
    }
    if (!is_count) all->room = number;
    return number;
}

static void append(queue *all, const void *item) {
    if (all->end == all->capacity) {
        all->capacity = held(all) * 2 + 16;
        const void **items =
            tk_arena_alloc(&all->reference.machine->stream->arena, all->capacity * sizeof(void *), 0);
        if (held(all)) memcpy(items, all->items + all->first, held(all) * sizeof(void *));
        all->items = items;
        all->end = held(all);
        all->first = 0;
    }
    all->items[all->end++] = item;
}

static void push(queue *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    const void *item =
        tk_machine_draw(machine, method, tk_callable_role(&method->call, "val"), TK_POOL_VALUES);
    bool asks = all->spacer && !tk_method_can_fail(method);
    if (asks ? !ask_number(all, all->spacer) : !tk_machine_has_room(machine, method, held(all), SAFE_ITEMS))
        return;
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){.value = item});
    if (outcome.status == TK_STATUS_FULL && tk_type_is_flat(all->type) && all->spacer && all->room)
        tk_machine_diverge(machine, method, outcome, "ok, since '%s' gave %zu", all->spacer->name, all->room);
    tk_machine_expect_room(machine, method, outcome, held(all) + 1);
    if (outcome.status == TK_STATUS_OK) append(all, item);
    all->room = 0;
}

/* A template's result is taken for a status. */
static void hint_at_item(tk_machine *machine, const tk_method *method) {
    if (!tk_callable_role(&method->call, "out") && method->call.status_assumed)
        tk_test_hint(machine->t, "if '%s' returns the item, start its template with '$out ='", method->name);
}

static void take(queue *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    if (!held(all) && !tk_method_can_fail(method)) return;
    tk_outcome outcome = tk_machine_call(machine, method, (tk_inputs){0});
    if (outcome.status == TK_STATUS_NOMEM) return;
    if (!held(all)) {
        if (outcome.status != TK_STATUS_MISS && !tk_map_is_class(method, outcome.status, TK_STATUS_END)) {
            tk_transcript_expect(
                (tk_wanted){TK_STATUS_END, .may_miss = tk_callable_gives(&method->call, TK_STATUS_MISS)});
            hint_at_item(machine, method);
            tk_machine_diverge(machine, method, outcome, "end");
        }
        return;
    }
    bool is_stack = machine->interface->is_stack;
    const void *wanted = all->items[is_stack ? all->end - 1 : all->first];
    /* Where the item is the result, a stored 0 or -1 may be what `status` calls the end. */
    bool may_be_taken_for_end = outcome.type && outcome.type->kind <= TK_KIND_ENUM &&
                                strncmp(method->call.text, "$out", 4) == 0 &&
                                tk_may_be_sentinel(all->type, wanted);
    if (outcome.status != TK_STATUS_OK
            ? !may_be_taken_for_end
            : outcome.type && !(outcome.value && tk_value_equal(all->type, outcome.value, wanted))) {
        hint_at_item(machine, method);
        tk_transcript_expect((tk_wanted){TK_STATUS_OK, .value = wanted});
        tk_machine_diverge(machine, method, outcome, "the %s item, %s", is_stack ? "newest" : "oldest",
                           tk_machine_show(machine, all->type, wanted));
    }
    if (method->verb == TK_VERB_POP) is_stack ? all->end-- : all->first++;
}

static void skip(queue *all, const tk_method *method) {
    tk_machine *machine = all->reference.machine;
    const tk_role *role = tk_callable_role(&method->call, "n");
    size_t count = 0;
    tk_inputs inputs = {0};
    if (!tk_amount_draw_for(machine, method, role, tk_amounts_of(role, MOST_SKIPPED),
                            (tk_wish){held(all), .marks = {held(all)}}, &count) ||
        !count)
        return;
    tk_amount_give(machine, method, role, count, &inputs);
    tk_outcome outcome = tk_machine_call(machine, method, inputs);
    if (outcome.status != TK_STATUS_OK && !tk_flow_echoes(method, outcome, count))
        tk_machine_diverge(machine, method, outcome, "ok, since it holds %zu", held(all));
    if (machine->interface->is_stack)
        all->end -= count;
    else
        all->first += count;
}

static void step(tk_reference *reference, const tk_method *method) {
    queue *all = (queue *)reference;
    if (method->verb == TK_VERB_PUSH) push(all, method);
    if (method->verb == TK_VERB_POP || method->verb == TK_VERB_PEEK) take(all, method);
    if (method->verb == TK_VERB_COUNT || method->verb == TK_VERB_SPACE) ask_number(all, method);
    if (method->verb == TK_VERB_SKIP) skip(all, method);
    if (method->verb != TK_VERB_CLEAR) return;
    reference->machine->is_over |=
        tk_machine_call(reference->machine, method, (tk_inputs){0}).status != TK_STATUS_OK;
    all->first = all->end;
    all->room = 0;
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    if (method->group != ((const queue *)reference)->pusher->group) return -1;
    switch (method->verb) {
    case TK_VERB_PUSH: return 40;
    case TK_VERB_POP: return method->needs_model ? 0 : 35;
    case TK_VERB_PEEK: return method->needs_model ? 0 : 10;
    case TK_VERB_SKIP: return 4;
    case TK_VERB_COUNT:
    case TK_VERB_SPACE: return 6;
    case TK_VERB_CLEAR: return 1;
    default: return -1;
    }
}

static const tk_method *audit(tk_reference *reference, size_t index) {
    queue *all = (queue *)reference;
    if (!index) all->audits = held(all) + 1;
    return index < all->audits ? all->popper : NULL;
}

static void let_go(tk_reference *reference) {
    queue *all = (queue *)reference;
    for (size_t left = held(all); left && reference->machine->keeps_leftovers; left--) take(all, all->popper);
}

void tk_add_queue_reference(tk_machine *machine) {
    const tk_method *pusher = tk_machine_find(machine, TK_VERB_PUSH, 0);
    const tk_role *item = pusher ? tk_callable_role(&pusher->call, "val") : NULL;
    if (!item || item->type->kind == TK_KIND_BYTES) return;
    queue *all = (queue *)tk_machine_add(
        machine, sizeof *all, (tk_reference){NULL, weigh, step, audit, let_go, .survives_reopening = true});
    all->pusher = pusher;
    all->popper = tk_machine_find(machine, TK_VERB_POP, 0);
    tk_machine_require_remover(machine, all->popper && !all->popper->needs_model ? all->popper : NULL);
    all->spacer = tk_machine_find(machine, TK_VERB_SPACE, 0);
    all->type = item->type;
}
