/* Steps that are held to laws alone, where nothing knows the subject's whole state. */
#include "model/machine.h"

#include "suite/world.h"
#include "value/value.h"

#include <string.h>

enum { SAFE_KEYS = 56, SAFE_ITEMS = 2 };

typedef struct {
    tk_reference reference;
    bool only_reads;
    size_t writes;
} laws;

static const tk_method *reader_of(const tk_machine *machine, const tk_method *method) {
    const tk_method *reader = tk_machine_find(machine, TK_VERB_GET, method->group);
    return reader ? reader : tk_machine_find(machine, TK_VERB_HAS, method->group);
}

static void expect_same(tk_machine *machine, const tk_check *law, const char *got, const char *wanted,
                        const char *what) {
    machine->t->origin = law->origin;
    tk_expect_same(machine->t, got, wanted, "'%s' %s", law->method->name, what);
}

static const char *state_of(tk_machine *machine, const tk_method *method, tk_inputs inputs) {
    const tk_method *reader = reader_of(machine, method);
    const tk_role *key = reader ? tk_callable_role(&reader->call, "key") : NULL;
    for (size_t i = 0; key && !inputs.key && i < method->call.role_count; i++)
        if (method->call.roles[i].type == key->type && !key->domain) inputs.key = inputs.all[i];
    const char *state = tk_world_state(&(tk_world){machine->instance, machine->t, .map_count = 0});
    tk_text text = {0};
    tk_text_add(&text, state ? state : "");
    if (inputs.key && tk_method_can_fail(reader))
        tk_text_add(&text, tk_outcome_text(reader, tk_instance_call(machine->instance, reader,
                                                                    (tk_inputs){.key = inputs.key})));
    return tk_kept(&text);
}

static void repeat(tk_machine *machine, const tk_method *method, tk_inputs inputs, tk_outcome first) {
    const tk_check *pure = tk_machine_law(machine, method, "pure"),
                   *idempotent = tk_machine_law(machine, method, "idempotent");
    if (first.status == TK_STATUS_NOMEM || (!pure && (!idempotent || first.status != TK_STATUS_OK))) return;
    const char *before = pure ? NULL : state_of(machine, method, inputs);
    tk_outcome second = tk_machine_call(machine, method, inputs);
    if (pure && second.status != TK_STATUS_NOMEM)
        expect_same(machine, pure, tk_outcome_text(method, second), tk_outcome_text(method, first),
                    "gave another answer to the same call");
    if (!pure && second.status != TK_STATUS_NOMEM)
        expect_same(machine, idempotent, state_of(machine, method, inputs), before,
                    "changed the state when it was repeated");
}

/* Read after write, delete then miss, and `has` beside `get`. */
static void read_back(tk_machine *machine, const tk_method *method, tk_inputs inputs, tk_outcome outcome) {
    const tk_method *reader = reader_of(machine, method);
    bool is_ok = outcome.status == TK_STATUS_OK,
         asks = method->verb == TK_VERB_HAS && !machine->interface->evicts;
    bool is_there = is_ok && method->verb != TK_VERB_DEL;
    if (!reader || reader == method || !inputs.key || method->verb == TK_VERB_GET || (!is_ok && !asks) ||
        (!is_there && !tk_method_can_fail(reader)) || outcome.status == TK_STATUS_NOMEM)
        return;
    tk_outcome read = tk_machine_call(machine, reader, (tk_inputs){.key = inputs.key});
    bool may_be_sentinel = read.type && read.type->kind <= TK_KIND_ENUM &&
                           strncmp(reader->call.text, "$out", 4) == 0 &&
                           (!inputs.value || tk_may_be_sentinel(read.type, inputs.value));
    if (read.status == TK_STATUS_NOMEM || (is_there && read.status != TK_STATUS_OK && may_be_sentinel))
        return;
    if ((read.status == TK_STATUS_OK) != is_there)
        tk_machine_diverge(machine, reader, read, "%s, straight after '%s'", is_there ? "ok" : "miss",
                           method->name);
    if (is_there && inputs.value && read.type &&
        !(read.value && tk_value_equal(read.type, read.value, inputs.value)))
        tk_machine_diverge(machine, reader, read, "%s, straight after '%s'",
                           tk_machine_show(machine, read.type, inputs.value), method->name);
}

static void agree_with_count(tk_machine *machine, const tk_method *method, tk_outcome outcome) {
    const tk_method *counter = tk_machine_find(machine, TK_VERB_COUNT, 0);
    size_t count = 0;
    if (!counter || counter->in_transaction || !tk_machine_law(machine, method, "emptiness")) return;
    tk_outcome counted = tk_machine_call(machine, counter, (tk_inputs){0});
    if (counted.value && tk_value_to_size(counted.type, counted.value, &count) &&
        !outcome.result != (count > 0))
        tk_machine_diverge(machine, method, outcome, "%s, since '%s' gave %zu", count ? "false" : "true",
                           counter->name, count);
}

typedef struct {
    tk_listener listener; /* first */
    size_t visits;
} counter;

static long long count_visit(tk_listener *listener, const void *key, const void *value) {
    (void)key, (void)value;
    ((counter *)listener)->visits++;
    return 0;
}

static void walk_twice(tk_machine *machine, const tk_method *method) {
    tk_inputs inputs = tk_machine_draw_all(machine, method);
    counter walks[2] = {{{.visit = count_visit}, 0}, {{.visit = count_visit}, 0}};
    for (size_t i = 0; i < TK_COUNT(walks); i++) {
        inputs.listener = &walks[i].listener;
        if (tk_machine_call(machine, method, inputs).status == TK_STATUS_NOMEM) return;
    }
    if (walks[0].visits != walks[1].visits && !machine->interface->evicts)
        tk_stream_fail(machine->stream, TK_FAILURE_LAW, method->origin,
                       "'%s' gave %zu items, and straight afterwards %zu", method->name, walks[0].visits,
                       walks[1].visits);
}

static void step(tk_reference *reference, const tk_method *method) {
    laws *all = (laws *)reference;
    tk_machine *machine = reference->machine;
    machine->stream->blame = TK_FAILURE_LAW;
    if (method->call.callback) {
        walk_twice(machine, method);
        return;
    }
    tk_inputs inputs = tk_machine_draw_all(machine, method);
    if (tk_method_fills(method) &&
        !tk_machine_has_room(machine, method, all->writes++,
                             method->verb == TK_VERB_PUSH ? SAFE_ITEMS : SAFE_KEYS))
        return;
    tk_outcome outcome = tk_machine_call(machine, method, inputs);
    if (machine->is_over) return;
    if (method->verb >= TK_VERB_PUT && method->verb <= TK_VERB_DEL &&
        (method->verb != TK_VERB_ADD || tk_method_can_fail(method)))
        read_back(machine, method, inputs, outcome);
    agree_with_count(machine, method, outcome);
    repeat(machine, method, inputs, outcome);
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    bool only_reads = ((const laws *)reference)->only_reads,
         may_refuse = tk_method_can_fail(method) || method->absent_ok;
    if (method->needs_model || method->in_pair || method->call.needs_other) return 0;
    if (method->call.callback)
        return (method->verb == TK_VERB_EACH || method->nature == TK_NATURE_READS) &&
                       !strstr(method->call.text, "$out")
                   ? 3
                   : 0;
    switch (method->verb) {
    case TK_VERB_OTHER:
        if (method->nature == TK_NATURE_READS) return 5;
        if (only_reads) return method->watches && method->nature == TK_NATURE_WRITES ? 5 : 0;
        return method->nature == TK_NATURE_WRITES                      ? 30
               : tk_machine_state(reference->machine, method)->bounded ? 10
                                                                       : 0;
    case TK_VERB_PUT:
    case TK_VERB_ADD:
    case TK_VERB_PUSH: return only_reads ? 0 : 30;
    case TK_VERB_DEL:
    case TK_VERB_POP: return only_reads ? 0 : 20 * may_refuse;
    case TK_VERB_GET:
    case TK_VERB_HAS:
    case TK_VERB_PEEK: return only_reads ? 0 : 10 * may_refuse;
    case TK_VERB_COUNT:
    case TK_VERB_SPACE: return 5;
    case TK_VERB_CLEAR: return !only_reads;
    default: return 0;
    }
}

static void pass_time(tk_reference *reference) { (void)reference; }

static laws *add(tk_machine *machine) {
    return (laws *)tk_machine_add(
        machine, sizeof(laws),
        (tk_reference){NULL, weigh, step, .pass_time = pass_time, .survives_reopening = true});
}

void tk_add_laws(tk_machine *machine) {
    const tk_interface *interface = machine->interface;
    tk_instance_hook(machine->instance, "seed", NULL);
    const laws *all = add(machine);
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        machine->has_plain_keys |= method->verb == TK_VERB_OTHER &&
                                   tk_machine_state(machine, method)->is_offered &&
                                   weigh(&all->reference, method) > 0;
}

void tk_add_reading_laws(tk_machine *machine) { add(machine)->only_reads = true; }
