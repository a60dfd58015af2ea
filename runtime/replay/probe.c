/* Finds out whether a container copies its inputs, so that a long replay need not keep them all. */
#include "replay/player.h"

#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

static bool gives_back_copy(tk_instance *instance, const tk_method *writer, const tk_method *reader) {
    const tk_callable *call = &writer->call;
    void **slots = tk_arena_alloc(&instance->arena, call->role_count * sizeof(void *), 0);
    tk_inputs originals = {0};
    const tk_type *type = NULL;
    for (size_t i = 0; i < call->role_count; i++) {
        const tk_role *role = &call->roles[i];
        if (role->passing != TK_PASS_INPUT) continue;
        if (role->taken || role->object_taken || tk_type_is_sealed(role->type)) return false;
        const void *value = tk_sample_plain(instance, writer, role);
        slots[i] = tk_value_new(role->type, &instance->arena);
        tk_value_copy(role->type, role->domain, value, slots[i], &instance->arena);
        if (strcmp(role->name, "key") == 0) originals.key = value;
        if (strcmp(role->name, "val") == 0) originals.value = value, type = role->type;
    }
    if (tk_instance_call(instance, writer, (tk_inputs){.slots = slots}).status != TK_STATUS_OK) return false;
    for (size_t i = 0; i < call->role_count; i++)
        if (slots[i]) tk_scribble(call->roles[i].type, slots[i]);
    tk_outcome read = tk_instance_call(instance, reader, (tk_inputs){.key = originals.key});
    return read.status == TK_STATUS_OK &&
           (!type || (read.value && read.type == type && tk_value_equal(type, read.value, originals.value)));
}

bool tk_subject_copies_inputs(tk_test *t, tk_source source) {
    static const tk_verb pairs[][2] = {{TK_VERB_PUT, TK_VERB_GET},
                                       {TK_VERB_ADD, TK_VERB_GET},
                                       {TK_VERB_ADD, TK_VERB_HAS},
                                       {TK_VERB_PUT, TK_VERB_HAS},
                                       {TK_VERB_PUSH, TK_VERB_POP}};
    const tk_interface *interface = source.interface;
    if (interface->model &&
        (strcmp(interface->model, "blockdev") == 0 || strcmp(interface->model, "file") == 0))
        return true;
    /* A subject with one state would keep what the probe has left. */
    if (!interface->model || tk_source_is_singleton(source)) return false;
    source.is_quiet = true;
    tk_instance *instance = tk_instance_open(t, source);
    instance->checks_invariants = false;
    bool copies = false;
    for (size_t i = 0; i < TK_COUNT(pairs); i++) {
        const tk_method *writer = tk_instance_find(instance, pairs[i][0], 0),
                        *reader = tk_instance_find(instance, pairs[i][1], 0);
        if (!writer || !reader) continue;
        copies = gives_back_copy(instance, writer, reader);
        break;
    }
    tk_instance_close(instance);
    return copies;
}
