/* Gives each role of each method its type, and the way in which it is passed. */
#include "resolve/steps.h"

#include "resolve/codec.h"
#include "support/diagnostic.h"
#include "support/words.h"

#define AMBIENT_ROLES "self other ret err tmpdir tmpfile cb ud h ctx blk"

typedef struct {
    enum {
        FORM_UNKNOWN,
        FORM_OBJECT,
        FORM_BYTES,
        FORM_STRING
    } kind;            /* where methods differ, the last wins */
    const CType *type; /* NULL for the built-in `cstr` and `bytes` */
    const Carrier *carrier;
    bool by_pointer; /* it was written as a pointer to `type` */
} Form;

/* What one template does with one role. */
typedef struct {
    Form form;
    const CType *whole, *pointer_type,
        *length_type; /* what the signature says of the role and of its parts */
    bool reads_capacity, uses_parts, written;
} Evidence;

typedef struct {
    Header *header;
    Interface *interface;
    Form declared_key, declared_value;
    Form *keys, *values; /* by group */
} Binder;

Role *call_role(const Call *call, const char *name) {
    EACH (role, call->roles)
        if (same(role->name, name)) return role;
    return NULL;
}

static Form form_of(const Values *values, const CType *type) {
    const CType *pointee = ctype_pointee(type);
    const Carrier *carrier = values_carrier(values, type);
    if (carrier) return (Form){FORM_BYTES, carrier->type, carrier, false};
    if (pointee && !values_hooks(values, type)) {
        if (ctype_is_char(pointee)) return (Form){.kind = FORM_STRING, .type = type};
        if (ctype_is_complete(pointee) && !ctype_is_byte(pointee) && !ctype_pointee(pointee)) {
            Form form = form_of(values, pointee);
            form.by_pointer = true;
            return form;
        }
    }
    return (Form){.kind = FORM_OBJECT, .type = ctype_unqualified(type)};
}

static Form named_form(const Binder *binder, const char *text, Location at) {
    if (same(text, "cstr")) return (Form){.kind = FORM_STRING};
    if (same(text, "bytes")) return (Form){.kind = FORM_BYTES};
    const CType *type = type_named(binder->header->unit, text, at);
    if (type && !ctype_is_complete(type))
        error_at(at, "'%s' has no size; name a pointer to it", ctype_spelling(type));
    return type && ctype_is_complete(type) ? form_of(binder->header->values, type) : (Form){0};
}

static const Directive *role_directive(const Method *method, const char *name) {
    EACH (directive, method->directives)
        if (directive->id == DIRECTIVE_ROLE && same(argument_role(directive->arguments.items[0]), name))
            return directive;
    return NULL;
}

static Evidence gather(const Binder *binder, const Method *method, const char *name) {
    Evidence evidence = {0};
    EACH (use, method->call.template->uses) {
        if (!same(use->role, name)) continue;
        const CType *type = use_type(binder->header, binder->interface, &method->call, use);
        bool written = use->addressed || use->assigned;
        evidence.reads_capacity |= use->part == PART_CAP;
        evidence.uses_parts |= use->part != PART_WHOLE;
        evidence.written |= use->part == PART_WHOLE && written;
        if (use->part == PART_WHOLE && type && !evidence.whole) evidence.whole = type;
        if (use->part == PART_PTR && written && type) evidence.pointer_type = type;
        if (use->part == PART_LEN && type) evidence.length_type = ctype_unqualified(type);
    }
    const Directive *declared = role_directive(method, name);
    if (evidence.whole) evidence.form = form_of(binder->header->values, evidence.whole);
    if (!evidence.whole && evidence.uses_parts) evidence.form.kind = FORM_BYTES;
    if (declared) evidence.form = named_form(binder, declared->rest, declared->rest_at);
    return evidence;
}

static bool is_untyped(Form form) {
    return form.kind == FORM_OBJECT && ctype_pointee(form.type) && ctype_is_byte(ctype_pointee(form.type));
}

static void vote(Form *chosen, Form form) {
    if (!chosen->kind || (is_untyped(*chosen) && form.kind) ||
        (chosen->kind == FORM_BYTES && form.kind == FORM_STRING))
        *chosen = form;
}

static bool carries_value(const Method *method, const char *role) {
    return method->verb && method->verb->gives_value && words_contain("out out1", role);
}

/* All methods of a group get the same keys and values, so each has one type in the runtime. */
static void choose_group_forms(Binder *binder) {
    const Interface *interface = binder->interface;
    binder->keys = pool_alloc((interface->methods.count + 1) * sizeof(Form));
    binder->values = pool_alloc((interface->methods.count + 1) * sizeof(Form));
    for (int writers = 1; writers >= 0; writers--)
        EACH (method, interface->methods) {
            if (!method->call.template || !method->verb || method_is(method, "put add push") != writers)
                continue;
            vote(&binder->keys[method->group], gather(binder, method, "key").form);
            vote(&binder->values[method->group], gather(binder, method, "val").form);
            if (!binder->values[method->group].kind && carries_value(method, "out"))
                binder->values[method->group] = gather(binder, method, "out").form;
        }
}

/* The type that the runtime holds the role's values in. */
static Form shared_form(const Binder *binder, const Method *method, const char *name,
                        const Evidence *evidence) {
    bool is_key = same(name, "key"), is_value = same(name, "val") || carries_value(method, name);
    /* A cursor gives bytes where the keys or values are text. */
    if (method_is(method, "first next seek") && g_str_has_prefix(name, "out") &&
        (!evidence->form.kind || evidence->form.kind == FORM_BYTES))
        *(same(name, "out2") ? &is_value : &is_key) = true;
    Form declared = is_key ? binder->declared_key : binder->declared_value;
    Form voted = (is_key ? binder->keys : binder->values)[method->group];
    bool keyed = method->verb && method->verb->inputs;
    if ((is_key || is_value) && (keyed || !role_directive(method, name))) {
        if (declared.kind) return declared;
        if (voted.kind && (keyed || !evidence->form.kind)) return voted;
    }
    /* Only a buffer of `char` is inferred without its length. */
    if (method_is(method, "encode feed finish") && method->call.inferred && evidence->reads_capacity &&
        !template_uses_part(method->call.template, name, PART_LEN))
        return (Form){.kind = FORM_STRING};
    if (evidence->form.kind) return evidence->form;
    bool counts = method_is(method, "count space size bound") || words_contain("n off align", name) ||
                  (method_is(method, "write skip") && same(name, "out"));
    return counts ? (Form){.kind = FORM_OBJECT, .type = ctype_builtin("size_t")} : (Form){0};
}

static bool is_arithmetic(const CType *type) {
    return ctype_is_integral(type) || ctype_is(type, CTYPE_FLOAT);
}

static bool bind_bytes(Role *role, Form shared, const Evidence *evidence, bool is_output) {
    Form own = evidence->form.kind == FORM_BYTES && evidence->form.carrier ? evidence->form : shared;
    role->carrier = own.carrier;
    role->local = own.carrier ? own.type : NULL;
    role->length_type = own.carrier ? declaration_type(own.carrier->length) : evidence->length_type;
    role->pointer_type = own.carrier ? declaration_type(own.carrier->pointer) : evidence->pointer_type;
    role->by_pointer = own.by_pointer && !evidence->written;
    if (is_output) role->passing = evidence->reads_capacity ? PASS_BUFFER : PASS_SPAN;
    role->mutable_pointer = role->passing == PASS_SPAN && role->pointer_type &&
                            ctype_pointee(role->pointer_type) &&
                            !ctype_is_const(ctype_pointee(role->pointer_type));
    return evidence->whole ? own.carrier && evidence->form.kind == FORM_BYTES : true;
}

static bool bind_string(Role *role, const Evidence *evidence, bool is_output) {
    const CType *own = evidence->whole, *pointee = own ? ctype_pointee(own) : NULL,
                *text = ctype_builtin("char");
    if (own && !(pointee && ctype_is_byte(pointee)) && !(!is_output && ctype_is(own, CTYPE_ARRAY)))
        return false;
    role->local = is_output && own
                      ? ctype_unqualified(own)
                      : ctype_pointer_to(is_output ? ctype_qualified(text, QUALIFIER_CONST) : text);
    role->mutable_pointer = is_output && pointee && !ctype_is_const(pointee);
    return !is_output || evidence->written || !own;
}

static bool bind_object(Role *role, Form shared, const Evidence *evidence, bool is_output) {
    Form own = evidence->form.kind == FORM_OBJECT ? evidence->form : shared;
    /* `void *` stands for the value's address, unless the value is a pointer itself. */
    if (is_untyped(own) && !ctype_pointee(shared.type)) {
        own = shared;
        own.by_pointer = true;
    }
    bool converts = is_arithmetic(own.type) && is_arithmetic(shared.type);
    if (!converts && !ctype_alike(own.type, shared.type) && !is_untyped(own) && !is_untyped(shared))
        return false;
    if (evidence->form.kind > FORM_OBJECT && evidence->whole) return false;
    role->local = own.type;
    role->by_pointer = own.by_pointer && !evidence->written;
    if (is_output && own.by_pointer && evidence->written) {
        role->passing = PASS_POINTER;
        role->local = evidence->whole ? ctype_unqualified(evidence->whole)
                                      : ctype_pointer_to(ctype_qualified(own.type, QUALIFIER_CONST));
        role->mutable_pointer = ctype_pointee(role->local) && !ctype_is_const(ctype_pointee(role->local));
        return ctype_alike(own.type, shared.type);
    }
    role->mutable_pointer = is_output && role->value->holds_mutable_pointer;
    if (is_output && evidence->whole && ctype_pointee(evidence->whole) && !own.by_pointer)
        role->mutable_pointer &= !ctype_is_const(ctype_pointee(evidence->whole));
    return true;
}

static const char *form_name(Form form) {
    return form.kind == FORM_OBJECT || form.carrier ? ctype_spelling(form.type)
           : form.kind == FORM_STRING               ? "cstr"
                                                    : "bytes";
}

static void refuse(Method *method, Location at, const char *why) {
    if (!method->uncallable) method->uncallable = why;
    if (!method->broken && (!method->call.inferred || (method->verb && method->verb->runs)))
        error_at(at, "%s", why);
}

/* `.ptr`, `.len` and `.cap` of a struct that is not bytes can only be its own fields. */
static bool has_fields_for_parts(const Method *method, const char *role, const CType *type) {
    const Template *template = method->call.template;
    EACH (use, template->uses) {
        if (!same(use->role, role) || use->part == PART_WHOLE) continue;
        const char *field = pool_span(template->text + use->offset + use->length + 1, use->part_length - 1);
        if (!ctype_is(type, CTYPE_RECORD) || !declaration_field(ctype_resolve(type)->declaration, field))
            return false;
    }
    return true;
}

static const char *misfit_advice(Form shared, const Evidence *evidence) {
    if (shared.kind != FORM_OBJECT || !evidence->uses_parts || !ctype_is(shared.type, CTYPE_RECORD))
        return "write the call out in 'op'";
    return pool_format("if that stands for bytes, add '//testkit:bytes (%s) ptr=FIELD len=FIELD'",
                       ctype_spelling(shared.type));
}

/* A read of a fixed length, or of $n bytes, has no use for `.cap`. */
static bool fills_buffer(const Method *method) {
    const Template *template = method->call.template;
    bool is_passed = false;
    EACH (use, template->uses) {
        if (!same(use->role, "out") || use->part != PART_PTR) continue;
        if (use->addressed || use->assigned) return false;
        is_passed = true;
    }
    return is_passed && (method_is(method, "read " CODEC_VERBS) ||
                         (method_is(method, "pop peek") && template_uses(template, "n")));
}

static void bind(const Binder *binder, Method *method, const char *name, Location at) {
    Evidence evidence = gather(binder, method, name);
    evidence.reads_capacity |= same(name, "out") && fills_buffer(method);
    Form shared = shared_form(binder, method, name, &evidence);
    if (!shared.kind || (shared.kind == FORM_OBJECT &&
                         (!ctype_is_nameable(shared.type) || !ctype_is_complete(shared.type)))) {
        refuse(method, at, pool_format("nothing gives the type of $%s; add 'role %s TYPE'", name, name));
        return;
    }
    bool is_output = g_str_has_prefix(name, "out");
    Role *role = NEW(Role, .name = name, .passing = is_output ? PASS_OUTPUT : PASS_INPUT);
    role->value = shared.kind == FORM_STRING  ? &value_string
                  : shared.kind == FORM_BYTES ? &value_bytes
                                              : value_of(binder->header->values, shared.type);
    bool as_bytes =
        shared.kind == FORM_BYTES ||
        (shared.kind == FORM_STRING && (evidence.form.carrier || (is_output && evidence.uses_parts)));
    bool fits = as_bytes                     ? bind_bytes(role, shared, &evidence, is_output)
                : shared.kind == FORM_STRING ? bind_string(role, &evidence, is_output)
                                             : bind_object(role, shared, &evidence, is_output);
    if (shared.kind == FORM_OBJECT && !has_fields_for_parts(method, name, shared.type)) fits = false;
    if (shared.kind == FORM_OBJECT && evidence.uses_parts && method->call.inferred) fits = false;
    if (!fits)
        refuse(method, at,
               pool_format("'%s' uses $%s as '%s', which does not fit its type '%s'; %s", method->name, name,
                           evidence.whole ? ctype_spelling(evidence.whole) : "bytes", form_name(shared),
                           misfit_advice(shared, &evidence)));
    else if (evidence.reads_capacity && !is_output && shared.kind != FORM_OBJECT)
        refuse(method, at, pool_format("$%s is an input, and only an output has '.cap'", name));
    else
        PUSH(method->call.roles, role);
}

/* $h and $ctx are passed on and never looked into. */
static void bind_opaque(const Binder *binder, Method *method, const char *name, Location at) {
    const Directive *declared = role_directive(method, name);
    const CType *type = declared ? type_named(binder->header->unit, declared->rest, declared->rest_at)
                                 : gather(binder, method, name).whole;
    if (!type || !ctype_is_nameable(type) || !ctype_is_complete(type)) {

        refuse(method, at, pool_format("nothing gives the type of $%s; add 'role %s TYPE'", name, name));
    } else if (same(name, "h")) {
        method->call.handle_type = ctype_unqualified(type);
    } else {
        type = ctype_unqualified(type);
        PUSH(method->call.roles,
             NEW(Role, .name = name, .local = type, .value = value_of(binder->header->values, type)));
    }
}

/* Any pointer converts to and from `void *`, so the type matters only where the callee is given the address.
 */
static void bind_block(const Binder *binder, Method *method, Location at) {
    const CType *type = ctype_pointer_to(ctype_builtin("void"));
    EACH (use, method->call.template->uses) {
        if (!role_is_block(method, use->role) || use->part == PART_LEN) continue;
        const CType *used = use_type(binder->header, binder->interface, &method->call, use);
        if (use->part == PART_CAP || (used && !ctype_pointee(used)))
            refuse(method, at,
                   pool_format(
                       "$%s is the address of a block, and $blk.len its size; '%s' uses it as something else",
                       use->role, method->name));
        else if (used && use->addressed)
            type = ctype_unqualified(used);
    }
    method->call.block = NEW(Role, .name = "blk", .value = &value_bytes, .local = type);
}

static void require_roles(const Interface *interface, Method *method) {
    const Template *template = method->call.template;
    if (!method->verb || !method->verb->runs) return;
    Names needed = words_split(method->verb->inputs);
    if (method->verb->yields || method->verb->gives_value)
        PUSH(needed, template_uses(template, "out1") ? "out1" : "out");
    EACH (role, needed) {
        bool excused = same(role, "key")
                           ? method->key_field != NULL
                           : same(role, "val") && interface->model && same(interface->model->name, "set");
        excused |= same(role, "blk") && method_is(method, "alloc") && method->call.block;
        if (excused || template_uses(template, role) || (same(role, "out") && method_is(method, "pop")))
            continue;
        refuse(method, method->call.at,
               pool_format("'%s' needs $%s in its template%s", method->verb->name, role,
                           same(role, "out") ? "; if that is the result, start with '$out ='" : ""));
    }
}

static void bind_method(const Binder *binder, Method *method) {
    const Template *template = method->call.template;
    Names seen = {0};
    EACH (use, template->uses) {
        const char *name = use->role;
        if (names_contain(seen, name)) continue;
        PUSH(seen, name);
        Location at = method->call.inferred ? method->at : location_after(method->call.at, use->offset);
        if (same(name, "ret"))
            refuse(method, at, "$ret is the template's own result, so only 'status' and 'owned' can use it");
        if (words_contain("self other", name) && !binder->interface->layout.self)
            refuse(method, at,
                   pool_format("'%s' has no handle type for $self; give it with 'self=' on 'interface'",
                               binder->interface->name));
        if (role_is_block(method, name)) {
            if (!method->call.block) bind_block(binder, method, at);
            continue;
        }
        if (same(name, "blk") && method_has_verb(method))
            refuse(method, at, pool_format("'%s' takes no $blk", method->verb->name));
        bool is_stray =
            same(name, "blk") || (same(name, "h") && !method->acquire && !method_has_verb(method));
        if (is_stray && !method->uncallable)
            method->uncallable = pool_format("only a method with a verb can be given a valid $%s", name);
        if (words_contain("h ctx", name) && !is_stray) bind_opaque(binder, method, name, at);
        if (!words_contain(AMBIENT_ROLES, name)) bind(binder, method, name, at);
    }
    EACH (directive, method->directives) {
        const char *name =
            directive->id == DIRECTIVE_ROLE ? argument_role(directive->arguments.items[0]) : NULL;
        if (name && !names_contain(seen, name))
            error_at(directive->arguments.items[0]->at, "'%s' has no role $%s; its call is '%s'",
                     method->name, name, template->text);
    }
    require_roles(binder->interface, method);
}

static Form declared_form(const Binder *binder, const char *key) {
    const Argument *argument = directive_keyed(binder->interface->declared, key);
    return argument ? named_form(binder, argument->text, argument->at) : (Form){0};
}

void resolve_roles(Header *header, Interface *interface) {
    Binder binder = {.header = header, .interface = interface};
    binder.declared_key = declared_form(&binder, "key");
    binder.declared_value = declared_form(&binder, "val");
    choose_group_forms(&binder);
    EACH (method, interface->methods)
        if (method->call.template) bind_method(&binder, method);
}
