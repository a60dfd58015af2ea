/* Where a method's inputs come from, and what becomes of them: `sample`, `keyfield`, `copied` and `taken`. */
#include "resolve/steps.h"

#include "resolve/codec.h"
#include "support/diagnostic.h"
#include "support/words.h"

static const CType *sample_type(const Role *role) {
    /* Bytes are sampled as text too, since a header cannot name tk_bytes. */
    return role->value->type ? role->value->type : ctype_pointer_to(ctype_builtin("char"));
}

static void read_samples(Header *header, const Interface *interface, const Method *method) {
    const Directive *directive = method_directive(method, DIRECTIVE_SAMPLE);
    size_t used = 0;
    if (!directive) return;
    EACH (role, method->call.roles) {
        if (role->passing != PASS_INPUT || used == directive->arguments.count) continue;
        /* One that has a sample already got it along with the rest of its group. */
        bool shares = method->verb && words_contain("key val", role->name) && !role->sample.name;
        role->sample = hook_maker(header->unit, directive->arguments.items[used++], sample_type(role));
        if (!shares || !role->sample.name) continue;
        EACH (other, interface->methods) {
            Role *twin =
                other->verb && other->group == method->group ? call_role(&other->call, role->name) : NULL;
            if (twin && !twin->sample.name) twin->sample = role->sample;
        }
    }
    if (used < directive->arguments.count)
        error_at(directive->arguments.items[used]->at, "'%s' has no input left for '%s'; its call is '%s'",
                 method->name, directive->arguments.items[used]->text, method->call.template->text);
}

/* `checked` has, by group, the field that the group's keys were last compared with. */
static void check_key_field(const Interface *interface, const Method *method, const ValueField **checked) {
    const Role *value = call_role(&method->call, "val");
    if (!method->key_field || !value || messages_exhausted()) return;
    const Argument *name = inherited_directive(interface, method, DIRECTIVE_KEYFIELD)->arguments.items[0];
    const ValueField *field = value_field(value->value, name->text);
    if (!field || field->bit_width >= 0) {
        Names names = {0};
        EACH (other, value->value->fields)
            if (other->bit_width < 0) PUSH(names, other->name);
        error_at(name->at, "the value of '%s' has no field '%s'%s", method->name, name->text,
                 nearest_hint(name->text, names));
        return;
    }
    if (checked[method->group] == field) return;
    checked[method->group] = field;
    const Value *key = field->value;
    EACH (other, interface->methods) {
        const Role *role =
            other->verb && other->group == method->group ? call_role(&other->call, "key") : NULL;
        if (!role) continue;
        bool text =
            role->value->kind == VALUE_STRING && (key->kind == VALUE_STRING || key->kind == VALUE_TEXT);
        if (!text && !(role->value->type && ctype_alike(role->value->type, key->type)))
            error_at(name->at, "the field '%s' is of type '%s', but '%s' takes a key of another type",
                     name->text, ctype_spelling(key->type), other->name);
    }
}

static bool is_addressed(const Method *method, const Role *role) {
    EACH (use, method->call.template->uses)
        if (same(use->role, role->name) && use->addressed && use->part == PART_WHOLE) return true;
    return role->by_pointer;
}

static bool is_pointer_input(const Method *method, const Role *role) {
    return role->passing == PASS_INPUT && (role->value->holds_pointer || role->value->kind == VALUE_POINTER ||
                                           role->value->kind == VALUE_TEXT ||
                                           role->value->kind == VALUE_ARRAY || is_addressed(method, role));
}

static bool names_role(const Directive *directive, const Role *role) {
    EACH (argument, directive->arguments)
        if (same(argument_role(argument), role->name)) return true;
    return !directive->arguments.count;
}

static void check_pointer_inputs(const Method *method, const Directive *directive) {
    if (!directive) return;
    bool any = false;
    EACH (role, method->call.roles) any |= is_pointer_input(method, role);
    if (!any)
        error_at(directive->at, "'%s' describes pointer inputs, and '%s' has none", directive->spec->name,
                 method->name);
    EACH (argument, directive->arguments) {
        const Role *role = call_role(&method->call, argument_role(argument));
        if (any && (!role || !is_pointer_input(method, role)))
            error_at(argument->at, "'%s' has no pointer input $%s; its call is '%s'", method->name,
                     argument_role(argument), method->call.template->text);
    }
}

static void read_taken(const Interface *interface, const Method *method) {
    const Directive *taken = method_directive(method, DIRECTIVE_TAKEN),
                    *copied = method_directive(method, DIRECTIVE_COPIED);
    check_pointer_inputs(method, copied);
    check_pointer_inputs(method, taken);
    EACH (role, method->call.roles) {
        role->taken = taken && is_pointer_input(method, role) && names_role(taken, role);
        const Directive *copies = inherited_directive(interface, method, DIRECTIVE_COPIED);
        role->copied = copies && !role->taken && role->value->kind != VALUE_POINTER &&
                       is_pointer_input(method, role) && names_role(copies, role);
        if (!role->taken) continue;
        ValueKind kind = role->value->kind;
        role->object_taken = kind == VALUE_TEXT || kind == VALUE_ARRAY ||
                             (kind != VALUE_BYTES && kind != VALUE_STRING && is_addressed(method, role));
        const TypeHooks *hooks = role->value->hooks;
        if (copied && names_role(copied, role))
            error_at(taken->at, "'taken' and 'copied' both describe $%s; follow each with its roles",
                     role->name);
        else if ((role->value->kind == VALUE_POINTER || (hooks && hooks->release.name)) &&
                 !(hooks && hooks->copy.name))
            error_at(taken->at,
                     "each call needs a $%s of its own to take; give '%s' a 'type' directive with gen=, eq= "
                     "and copy=",
                     role->name, ctype_spelling(role->value->type));
    }
}

static bool is_token(const Role *role) {
    const CType *pointee = role->value->kind == VALUE_POINTER ? ctype_pointee(role->value->type) : NULL;
    return pointee && ctype_is(pointee, CTYPE_VOID) && same(role->name, "val");
}

static void check_makeable(Method *method, const Role *role) {
    if (role->passing != PASS_INPUT || role->sample.name || method->uncallable || same(role->name, "ctx"))
        return;
    const Value *value = role->value;
    bool is_drawn_by_model = method_is(method, "pop peek") || (method->verb && method->verb->needs_model);
    if (words_contain("n off align", role->name) && !role->domain && !is_drawn_by_model)
        method->uncallable = pool_format("nothing says which $%s is valid; add 'domain %s range=A..B'",
                                         role->name, role->name);
    if (!value->unmakeable || is_token(role)) return;
    const char *type = ctype_spelling(value->type);
    method->uncallable =
        pool_format("cannot make a valid $%s: %s%s%s; add '//testkit:type (%s) gen=FN eq=FN'", role->name,
                    g_str_has_prefix(value->unmakeable, "its") ? "" : "it",
                    g_str_has_prefix(value->unmakeable, "its") ? "" : " ", value->unmakeable, type);
    if (method->verb && method->verb->inputs && !method->broken)
        error_at(method->at, "%s", method->uncallable);
}

void resolve_inputs(Header *header, Interface *interface) {
    const ValueField **checked = pool_alloc((interface->methods.count + 1) * sizeof(ValueField *));
    EACH (method, interface->methods) {
        if (method->uncallable) continue;
        read_samples(header, interface, method);
        check_key_field(interface, method, checked);
        read_taken(interface, method);
    }
    codec_find_sample(header, interface);
    EACH (method, interface->methods)
        EACH (role, method->call.roles) check_makeable(method, role);
}
