/* Who frees the pointers that a call hands out. This is never inferred. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

/* A pointer that a call hands out. */
typedef struct {
    const char *role, *pointer;
    const CType *type; /* of the role as a whole; NULL for built-in bytes */
    bool is_mutable;
} Handout;

typedef LIST(const Handout *) Handouts;

static bool is_mutable_pointer(const CType *type) {
    return type && ctype_pointee(type) && !ctype_is_const(ctype_pointee(type)) && !ctype_function(type);
}

static Handouts handouts_of(const Method *method) {
    const Call *call = &method->call;
    Handouts handouts = {0};
    EACH (role, call->roles) {
        if (role->passing == PASS_INPUT || role->passing == PASS_BUFFER) continue;
        bool is_pointer = role->local && ctype_pointee(role->local);
        if (role->passing != PASS_SPAN && !is_pointer && !role->value->holds_pointer) continue;
        const char *pointer = role->passing == PASS_SPAN ? pool_format("$%s.ptr", role->name)
                              : is_pointer               ? pool_format("$%s", role->name)
                                                         : NULL;
        PUSH(handouts, NEW(Handout, role->name, pointer, role->local, role->mutable_pointer));
    }
    if (!call->template->target &&
        (call->result == RESULT_POINTER ||
         (call->result == RESULT_OTHER && ctype_is(call->result_type, CTYPE_RECORD))))
        PUSH(handouts, NEW(Handout, "ret", call->result == RESULT_POINTER ? "$ret" : NULL, call->result_type,
                           is_mutable_pointer(call->result_type)));
    if (call->handle_type && method_is(method, "first seek"))
        PUSH(handouts,
             NEW(Handout, "h", ctype_pointee(call->handle_type) ? "$h" : NULL, call->handle_type, false));
    if (call->error_type && ctype_pointee(call->error_type))
        PUSH(handouts, NEW(Handout, "err", "$err", call->error_type, true));
    return handouts;
}

static const char *release_of(Header *header, const Directive *owned, const Handout *handout) {
    const Argument *function = owned->arguments.items[0];
    const char *name = function->text;
    if (!is_identifier(name)) return name;
    Declaration *declared = unit_find(header->unit, name);
    const CType *signature =
        declared && declared->kind != DECLARATION_TYPEDEF ? ctype_function(declaration_type(declared)) : NULL;
    const CType *parameter =
        signature && signature->parameters.count == 1 ? signature->parameters.items[0] : NULL;
    if (!signature && !same(name, "free") && !unit_find_macro(header->unit, name)) {
        if (messages_exhausted()) return NULL;
        error_at(function->at, "no function '%s' is declared here%s", name,
                 slip_hint(name, unit_names(header->unit, 1U << DECLARATION_FUNCTION)));
        return NULL;
    }
    if (parameter && handout->type && ctype_alike(parameter, handout->type))
        return pool_format("%s($%s)", name, handout->role);
    if (parameter && handout->type && ctype_pointee(parameter) &&
        ctype_alike(ctype_pointee(parameter), handout->type))
        return pool_format("%s(&$%s)", name, handout->role);
    if (handout->pointer && (parameter || !signature))
        return pool_format("%s((void *)%s)", same(name, "free") ? "__builtin_free" : name, handout->pointer);
    error_at(function->at, "'%s' does not take $%s alone; write the call out, as in 'owned (%s($self, $%s))'",
             name, handout->role, name, handout->role);
    return NULL;
}

static bool is_about(const Directive *directive, const Handout *handout, Handouts all) {
    if (directive->id != DIRECTIVE_OWNED && directive->id != DIRECTIVE_BORROWED) return false;
    const Argument *role = directive_positional(directive, 1);
    if (role) return same(argument_role(role), handout->role);
    if (strchr(directive_word(directive), '$'))
        return template_uses(template_parse(directive_word(directive)), handout->role);
    return handout == all.items[0];
}

static const Directive *directive_about(Directives directives, const Handout *handout, Handouts all) {
    const Directive *found = NULL;
    EACH (directive, directives) {
        if (!is_about(directive, handout, all)) continue;
        if (found)
            error_at(directive->at, "'%s' and '%s' both describe $%s", found->spec->name,
                     directive->spec->name, handout->role);
        found = directive;
    }
    return found;
}

static void check_release(const Method *method, const Ownership *ownership, const Role *role) {
    EACH (use, template_parse(ownership->release)->uses)
        if (!words_contain("ret err", use->role) && !template_uses(method->call.template, use->role))
            error_at(ownership->directive->at, "there is no $%s in '%s'", use->role,
                     method->call.template->text);
    const Value *value = role ? role->value : NULL;
    if (value && value->hooks && value->holds_pointer && !value->hooks->copy.name)
        error_at(ownership->directive->at, "an owned $%s is freed at once, so its type needs 'copy='",
                 role->name);
}

/* A cursor is freed when the walk ends, and so by a call of its own. */
static const Method *add_closer(Header *header, Interface *interface, const Method *first,
                                const Ownership *ownership) {
    Location at = ownership->directive->at;
    Method *closer =
        NEW(Method, .name = pool_format("%s-close", first->name), .index = interface->methods.count, .at = at,
            .is_helper = true,
            .call = {template_parse(ownership->release), at, .handle_type = first->call.handle_type});
    resolve_statuses(header, interface, closer, (Directives){0}, &closer->call);
    PUSH(interface->methods, closer);
    return closer;
}

static void own(Header *header, Interface *interface, Method *method, const Handout *handout, Handouts all) {
    const Directive *directive = directive_about(method->directives, handout, all);
    if (!directive && handout->is_mutable) directive = directive_about(interface->directives, handout, all);
    Ownership *ownership = NEW(Ownership, handout->role, handout->pointer, .directive = directive);
    if (directive && directive->id == DIRECTIVE_OWNED)
        ownership->release = release_of(header, directive, handout);
    if (ownership->release) check_release(method, ownership, call_role(&method->call, handout->role));
    bool read_by_model =
        method->verb && method->verb->gives_value && words_contain("out out1", handout->role);
    if (ownership->release && same(handout->role, "h")) {
        method->closer = add_closer(header, interface, method, ownership);
        return;
    }
    if (!directive && read_by_model && handout->is_mutable && !method->broken)
        error_at(method->at,
                 "nothing says who frees what '%s' returns; add 'owned FN', or 'borrowed' with next-call, "
                 "next-write or self",
                 method->name);
    /* A const pointer is borrowed, and a `void *` that was stored comes back as it went in. */
    bool may_be_owned = !read_by_model && !(handout->type && ctype_pointee(handout->type) &&
                                            ctype_is_const(ctype_pointee(handout->type)));
    if (directive || may_be_owned) PUSH(method->call.ownerships, ownership);
}

void resolve_ownership(Header *header, Interface *interface) {
    EACH (method, interface->methods) {
        if (method->uncallable) continue;
        Handouts handouts = handouts_of(method);
        EACH (handout, handouts) own(header, interface, method, handout, handouts);
        EACH (directive, method->directives) {
            bool used = directive->id != DIRECTIVE_OWNED && directive->id != DIRECTIVE_BORROWED;
            EACH (handout, handouts) used |= is_about(directive, handout, handouts);
            if (!used)
                error_at(directive->at, "'%s' describes a returned pointer, and there is no such in '%s'",
                         directive->spec->name, method->call.template->text);
        }
    }
}
