/* Without a model, the interface's first subject is the reference for the others. */
#include "model/machine.h"

#include "suite/world.h"
#include "value/field.h"
#include "value/value.h"

typedef struct {
    tk_reference reference;
    tk_instance *first;
    bool *is_own; /* by method: it tells the subjects apart even when they are fresh, as a name does */
} rival;

static bool agree(const tk_method *method, tk_outcome got, tk_outcome wanted) {
    if (got.status != wanted.status) return false;
    if (got.status != TK_STATUS_OK) return true;
    bool has_addresses = false, is_equal = tk_method_can_fail(method) || got.result == wanted.result;
    for (size_t i = 0; i < method->call.role_count; i++) {
        const tk_type *type = method->call.roles[i].type;
        if (!got.outputs[i] && !wanted.outputs[i]) continue;
        is_equal &=
            got.outputs[i] && wanted.outputs[i] && tk_value_equal(type, got.outputs[i], wanted.outputs[i]);
        has_addresses |= type->kind > TK_KIND_BYTES && !tk_type_is_flat(type);
    }
    return is_equal ||
           (has_addresses && tk_same_text(tk_outcome_text(method, got), tk_outcome_text(method, wanted)));
}

static bool is_limit(tk_status status) {
    return status == TK_STATUS_FULL || status == TK_STATUS_NOMEM || status == TK_STATUS_UNSUPPORTED;
}

static void step(tk_reference *reference, const tk_method *method) {
    rival *both = (rival *)reference;
    tk_machine *machine = reference->machine;
    tk_inputs inputs = tk_machine_draw_all(machine, method);
    machine->doomed = 0;
    tk_outcome wanted = tk_instance_call(both->first, method, inputs),
               got = tk_machine_call(machine, method, inputs);
    machine->is_over |= !both->first->alive ||
                        (got.status != wanted.status && (is_limit(got.status) || is_limit(wanted.status)));
    if (machine->is_over || agree(method, got, wanted)) return;
    tk_test_hint(machine->t, "if subjects may differ in '%s', give it 'skip model \"reason\"'", method->name);
    tk_machine_diverge(machine, method, got, "%s, as on %s", tk_outcome_text(method, wanted),
                       both->first->label);
}

/* How much room a subject keeps, and how it words an error, is its own affair. */
static bool is_private(const tk_method *method) {
    return method->nature == TK_NATURE_READS &&
           tk_method_is_named(method, "cap capacity allocated reserved buckets footprint errmsg strerror");
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    const rival *both = (const rival *)reference;
    return method->compared && !is_private(method) && tk_instance_offers(both->first, method) &&
                   !both->is_own[method - reference->machine->interface->methods]
               ? 10
               : 0;
}

static bool only_tells(const tk_method *method) {
    for (size_t i = 0; i < method->call.role_count; i++)
        if (method->call.roles[i].passing == TK_PASS_INPUT) return false;
    return method->compared;
}

void tk_add_rival(tk_machine *machine) {
    const tk_interface *interface = machine->interface;
    rival *both =
        (rival *)tk_machine_add(machine, sizeof *both, (tk_reference){.weigh = weigh, .step = step});
    tk_source source = machine->trial->first;
    source.is_modelled = true;
    source.is_quiet = machine->instance->source.is_quiet;
    const char *name = source.subject ? source.subject->name : source.fixture->name;
    if (!source.is_quiet)
        tk_text_format(&machine->t->journal, "    /* a second instance, for the calls on %s: */\n", name);
    both->first = tk_instance_open(machine->t, source);
    both->first->label = name;
    both->is_own = tk_arena_alloc(&machine->stream->arena, interface->method_count * sizeof(bool), 0);
    tk_instance_hook(both->first, "seed", NULL);
    tk_instance_hook(machine->instance, "seed", NULL);
    for (size_t i = 0; i < interface->method_count; i++) {
        const tk_method *method = &interface->methods[i];
        if (!only_tells(method) || !machine->methods[i].is_offered ||
            !tk_instance_offers(both->first, method))
            continue;
        size_t shown = machine->t->journal.length;
        tk_outcome wanted = tk_instance_call(both->first, method, (tk_inputs){0});
        both->is_own[i] = !agree(method, tk_instance_call(machine->instance, method, (tk_inputs){0}), wanted);
        if (method->nature == TK_NATURE_READS) tk_text_truncate(&machine->t->journal, shown);
    }
}
