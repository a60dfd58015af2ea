/* Reads a method's template backwards, so that a reference model can answer its calls. */
#include "resolve/stub.h"

#include "support/words.h"

#define FAKED_VERBS "put add get has del count clear push pop peek free"

static StubMethod *method_called_by(const Stub *stub, GHashTable *by_name, const Call *call) {
    const Template *template = call->template;
    bool fits = template && template->callee.name && template->callee.is_member == (stub->table != NULL);
    StubMethod *method = fits ? g_hash_table_lookup(by_name, template->callee.name) : NULL;
    return method && method->recorded.count == method->parameters.count ? method : NULL;
}

/* The number of the parameter, or of the result after them; zero if the role is not passed as it is. */
static unsigned place_of(const StubMethod *method, const Template *template, const RoleUse *use) {
    if (use == template->target) return method->result ? (unsigned)method->recorded.count + 1 : 0;
    bool direct = !use->assigned && same(use->callee.name, template->callee.name) &&
                  use->argument < method->recorded.count;
    return direct ? (unsigned)use->argument + 1 : 0;
}

static bool is_passed_unchanged(const StubMethod *method, const Role *role, const FakeRole *fake) {
    if (!role->value->type || fake->passing == PASS_POINTER || !fake->whole) return true;
    const StubParameter *parameter =
        fake->whole > method->recorded.count ? method->result : method->recorded.items[fake->whole - 1];
    const CType *type = parameter->type, *pointee = ctype_pointee(type);
    if (role->value->kind == VALUE_ARRAY || role->value->kind == VALUE_TEXT) return true;
    if (parameter != method->result && (fake->indirect || fake->passing == PASS_OUTPUT)) type = pointee;
    return type && (ctype_is(type, CTYPE_VOID) || ctype_alike(type, role->value->type));
}

static const char *read_role(const StubMethod *method, const Call *call, const char *name, bool any_integer,
                             FakeRole *fake) {
    const Role *role = call_role(call, name);
    if (!role) return NULL;
    *fake = (FakeRole){role->value, role->carrier, role->passing, .taken = role->taken};
    EACH (use, call->template->uses) {
        if (!same(use->role, name)) continue;
        unsigned *places[] = {[PART_WHOLE] = &fake->whole,
                              [PART_PTR] = &fake->pointer,
                              [PART_LEN] = &fake->length,
                              [PART_CAP] = &fake->capacity};
        if (!(*places[use->part] = place_of(method, call->template, use)))
            return pool_format("$%s is not simply an argument of its call", name);
        bool is_array = role->value->kind == VALUE_ARRAY || role->value->kind == VALUE_TEXT;
        if (use->part == PART_WHOLE && role->passing == PASS_INPUT)
            fake->indirect = use->addressed || role->by_pointer || is_array;
    }
    EACH (ownership, call->ownerships) {
        if (!same(ownership->role, name) || !ownership->release) continue;
        fake->owned = true;
        if (!same(directive_word(ownership->directive), "free") || !ownership->pointer)
            return "its output is freed by something else than free";
    }
    if (role->taken && role->value->holds_pointer && role->value->type)
        return "it takes a value with pointers in it";
    return any_integer || is_passed_unchanged(method, role, fake)
               ? NULL
               : pool_format("$%s has another type here than in the other methods", name);
}

/* A result in this class, or NULL if no rule gives one. */
static const char *result_in(const Call *call, const char *class_name) {
    EACH (rule, call->statuses) {
        if (!same(rule->class_name, class_name)) continue;
        if (!rule->is_predicate && rule->expression) return rule->expression;
        if (!rule->expression || same(rule->expression, "$ret == 0") ||
            g_str_has_prefix(rule->expression, "TK_IS_LENGTH"))
            return same(class_name, "ok") ? "0" : NULL;
        if (same(rule->expression, "$ret") || same(rule->expression, "$ret > 0")) return "1";
    }
    return NULL;
}

static const char *read_results(const StubMethod *method, const Call *call, Fake *fake) {
    const RoleUse *target = call->template->target;
    bool is_status = method->result && (!target || target->part == PART_LEN);
    fake->ok = is_status && !target ? result_in(call, "ok") : "0";
    if (call->error_type || !fake->ok || (is_status && !value_is_number(method->result->value)))
        return "its 'status' is a predicate, from which no result can be made";
    const char **others[] = {&fake->miss, &fake->exists, &fake->small, &fake->end};
    const char *const classes[] = {"miss", "exists", "small", "end"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        const char *declared =
            method->result && value_is_number(method->result->value) ? result_in(call, classes[i]) : NULL;
        EACH (rule, call->statuses)
            if (is_status && !declared && same(rule->class_name, classes[i]) && rule->expression)
                return "its 'status' is a predicate, from which no result can be made";
        *others[i] = declared ? declared : is_status ? pool_format("(%s) - 1", fake->ok) : "0";
    }
    return NULL;
}

static unsigned receiver_of(const StubMethod *method, const Call *call, bool *addressed) {
    EACH (use, call->template->uses) {
        unsigned place = same(use->role, "self") ? place_of(method, call->template, use) : 0;
        *addressed = use->addressed || use == call->template->target;
        if (place) return place;
    }
    return 0;
}

static const Value *key_type(const Interface *interface, const Method *writer) {
    EACH (method, interface->methods) {
        const Role *key = method->group == writer->group ? call_role(&method->call, "key") : NULL;
        if (key) return key->value;
    }
    return NULL;
}

static const char *read_method(const Interface *interface, const Method *model, const StubMethod *method,
                               Fake *fake) {
    const Call *call = &model->call;
    if (!method_is(model, FAKED_VERBS) || model->uncallable)
        return pool_format("there is no reference for its verb '%s'", model->verb->name);
    bool addressed = false;
    *fake = (Fake){model->verb->name, model->key_field, model->absent_ok,
                   .receiver = receiver_of(method, call, &addressed)};
    const char *problem = read_role(method, call, "key", false, &fake->key);
    if (!problem) problem = read_role(method, call, "val", false, &fake->value);
    if (!problem) problem = read_role(method, call, "out", method_is(model, "count"), &fake->output);
    if (model->key_field && !(fake->key.value = key_type(interface, model)))
        problem = "no method takes its key";
    if (method_is(model, "push") && fake->value.value == &value_bytes)
        problem = "nothing says whether its bytes are one item or a stream";
    if (call_role(call, "out1")) problem = "it has more outputs than the value";
    return problem ? problem : read_results(method, call, fake);
}

static void read_constructor(StubMethod *method, const Call *call) {
    bool gives_handle = false;
    Fake *fake = NEW(Fake, .verb = NULL);
    unsigned place = receiver_of(method, call, &gives_handle);
    const Value *handle = place > method->recorded.count ? method->result->value
                          : place                        ? method->recorded.items[place - 1]->pointee
                                                         : NULL;
    if (gives_handle && handle && (handle->kind == VALUE_POINTER || handle->kind == VALUE_INTEGER))
        fake->output = (FakeRole){handle, .passing = PASS_OUTPUT, .whole = place};
    else if (place <= method->recorded.count)
        fake->receiver = place;
    method->no_fake = read_results(method, call, fake);
    if (!method->no_fake) method->fake = fake;
}

void stub_read_model(Stub *stub, const Interface *interface) {
    bool faked =
        interface->model && words_contain("map ordered-map set cache queue stack", interface->model->name);
    if (!faked || (stub->table && ctype_resolve(stub->table)->declaration != interface->layout.table)) return;
    GHashTable *by_name = pool_names();
    EACH (method, stub->methods) g_hash_table_insert(by_name, (gpointer)method->name, method);
    EACH (model, interface->methods) {
        StubMethod *method =
            model->verb && !method_is(model, "other") ? method_called_by(stub, by_name, &model->call) : NULL;
        if (!method) continue;
        Fake *fake = NEW(Fake, .verb = NULL);
        method->no_fake = method->fake || method->no_fake ? "it serves as more than one verb"
                                                          : read_method(interface, model, method, fake);
        method->fake = method->no_fake ? NULL : fake;
        stub->is_stack |= same(interface->model->name, "stack");
    }
    EACH (subject, interface->subjects) {
        StubMethod *method = stub->table ? NULL : method_called_by(stub, by_name, &subject->call);
        if (method) read_constructor(method, &subject->call);
    }
}
