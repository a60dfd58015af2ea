/* The subjects of an interface, and how each is constructed. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

static const char *infer_from_variable(const Layout *layout, Declaration *variable) {
    const CType *type = declaration_type(variable);
    if (layout->self && ctype_alike(type, layout->self)) return pool_format("$self = %s", variable->name);
    if (layout->self && ctype_alike(ctype_pointer_to(type), layout->self))
        return pool_format("$self = &%s", variable->name);
    return NULL;
}

static const char *infer_from_function(const Layout *layout, Declaration *constructor) {
    const CType *function = ctype_function(declaration_type(constructor));
    const char *name = constructor->name;
    if (function->parameters.count == 1) {
        const char *receiver = receiver_expression(layout, function->parameters.items[0]);
        return receiver && receiver != layout->context ? pool_format("%s(%s)", name, receiver) : NULL;
    }
    if (function->parameters.count) return NULL;
    if (!layout->self) return pool_format("%s()", name);
    const char *target = receiver_expression(layout, function->target);
    return words_contain("$self *$self", target) ? pool_format("%s = %s()", target, name) : NULL;
}

static const char *sketch(const Layout *layout, Declaration *constructor) {
    const CType *function = ctype_function(declaration_type(constructor));
    if (!function) return pool_format("$self = <an expression with %s>", constructor->name);
    Names names = declaration_parameter_names(constructor), arguments = {0};
    bool receives = !layout->self;
    for (size_t i = 0; i < names.count; i++) {
        const CType *type = function->parameters.items[i];
        const char *receiver = receiver_expression(layout, type);
        receives |= receiver != NULL;
        PUSH(arguments, receiver
                            ? receiver
                            : pool_format("<%s>", *names.items[i] ? names.items[i] : ctype_spelling(type)));
    }
    return pool_format("%s%s(%s)", receives ? "" : "$self = ", constructor->name,
                       names_join(arguments, ", "));
}

static const char *template_of(const Interface *interface, const Draft *draft, const Directive *directive) {
    if (directive->rest && !same(directive->rest, "durable")) return directive->rest;
    Declaration *declaration = draft->declaration;
    const char *inferred = !declaration ? NULL
                           : declaration->kind == DECLARATION_VARIABLE
                               ? infer_from_variable(&interface->layout, declaration)
                               : infer_from_function(&interface->layout, declaration);
    if (inferred) return inferred;
    error_at(directive->at, "cannot tell how to construct the subject '%s'; write '//testkit:subject %s %s'",
             directive_word(directive), directive_word(directive),
             declaration ? sketch(&interface->layout, declaration) : "$self = <constructor>(); durable");
    return NULL;
}

static bool check_roles(const Interface *interface, const Call *call) {
    bool valid = true;
    EACH (use, call->template->uses) {
        Location at = location_after(call->at, use->offset);
        if (same(use->role, "self") && !interface->layout.self)
            error_at(at, "'%s' has no handle type for $self; give it with 'self=' on 'interface'",
                     interface->name);
        else if (!words_contain("self tmpdir tmpfile err", use->role))
            error_at(at, "a subject's template has no '$%s'; it has $self, $tmpdir, $tmpfile and $err",
                     use->role);
        else
            continue;
        valid = false;
    }
    if (!valid || !interface->layout.self || template_uses(call->template, "self")) return valid;
    error_at(call->at, "this template does not set $self; write '$self = %s'", call->template->text);
    return false;
}

/* `ring_init(&$self, 8)`, where ring_init takes a `Ring *`, says that $self is the struct itself. */
static void adopt_value_self(Header *header, Interface *interface, const Call *call) {
    Layout *layout = &interface->layout;
    const CType *pointee = layout->self ? ctype_pointee(layout->self) : NULL;
    if (!pointee || !ctype_is_complete(pointee) || layout->table ||
        directive_keyed(interface->declared, "self"))
        return;
    EACH (use, call->template->uses) {
        const CType *wanted = same(use->role, "self") ? use_type(header, interface, call, use) : NULL;
        if (wanted && ctype_alike(wanted, pointee)) layout->self = pointee;
    }
}

static bool constructs_in_place(const Layout *layout, const Template *template) {
    if (!layout->self || !ctype_pointee(layout->self)) return false;
    EACH (use, template->uses)
        if (same(use->role, "self") && use->part == PART_WHOLE && (use->assigned || use->addressed))
            return false;
    return true;
}

static Subject *resolve_subject(Header *header, Interface *interface, const Draft *draft) {
    const Directive *directive = directives_find(draft->directives, DIRECTIVE_SUBJECT);
    Subject *subject =
        NEW(Subject, .name = directive_word(directive), .at = draft->at, .directives = draft->directives);
    if (same(directive->rest, "durable"))
        PUSH(subject->directives, NEW(Directive, .id = DIRECTIVE_DURABLE,
                                      .spec = &vocabulary[DIRECTIVE_DURABLE], .at = directive->rest_at));
    subject->singleton = directives_find(draft->directives, DIRECTIVE_SINGLETON) ||
                         (draft->declaration && draft->declaration->kind == DECLARATION_VARIABLE);
    const char *text = template_of(interface, draft, directive);
    if (!text) return subject;
    Call *call = &subject->call;
    *call = (Call){
        .template = template_parse(text), .inferred = text != directive->rest, .callee = draft->declaration};
    call->at = call->inferred ? directive->at : directive->rest_at;
    if (!check_roles(interface, call)) return subject;
    if (!interface->subjects.count && !call->inferred) adopt_value_self(header, interface, call);
    subject->needs_storage = constructs_in_place(&interface->layout, call->template);
    if (subject->needs_storage && !ctype_is_complete(ctype_pointee(interface->layout.self)))
        error_at(call->at,
                 "this constructs in place, but the size of '%s' is not known here; assign to $self, or pass "
                 "&$self",
                 ctype_spelling(ctype_pointee(interface->layout.self)));
    resolve_statuses(header, interface, NULL, subject->directives, call);
    return subject;
}

void resolve_subjects(Header *header, Interface *interface) {
    GHashTable *names = pool_names();
    EACH (draft, interface->subject_drafts) {
        Subject *subject = resolve_subject(header, interface, draft);
        if (!g_hash_table_add(names, (gpointer)subject->name))
            error_at(subject->at, "'%s' has two subjects named '%s'", interface->name, subject->name);
        subject->index = interface->subjects.count;
        PUSH(interface->subjects, subject);
    }
}
