/* A rollout's own calls. The model draws them, since it knows which are allowed; its verdicts do not count
 * here. */
#include "replay/checks.h"

#include "engine/values.h"
#include "model/machine.h"
#include "subject/taping.h"
#include "trace/rules.h"
#include "value/field.h"

#include <fcntl.h>
#include <string.h>

enum { USUAL_STEPS = 60, LONG_STEPS = 1000, REMEMBERED_IDS = 16 };

/* Without a model. An id is hardly ever guessed, so an input that is one takes one that was handed out. */
typedef struct {
    tk_reference reference;
    size_t id_count;
    struct {
        const tk_type *type;
        const void *value;
    } ids[REMEMBERED_IDS];
} caller;

static bool is_id(const tk_machine *machine, const tk_method *method, const tk_role *role) {
    return tk_rule_find((tk_scope){machine->interface, method}, TK_RULE_ID, &(tk_path){NULL, role->name});
}

static void remember_ids(caller *own, tk_scope scope, const tk_path *path, const tk_type *type,
                         const char *value) {
    if (tk_rule_find(scope, TK_RULE_ID, path)) {
        own->ids[own->id_count % REMEMBERED_IDS].type = type;
        own->ids[own->id_count++ % REMEMBERED_IDS].value = value;
        return;
    }
    for (size_t i = 0; type->kind == TK_KIND_STRUCT && i < type->count; i++) {
        const tk_field *field = &type->fields[i];
        if (tk_field_is_named(field) && !field->bits && !field->overlaps)
            remember_ids(own, scope, &(tk_path){path, field->name}, field->type, value + field->offset);
    }
}

static int weigh(const tk_reference *reference, const tk_method *method) {
    (void)reference;
    return method->compared ? 10 : 0;
}

static void step(tk_reference *reference, const tk_method *method) {
    caller *own = (caller *)reference;
    tk_machine *machine = reference->machine;
    tk_inputs inputs = tk_machine_draw_all(machine, method);
    const tk_role *roles = method->call.roles;
    for (size_t i = 0; i < method->call.role_count; i++) {
        if (roles[i].passing != TK_PASS_INPUT || !is_id(machine, method, &roles[i])) continue;
        size_t known = own->id_count < REMEMBERED_IDS ? own->id_count : REMEMBERED_IDS;
        size_t chosen = known ? tk_roll(machine->stream, known) : 0;
        if (!known || own->ids[chosen].type->size != roles[i].type->size ||
            own->ids[chosen].type->kind != roles[i].type->kind)
            return;
        ((const void **)inputs.all)[i] = own->ids[chosen].value;
        if (strcmp(roles[i].name, "key") == 0) inputs.key = own->ids[chosen].value;
        if (strcmp(roles[i].name, "val") == 0) inputs.value = own->ids[chosen].value;
    }
    tk_outcome outcome = tk_machine_call(machine, method, inputs);
    for (size_t i = 0; i < method->call.role_count; i++)
        if (outcome.outputs[i])
            remember_ids(own, (tk_scope){machine->interface, method}, &(tk_path){NULL, roles[i].name},
                         roles[i].type, outcome.outputs[i]);
}

static void add_caller(tk_machine *machine) {
    tk_machine_add(machine, sizeof(caller), (tk_reference){.weigh = weigh, .step = step});
    tk_instance_hook(machine->instance, "seed", NULL);
}

static void try_construction(tk_test *t, tk_source source, tk_score *score) {
    score->is_constructing = true;
    tk_instance_close(tk_instance_open(t, source));
    score->is_constructing = false;
}

void tk_generate_calls(tk_test *t, const void *context, tk_score *score) {
    static tk_reference_maker *const callers[] = {add_caller, NULL};
    const tk_generation *given = context;
    tk_machine_plan plan;
    tk_taping_redirect(-1);
    try_construction(t, given->trial.source, score);
    tk_property property = tk_model_property(t, &given->trial, &plan);
    property.watches_leaks = false;
    plan.spares_allocations = true;
    if (strcmp(given->trial.check->kind, "laws") == 0) plan.makers = callers;
    tk_window *window = tk_window_new(t, &property);
    tk_random random = tk_random_from_seed(given->seed);
    tk_taping_redirect(open(given->tape, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    size_t longest = given->trial.suite->steps ? given->trial.suite->steps : LONG_STEPS;
    for (size_t i = 0; i < given->cases && t->verdict != TK_SKIPPED; i++) {
        size_t most = i % 25 == 24 || longest < USUAL_STEPS ? longest : USUAL_STEPS;
        tk_case_setup setup = {.seed = tk_random_next(&random),
                               .length = tk_random_between(&random, 1, most)};
        if (!tk_case_run(t, &property, window, setup)) continue;
        score->diverged++;
        t->verdict = TK_PASSED;
        tk_text_truncate(&t->messages, 0);
    }
}
