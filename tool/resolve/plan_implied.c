/* The checks that no directive of their name asks for: those of a shape, and the contracts that C adds. */
#include "resolve/planner.h"

#include "support/words.h"

static const Role *first_output(const Method *method) {
    EACH (role, method->call.roles)
        if (role->passing != PASS_INPUT) return role;
    return NULL;
}

static bool says_empty(const Planner *planner, const Method *method) {
    const char *name = snake_case(method->name);
    Names qualifiers = words_split("not non when if on allow allows accept accepts skip skips keep keeps");
    EACH (word, qualifiers)
        if (strstr(pool_format("_%s", name), pool_format("_%s_", word))) return false;
    return (same(name, "empty") || g_str_has_suffix(name, "_empty") || g_str_has_suffix(name, "isempty")) &&
           !method->call.roles.count && (planner->groups[0].writer || planner->pusher);
}

/* The runtime's name for the check of a confirmed shape; NULL where there is nothing to compare. */
static const char *shape_kind(const Planner *planner, const Method *method) {
    ResultKind result = method->call.result;
    bool answers = first_output(method) || result == RESULT_BOOL || result == RESULT_INTEGER;
    if (method->nature == NATURE_BATCHES) return "batch";
    if (method->call.callback) return method->call.callback->buffer ? "consumer" : NULL;
    if (method_has_shape(method, "PoisonAccessor")) return answers ? "poison" : NULL;
    if (method_has_shape(method, "Predicate") && says_empty(planner, method)) return "emptiness";
    if (method_has_shape(method, READER_SHAPES " " GETTER_SHAPES))
        return answers && method->nature == NATURE_READS ? "stable" : NULL;
    if (method_has_shape(method, "Lifecycle")) return call_can_fail(&method->call) ? "lifecycle" : "survives";
    if (method_has_shape(method, "Writer CompositeWriter MultiArgWriter") && call_can_fail(&method->call))
        return "accepts";
    return method_has_shape(method, WRITER_SHAPES " VoidLifecycle") ? "survives" : NULL;
}

void plan_shape(Planner *planner, const Method *method) {
    const Directive *declared = method_directive(method, DIRECTIVE_SHAPE);
    bool asked = method_declares(method, "shape deleter mutator not-mutator");
    if (method_has_verb(method) || method->acquire || !method->shape_confirmed ||
        (method->uncallable && !asked))
        return;
    const char *kind = method->uncallable ? NULL : shape_kind(planner, method);
    if (!asked && (!kind || !words_contain("batch consumer poison emptiness stable", kind))) return;
    const char *obstacle =
        kind ? NULL
        : method_has_shape(method, "StreamReader")
            ? "nothing says what it should yield; mark it 'op each', and its writer 'op put'"
            : pool_format("its call gives nothing that a %s could be judged by", method->shape);
    Check *check = plan_add(planner, method, "shape", declared ? declared->at : method->at, obstacle);
    check->kind = kind;
    if (same(kind, "batch")) check->partner = planner->groups[method->group].writer;
    if (same(kind, "stable") && method_has_shape(method, "Pure"))
        check->terms = NEW(Terms, .assertion = NULL);
}

static const StatusRule *nomem_rule(const Call *call) {
    EACH (rule, call->statuses)
        if (same(rule->class_name, "nomem")) return rule;
    return NULL;
}

/* The position of an iterator is an input as well. */
static bool writes_outputs(const Method *method) {
    const RoleUse *target = method->call.template->target;
    bool reads = method_is(method, "get pop peek count space") ||
                 (!method_has_verb(method) && method_has_shape(method, READER_SHAPES " " GETTER_SHAPES) &&
                  !strstr(method->name, "next") && !strstr(method->name, "iter"));
    EACH (role, method->call.roles)
        if ((role->passing == PASS_OUTPUT || role->passing == PASS_POINTER) &&
            !(target && same(target->role, role->name)))
            return reads;
    return false;
}

void plan_method_habits(Planner *planner, const Method *method) {
    if (method->uncallable) {
        if (method_keeps_laws(method) && nomem_rule(&method->call))
            plan_add(planner, method, "out-of-memory", method->at, NULL);
        return;
    }
    if (method->acquire || method->nature == NATURE_BATCHES || method_is(method, "first next")) return;
    const Role *output = first_output(method);
    const Directive *copied = inherited_directive(planner->interface, method, DIRECTIVE_COPIED);
    bool copies = false;
    EACH (role, method->call.roles) copies |= role->copied;
    if (copies && (method_directive(method, DIRECTIVE_COPIED) || method_is(method, "put add push") ||
                   method->nature == NATURE_WRITES))
        plan_add(planner, method, "input-not-retained", copied->at, NULL);
    if (nomem_rule(&method->call) && !method_is(method, "free"))
        plan_add(planner, method, "out-of-memory", method->at, NULL);
    if (output && output->passing == PASS_BUFFER) plan_add(planner, method, "buffer-sizes", method->at, NULL);
    if (writes_outputs(method)) plan_add(planner, method, "outputs-written", method->at, NULL);
}

static bool shows_state(const Planner *planner, const Method *method) {
    if (method->uncallable) return false;
    if (method_has_verb(method))
        return method_is(method, "count") ||
               (method_is(method, "get has") && planner->groups[method->group].writer);
    EACH (role, method->call.roles)
        if (role->passing == PASS_INPUT) return false;
    return method->nature == NATURE_READS && !method->call.callback;
}

void plan_interface_habits(Planner *planner) {
    const Interface *interface = planner->interface;
    const StatusRule *nomem = NULL;
    bool is_observable = false, changes = false, has_members = false;
    EACH (method, interface->methods) {
        if (!nomem) nomem = nomem_rule(&method->call);
        is_observable |= shows_state(planner, method);
        changes |= method_is(method, "put add push") || method->nature == NATURE_WRITES;
        has_members |= method->member && !method_directive(method, DIRECTIVE_OPTIONAL);
    }
    EACH (subject, interface->subjects)
        if (!nomem) nomem = nomem_rule(&subject->call);
    if (nomem && interface->subjects.count) plan_add(planner, NULL, "out-of-memory", nomem->at, NULL);
    if (!interface->singleton)
        plan_add(planner, NULL, "isolation", interface->at, NULL)->only_with = !is_observable ? "observe"
                                                                               : !changes     ? "seed"
                                                                                              : NULL;
    if (has_members) plan_add(planner, NULL, "members", interface->at, NULL);
    plan_add(planner, NULL, "allocator-honoured", interface->at, NULL)->only_with = "allocator";
}
