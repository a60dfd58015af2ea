/* Emits an interface's thunks and tables. */
#include "emit/tables.h"

#include "emit/descriptors.h"
#include "emit/thunks.h"
#include "support/words.h"

typedef struct {
    const char *thunk, *loop, *roles, *result, *presence_test, *block;
} CallNames;

typedef struct {
    const char *type, *domain, *sample;
} RoleNames;

static void emit_role(Writer *writer, const Role *role, RoleNames names) {
    static const char *const passings[] = {"INPUT", "OUTPUT", "POINTER", "SPAN", "BUFFER"};
    emit(writer, "    {.name = %q, .type = &%s", role->name, names.type);
    if (role->passing != PASS_INPUT) emit(writer, ", .passing = TK_PASS_%s", passings[role->passing]);
    if (names.domain) emit(writer, ", .domain = &%s", names.domain);
    if (names.sample) emit(writer, ", .sample = %s", names.sample);
    if (role->carrier && role->passing == PASS_INPUT)
        emit(writer, ", .carrier = &(const tk_carrier){%q, %q, %q}", ctype_spelling(role->carrier->type),
             role->carrier->pointer->name, role->carrier->length->name);
    if (role->generates_too) emit(writer, ", .generates_too = 1");
    if (role->by_pointer) emit(writer, ", .by_pointer = 1");
    if (role->taken) emit(writer, ", .taken = 1");
    if (role->copied) emit(writer, ", .copied = 1");
    if (role->partitions) emit(writer, ", .partitions = 1");
    if (role->object_taken) emit(writer, ", .object_taken = 1");
    emit(writer, "},\n");
}

static CallNames emit_callable(Writer *writer, const Interface *interface, const Call *call, const char *kind,
                               const char *name) {
    CallNames names = {.thunk = writer_identifier(writer, kind, interface->name, name)};
    RoleNames *roles = pool_alloc(call->roles.count * sizeof *roles);
    for (size_t i = 0; i < call->roles.count; i++) {
        const Role *role = call->roles.items[i];
        roles[i].type = emit_type(writer, role->value);
        if (role->domain)
            roles[i].domain = emit_domain(writer, role->domain, pool_format("%s_%s", name, role->name));
        if (role->sample.name) roles[i].sample = emit_maker(writer, role->sample, role->value);
    }
    if (call->result_type && ctype_is(call->result_type, CTYPE_ENUM) && ctype_is_nameable(call->result_type))
        names.result = emit_type(writer, value_of(interface->values, call->result_type));
    if (call->roles.count) {
        size_t start = writer->text->len;
        for (size_t i = 0; i < call->roles.count; i++) emit_role(writer, call->roles.items[i], roles[i]);
        names.roles = emit_shared_array(writer, start, "tk_role", "roles");
    }
    if (call->block && call->block->domain)
        names.block = emit_domain(writer, call->block->domain, pool_format("%s_blk", name));
    emit_thunk(writer, names.thunk, &interface->layout, call);
    return names;
}

static void emit_call_field(Writer *writer, const Call *call, CallNames names) {
    emit(writer, "\n     .call = {.text = %q, .thunk = %s,", call->template->text, names.thunk);
    if (names.loop) emit(writer, " .loop = %s,", names.loop);
    if (names.roles) emit(writer, " .roles = %s, .role_count = %z,", names.roles, call->roles.count);
    if (names.result) emit(writer, " .result = &%s,", names.result);
    if (names.block) emit(writer, " .block = &%s,", names.block);
    if (call->callback) emit(writer, " .callback = &%s_callback,", names.thunk);
    if (call->handle_type) emit(writer, " .handle_size = sizeof(%s),", ctype_spelling(call->handle_type));
    if (template_uses(call->template, "other")) emit(writer, " .needs_other = 1,");
    emit(writer, " .statuses = ");
    Names classes = {0};
    bool exhaustive = false;
    EACH (rule, call->statuses) {
        if (!exhaustive && !names_contain(classes, rule->class_name)) {
            emit(writer, "%s1 << TK_STATUS_%s", classes.count ? " | " : "", constant_name(rule->class_name));
            PUSH(classes, rule->class_name);
        }
        exhaustive |= !rule->expression;
    }
    bool needs_directory =
        template_uses(call->template, "tmpdir") || template_uses(call->template, "tmpfile");
    if (!exhaustive) emit(writer, " | 1 << TK_STATUS_FAILURE");
    if (needs_directory) emit(writer, ", .needs_directory = 1");
    if (call->inferred) emit(writer, ", .inferred = 1");
    if (call->status_assumed) emit(writer, ", .status_assumed = 1");
    if (call->status_inherited) emit(writer, ", .status_inherited = 1");
    emit(writer, "},");
}

static void emit_requirements(Writer *writer, Names requirements) {
    if (!requirements.count) return;
    emit(writer, " .requirements = (const char *const[]){");
    EACH (id, requirements) emit(writer, "%q, ", id);
    emit(writer, "0},");
}

/* A function whose smoke test is switched off may not even be there to link. */
static bool gets_thunk(const Method *method) {
    if ((method->uncallable && !method->needs_model) || method_directive(method, DIRECTIVE_DEPRECATED))
        return false;
    bool has_contract = method->is_read_back || method->registers || method->asserts || method->acquire;
    has_contract |= method_declares(method, "flushes");
    EACH (directive, method->directives) has_contract |= directive->spec->check != NULL;
    return method->verb || has_contract || !method_skips(method, "smoke");
}

/* Whether an output points into the subject. */
static bool lends(const Method *method) {
    EACH (role, method->call.roles) {
        bool is_owned = false;
        EACH (ownership, method->call.ownerships)
            is_owned |= ownership->release && same(ownership->role, role->name);
        if (role->passing != PASS_INPUT && role->passing != PASS_BUFFER && !is_owned &&
            (role->passing != PASS_OUTPUT || role->value->holds_pointer))
            return true;
    }
    return false;
}

static void emit_conduct(Writer *writer, const Interface *interface, const Method *method) {
    static const char *const natures[] = {"UNKNOWN", "WRITES", "READS", "BATCHES"};
    const Directive *scope = method_directive(method, DIRECTIVE_SCOPE);
    bool concurrent = method_concurrency(interface, method);
    if (method->nature) emit(writer, " .nature = TK_NATURE_%s,", natures[method->nature]);
    if (method_directive(method, DIRECTIVE_OPTIONAL) && method->member) emit(writer, " .optional = 1,");
    if (concurrent) emit(writer, " .concurrent = 1,");
    if (concurrent && lends(method)) emit(writer, " .lends = 1,");
    if (method->acquire) emit(writer, " .in_pair = 1,");
    if (scope) emit(writer, " .scope = %q,", argument_text(scope->arguments.items[0]));
}

static void emit_lifecycle(Writer *writer, const Method *method) {
    const Directive *phase = method_directive(method, DIRECTIVE_PHASE);
    if (phase) emit(writer, " .phase = TK_PHASE_%s,", constant_name(directive_word(phase)));
    if (method_has_budget(method)) emit(writer, " .has_budget = 1,");
    if (method_directive(method, DIRECTIVE_FLUSHES)) emit(writer, " .flushes = 1,");
    if (method->is_helper || method_skips(method, "smoke")) emit(writer, " .never_alone = 1,");
}

static void emit_modelling(Writer *writer, const Method *method, const char *methods) {
    const Directive *weight = method_directive(method, DIRECTIVE_WEIGHT);
    if (method->needs_model) emit(writer, " .needs_model = 1,");
    if (method->in_transaction) emit(writer, " .in_transaction = 1,");
    if (method->shares_handle) emit(writer, " .shares_handle = 1,");
    if (method->watches) emit(writer, " .watches = 1,");
    if (method_zeroes(method)) emit(writer, " .zeroes = 1,");
    if (method->closer) emit(writer, " .closer = &%s[%z],", methods, method->closer->index);
    if (method_is_left_out(method)) emit(writer, " .left_out = 1,");
    if (method_is_compared(method)) emit(writer, " .compared = 1,");
    if (weight) emit(writer, " .weight = %s + 1,", directive_word(weight));
}

static void emit_method(Writer *writer, const Interface *interface, const Method *method, CallNames names,
                        const char *methods) {
    emit(writer, "    {.name = %q, .origin = ", method->name);
    emit_origin(writer, method->at);
    emit(writer, ",");
    if (method->verb && (method->verb->runs || method->verb->walks))
        emit(writer, " .verb = TK_VERB_%s,", constant_name(method->verb->name));
    if (method->group) emit(writer, " .group = %u,", method->group);
    if (method->after) emit(writer, " .after = &%s[%z],", methods, method->after->index);
    if (method->key_field) emit(writer, " .key_field = %q,", method->key_field);
    if (names.presence_test) emit(writer, " .is_present = %s,", names.presence_test);
    if (method->absent_ok) emit(writer, " .absent_ok = 1,");
    if (method_skips(method, "leaks")) emit(writer, " .may_leak = 1,");
    if (method_directive(method, DIRECTIVE_INTEGRATION_ONLY)) emit(writer, " .integration_only = 1,");
    emit_lifecycle(writer, method);
    emit_conduct(writer, interface, method);
    emit_modelling(writer, method, methods);
    emit_requirements(writer, method->requirements);
    if (names.thunk) emit_call_field(writer, &method->call, names);
    emit(writer, "},\n");
}

static const char *emit_methods(Writer *writer, const Interface *interface) {
    CallNames *names = pool_alloc(interface->methods.count * sizeof *names);
    bool *is_prerequisite = pool_alloc(interface->methods.count * sizeof *is_prerequisite);
    EACH (method, interface->methods)
        if (method->after) is_prerequisite[method->after->index] = !method->after->uncallable;
    EACH (method, interface->methods) {
        if (gets_thunk(method) || is_prerequisite[method->index])
            names[method->index] = emit_callable(writer, interface, &method->call, "call", method->name);
        if (names[method->index].thunk && writer->wants_loops)
            names[method->index].loop =
                emit_loop(writer, names[method->index].thunk, &interface->layout, method);
        if (!method->member) continue;
        names[method->index].presence_test = writer_identifier(writer, "has", interface->name, method->name);
        emit_presence_test(writer, names[method->index].presence_test, &interface->layout, method);
    }
    const char *methods = writer_identifier(writer, "methods", interface->name, NULL);
    emit(writer, "static const tk_method %s[%z] = {\n", methods, interface->methods.count);
    EACH (method, interface->methods) emit_method(writer, interface, method, names[method->index], methods);
    emit(writer, "};\n\n");
    return methods;
}

static void emit_subject(Writer *writer, const Layout *layout, const Subject *subject, CallNames names) {
    emit(writer, "    {.name = %q, .origin = ", subject->name);
    emit_origin(writer, subject->at);
    emit(writer, ",");
    if (subject->needs_storage) {
        const char *self = ctype_spelling(layout->self);
        emit(writer, " .storage_size = sizeof *(%s)0, .storage_alignment = __alignof__(*(%s)0),", self, self);
    }
    if (subject->singleton) emit(writer, " .singleton = 1,");
    if (directives_find(subject->directives, DIRECTIVE_DURABLE)) emit(writer, " .durable = 1,");
    size_t waivers = 0;
    EACH (directive, subject->directives)
        if (directive->id == DIRECTIVE_SKIP)
            emit(writer, waivers++ ? ", {%q, %q}" : "\n     .waivers = (const tk_waiver[]){{%q, %q}",
                 directive_word(directive),
                 pool_format("switched off: %s", argument_text(directive->arguments.items[1])));
    if (waivers) emit(writer, "}, .waiver_count = %z,", waivers);
    emit_call_field(writer, &subject->call, names);
    emit(writer, "},\n");
}

static const char *emit_subjects(Writer *writer, const Interface *interface) {
    size_t count = interface->subjects.count;
    if (!count) return NULL;
    CallNames *names = pool_alloc(count * sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = emit_callable(writer, interface, &interface->subjects.items[i]->call, "new",
                                 interface->subjects.items[i]->name);
    const char *subjects = writer_identifier(writer, "subjects", interface->name, NULL);
    emit(writer, "static const tk_subject %s[] = {\n", subjects);
    for (size_t i = 0; i < count; i++)
        emit_subject(writer, &interface->layout, interface->subjects.items[i], names[i]);
    emit(writer, "};\n\n");
    return subjects;
}

void emit_assertion(Writer *writer, const Assertion *assertion, const char *methods) {
    emit(writer, "{.name = %q, .origin = ", assertion->name);
    emit_origin(writer, assertion->at);
    if (assertion->function) emit(writer, ", .function = &%s[%z]", methods, assertion->function->index);
    if (assertion->text) emit(writer, ", .text = %q", assertion->text);
    emit(writer, "}");
}

static void emit_laws(Writer *writer, const Interface *interface, const char *methods) {
    if (interface->singleton) emit(writer, " .singleton = 1,");
    if (interface->model && same(interface->model->name, "stack")) emit(writer, " .is_stack = 1,");
    if (interface->model) emit(writer, " .model = %q,", interface->model->name);
    if (interface->settles_in)
        emit(writer, " .settles_in = %s,", pool_format("%" G_GUINT64_FORMAT, interface->settles_in));
    if (!interface->invariants.count) return;
    emit(writer, "\n    .invariant_count = %z, .invariants = (const tk_assertion[]){",
         interface->invariants.count);
    EACH (invariant, interface->invariants) {
        emit(writer, "\n        ");
        emit_assertion(writer, invariant, methods);
        emit(writer, ",");
    }
    emit(writer, "},");
}

void emit_trace_rules(Writer *writer, const Interface *interface) {
    if (!interface->trace_rules.count) return;
    emit(writer, "\n    .rule_count = %z, .rules = (const tk_rule[]){\n", interface->trace_rules.count);
    for (size_t i = 0; i < interface->trace_rules.count; i++) {
        TraceRule rule = interface->trace_rules.items[i];
        if (rule.amount) emit_blame(writer, rule.amount->at);
        emit(writer, "        {TK_RULE_%s, .name = %q", constant_name(rule.kind), rule.name);
        if (rule.method) emit(writer, ", .method = %q", rule.method->name);
        emit(writer, rule.amount ? ", .amount = (%s)},\n" : "},\n", rule.amount ? rule.amount->text : "");
        if (rule.amount) emit_unblame(writer);
    }
    emit(writer, "    },");
}

TableNames emit_tables(Writer *writer, const Interface *interface, const char *label) {
    TableNames names = {.interface = writer_identifier(writer, "interface", interface->name, NULL)};
    names.methods = emit_methods(writer, interface);
    names.subjects = emit_subjects(writer, interface);
    emit(writer, "static const tk_interface %s = {\n    .name = %q, .label = %q, .origin = ", names.interface,
         interface->name, label ? label : interface->name);
    emit_origin(writer, interface->at);
    emit(writer, ",%s", interface->model && same(interface->model->name, "cache") ? " .evicts = 1," : "");
    emit_laws(writer, interface, names.methods);
    emit_trace_rules(writer, interface);
    emit_requirements(writer, interface->requirements);
    if (interface->layout.self) {
        const char *self = ctype_spelling(interface->layout.self);
        emit(writer, "\n    .self_type = %q, .self_size = sizeof(%s), .self_alignment = __alignof__(%s),%s",
             self, self, self, ctype_pointee(interface->layout.self) ? " .self_is_pointer = 1," : "");
    }
    emit(writer, "\n    .methods = %s, .method_count = %z,", names.methods, interface->methods.count);
    if (names.subjects)
        emit(writer, "\n    .subjects = %s, .subject_count = %z,", names.subjects, interface->subjects.count);
    emit(writer, "\n};\n\n");
    return names;
}
