/* Drawing a call's inputs, making it, and the laws that hold for every call. */
#include "model/machine.h"

#include "engine/values.h"
#include "subject/fixture.h"
#include "subject/sample.h"
#include "suite/world.h"

#include <stdio.h>
#include <string.h>

const tk_method *tk_machine_find(const tk_machine *machine, tk_verb verb, unsigned group) {
    const tk_interface *interface = machine->interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (method->verb == verb && method->group == group && tk_machine_state(machine, method)->is_offered)
            return method;
    return NULL;
}

const tk_check *tk_machine_law(const tk_machine *machine, const tk_method *method, const char *name) {
    return tk_trial_law(machine->trial, method, name);
}

void *tk_machine_draw(tk_machine *machine, const tk_method *method, const tk_role *role, unsigned pool) {
    tk_stream *stream = machine->stream;
    tk_instance *instance = machine->instance;
    bool is_plain = pool == TK_POOL_INPUTS || (pool == TK_POOL_KEYS && machine->has_plain_keys);
    bool is_judged = method->verb != TK_VERB_OTHER && !is_plain;
    if ((is_judged || role->domain) && !tk_is_sampled(instance, method, role)) {
        void *value = tk_value_new(role->type, &stream->arena);
        tk_space space = tk_space_of(&(tk_generator){role->type, role->domain, .arena = &stream->arena});
        tk_draw_value(stream, pool, &space, value);
        return value;
    }
    tk_random random = tk_random_from_seed(tk_draw_token(stream, pool)), *own = instance->random;
    instance->random = &random;
    void *value = tk_sample_plain(instance, method, role);
    instance->random = own;
    return value;
}

/* An input of the type of a map's keys is one of them, within what its own method allows. */
tk_inputs tk_machine_draw_all(tk_machine *machine, const tk_method *method) {
    const tk_callable *call = &method->call;
    const void **all = tk_arena_alloc(&machine->stream->arena, call->role_count * sizeof(void *), 0);
    tk_inputs inputs = {.all = all};
    bool has_key = false;
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        if (role->passing != TK_PASS_INPUT || role->partitions) continue;
        bool is_key = strcmp(role->name, "key") == 0, is_value = strcmp(role->name, "val") == 0;
        bool is_first = method->verb == TK_VERB_OTHER && !has_key;
        has_key = true;
        all[i] = tk_machine_draw(machine, method, role,
                                 is_key || is_first ? TK_POOL_KEYS
                                 : is_value         ? TK_POOL_VALUES
                                                    : TK_POOL_INPUTS);
        if (is_key) inputs.key = all[i];
        if (is_value) inputs.value = all[i];
    }
    return inputs;
}

const char *tk_machine_show(tk_machine *machine, const tk_type *type, const void *value) {
    tk_text text = {0};
    tk_value_print(type, value, &text);
    tk_arena_defer(&machine->stream->arena, NULL, text.data);
    return tk_text_string(&text);
}

void tk_machine_diverge(tk_machine *machine, const tk_method *method, tk_outcome outcome, const char *format,
                        ...) {
    tk_text wanted = {0};
    va_list arguments;
    va_start(arguments, format);
    tk_text_vformat(&wanted, format, arguments);
    va_end(arguments);
    tk_stream_fail(machine->stream, machine->stream->blame, method->origin, "'%s' gave %s; want %s",
                   method->name, tk_outcome_text(method, outcome), tk_kept(&wanted));
}

bool tk_machine_has_room(tk_machine *machine, const tk_method *writer, size_t held, size_t safe) {
    size_t capacity = machine->trial->suite->capacity;
    if (capacity) return held < capacity;
    if (tk_method_can_fail(writer) || machine->grows || held < safe) return true;
    tk_coverage *coverage = machine->stream->coverage;
    if (!*coverage->remark)
        (void)snprintf(coverage->remark, sizeof coverage->remark,
                       "'%s' cannot refuse and did not allocate, so it was given at most %zu; 'search "
                       "capacity=N' allows more",
                       writer->name, safe);
    return false;
}

void tk_machine_expect_room(tk_machine *machine, const tk_method *writer, tk_outcome outcome, size_t needed) {
    size_t room = machine->trial->suite->room;
    if (needed > room || (outcome.status != TK_STATUS_FULL && outcome.status != TK_STATUS_FAILURE)) return;
    tk_machine_diverge(machine, writer, outcome, "ok, since it has room for %zu and needs %zu", room, needed);
}

static bool has_same_inputs(const tk_method *method, tk_inputs now, tk_inputs before) {
    for (size_t i = 0; i < method->call.role_count; i++) {
        const tk_role *role = &method->call.roles[i];
        if (role->passing != TK_PASS_INPUT || role->partitions) continue;
        bool is_key = strcmp(role->name, "key") == 0;
        const void *left = is_key    ? now.key
                           : now.all ? now.all[i]
                                     : NULL,
                   *right = is_key       ? before.key
                            : before.all ? before.all[i]
                                         : NULL;
        if (!left || !right || !tk_value_equal(role->type, left, right)) return false;
    }
    return true;
}

static void judge_number(tk_machine *machine, const tk_method *method, tk_inputs inputs, tk_outcome outcome) {
    tk_method_state *state = tk_machine_state(machine, method);
    long double number = 0;
    if (outcome.status != TK_STATUS_OK || !tk_outcome_number(outcome, &number)) return;
    const long double *bounds = state->bounded ? state->bounded->terms->numbers : NULL;
    if (bounds && !(number >= bounds[0] && number <= bounds[1]))
        tk_stream_fail(machine->stream, TK_FAILURE_LAW, state->bounded->origin,
                       "'%s' gave %.20Lg, outside %.20Lg..%.20Lg", method->name, number, bounds[0],
                       bounds[1]);
    if (state->monotonic && state->has_last && has_same_inputs(method, inputs, state->last_inputs) &&
        !(number >= state->last))
        tk_stream_fail(machine->stream, TK_FAILURE_LAW, state->monotonic->origin,
                       "'%s' went down from %.20Lg to %.20Lg", method->name, state->last, number);
    state->has_last = true;
    state->last = number;
    state->last_inputs = inputs;
}

static void check_invariants(tk_machine *machine) {
    tk_failure blame = machine->stream->blame;
    machine->stream->blame = TK_FAILURE_INVARIANT;
    for (size_t i = 0; i < machine->interface->invariant_count; i++) {
        size_t shown = machine->t->journal.length;
        tk_instance_assert(machine->instance, &machine->interface->invariants[i], (tk_inputs){0}, NULL);
        tk_text_truncate(&machine->t->journal, shown); /* one that holds would only clutter the report */
    }
    machine->stream->blame = blame;
}

static void erase(tk_text *text, size_t start, size_t end) {
    if (start == end) return;
    memmove(text->data + start, text->data + end, text->length - end);
    tk_text_truncate(text, text->length - (end - start));
}

tk_outcome tk_machine_call(tk_machine *machine, const tk_method *method, tk_inputs inputs) {
    tk_method_state *state = tk_machine_state(machine, method);
    tk_allocation_fault fault = {.number = state->bears_faults ? machine->doomed : 0};
    size_t unannounced = machine->t->journal.length;
    if (fault.number && machine->stream->narrates)
        tk_text_format(&machine->t->journal, "    /* allocation %zu of the next call fails */\n",
                       fault.number);
    size_t announced = machine->t->journal.length;
    inputs.fault = &fault;
    tk_stream_beat(machine->stream);
    tk_outcome outcome = tk_instance_call(machine->instance, method, inputs);
    /* Few calls of a growing array allocate, so a fault waits for one that does. */
    if (fault.seen < fault.number)
        erase(&machine->t->journal, unannounced, announced);
    else if (fault.number)
        machine->doomed = 0;
    if (state->tally) state->tally->outcomes[outcome.status]++;
    machine->succeeded |= method == machine->stepping && outcome.status == TK_STATUS_OK;
    machine->grows |= fault.seen && (tk_method_fills(method) || method->verb == TK_VERB_ALLOC ||
                                     method->verb == TK_VERB_WRITE);
    machine->is_over |= !machine->instance->alive;
    for (size_t i = 0; method->verb == TK_VERB_CLEAR && i < machine->interface->method_count; i++)
        machine->methods[i].has_last = false;
    if (state->monotonic || state->bounded) judge_number(machine, method, inputs, outcome);
    if (machine->instance->alive) check_invariants(machine);
    return outcome;
}

bool tk_may_be_sentinel(const tk_type *type, const void *value) {
    size_t number = 0;
    return !tk_value_to_size(type, value, &number) || !number ||
           (number >= INT8_MAX && !(number & (number + 1)));
}
