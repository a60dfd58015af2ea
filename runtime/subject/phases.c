/* Takes a subject through the methods that `phase` marks. */
#include "subject/instance.h"

const tk_method *tk_instance_phase(tk_instance *instance, tk_phase phase) {
    const tk_interface *interface = instance->source.interface;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (method->phase == phase && tk_instance_offers(instance, method)) return method;
    return NULL;
}

bool tk_instance_has_started(tk_instance *instance) {
    for (tk_phase phase = TK_PHASE_START; phase > instance->phase; phase--)
        if (tk_instance_phase(instance, phase)) return false;
    return true;
}

const tk_method *tk_instance_start(tk_instance *instance) {
    for (tk_phase phase = TK_PHASE_INIT; phase <= TK_PHASE_START; phase++) {
        const tk_method *method = tk_instance_phase(instance, phase);
        if (method && tk_instance_call(instance, method, (tk_inputs){0}).status != TK_STATUS_OK)
            return method;
    }
    return NULL;
}

void tk_instance_stop(tk_instance *instance) {
    const tk_method *stop = instance->alive ? tk_instance_phase(instance, TK_PHASE_STOP) : NULL;
    if (stop && instance->phase != TK_PHASE_STOP && tk_instance_has_started(instance))
        tk_instance_call(instance, stop, (tk_inputs){0});
}
