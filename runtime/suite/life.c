/* Brings a subject up and down, for the lifecycle checks. */
#include "suite/lifecycle.h"

tk_source tk_life_home(tk_test *t, const tk_trial *trial) {
    tk_source source = trial->source;
    source.directory = tk_tmpdir(t);
    return source;
}

const tk_method *tk_life_phase(tk_instance *instance, tk_phase phase) {
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (method->phase == phase && tk_instance_offers(instance, method)) return method;
    return NULL;
}

static bool passes_phase(tk_instance *instance, tk_phase phase) {
    const tk_method *method = tk_life_phase(instance, phase);
    return !method || tk_instance_call(instance, method, (tk_inputs){0}).status == TK_STATUS_OK;
}

bool tk_life_try(tk_test *t, tk_source source, tk_instance **instance) {
    source.may_fail = true;
    *instance = tk_instance_open(t, source);
    return (*instance)->alive && passes_phase(*instance, TK_PHASE_INIT) &&
           passes_phase(*instance, TK_PHASE_START);
}

tk_world *tk_life_begin(tk_test *t, tk_source source, const char *when) {
    tk_instance *instance = NULL;
    if (!tk_life_try(t, source, &instance))
        TK_FAIL_CHECK(t, "the subject could not be %s %s", instance->alive ? "started" : "constructed", when);
    return tk_world_of(instance, NULL);
}

void tk_life_end(tk_instance *instance) {
    const tk_interface *interface = instance->source.interface;
    const tk_method *stop = instance->alive ? tk_life_phase(instance, TK_PHASE_STOP) : NULL,
                    *start = instance->alive ? tk_life_phase(instance, TK_PHASE_START) : NULL,
                    *destructor = tk_interface_destructor(interface);
    instance->checks_invariants = false;
    if (stop && (!start || instance->called[start - interface->methods]))
        tk_instance_call(instance, stop, (tk_inputs){0});
    if (instance->alive && tk_instance_offers(instance, destructor))
        tk_instance_call(instance, destructor, (tk_inputs){0});
}

void tk_life_acknowledge(tk_instance *instance) {
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++) {
        if (!method->flushes || !tk_instance_offers(instance, method)) continue;
        tk_outcome outcome = tk_instance_call(instance, method, (tk_inputs){0});
        if (outcome.status != TK_STATUS_OK)
            TK_FAIL_CHECK(instance->t, "'%s' gave %s, want ok", method->name,
                          tk_outcome_text(method, outcome));
    }
}

void tk_life_remark(tk_test *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tk_text_add(&t->journal, "    /* ");
    tk_text_vformat(&t->journal, format, arguments);
    tk_text_add(&t->journal, " */\n");
    va_end(arguments);
}
