/* Reads call templates backwards: from a function's arguments to the roles. */
#include "resolve/proxy.h"

#include "support/diagnostic.h"
#include "support/words.h"

bool use_is_direct(const Template *template, const RoleUse *use) {
    return use == template->target || (!use->assigned && same(use->callee.name, template->callee.name));
}

Names call_arguments(const Template *template) {
    Names arguments = template_arguments(template);
    return arguments.count == 1 && !*arguments.items[0] ? (Names){0} : arguments;
}

static bool has_direct(const Template *template, const char *role, RolePart part) {
    EACH (use, template->uses)
        if (same(use->role, role) && use->part == part && use_is_direct(template, use)) return true;
    return false;
}

static bool statuses_need(const Call *call, const char *role) {
    EACH (rule, call->statuses)
        if (rule->expression && template_uses(template_parse(rule->expression), role)) return true;
    return false;
}

static bool is_recordable(const Method *method) {
    const Call *call = &method->call;
    const Template *template = call->template;
    if (call->callback || template_uses(template, "other") || method->nature == NATURE_BATCHES) return false;
    EACH (role, call->roles) {
        bool is_text = role->value == &value_string || role->passing == PASS_BUFFER;
        if (!has_direct(template, role->name, PART_WHOLE) &&
            !(has_direct(template, role->name, PART_PTR) &&
              (is_text || has_direct(template, role->name, PART_LEN))))
            return false;
    }
    if (call->handle_type && !has_direct(template, "h", PART_WHOLE)) return false;
    if (call->error_type && !has_direct(template, "err", PART_WHOLE)) return false;
    return !statuses_need(call, "self") || has_direct(template, "self", PART_WHOLE);
}

static bool only_reads(const Method *method) {
    return method->nature == NATURE_READS ||
           method_is(method, "get has count peek space each size bound first next seek");
}

/* The argument that comes from $self, as it is written; NULL if none does. */
static const char *self_argument(const Template *template, size_t *number) {
    Names arguments = template_arguments(template);
    for (size_t i = 0; i < arguments.count; i++) {
        if (!template_uses(template_parse(arguments.items[i]), "self")) continue;
        *number = i + 1;
        return g_strstrip(pool_copy(arguments.items[i], strlen(arguments.items[i]) + 1));
    }
    return NULL;
}

static Declaration *callee_of(Header *header, const Interface *interface, const Template *template) {
    if (!template || !template->callee.name ||
        template->callee.is_member != (interface->layout.table != NULL))
        return NULL;
    if (!template->callee.is_member) {
        Declaration *function = unit_find(header->unit, template->callee.name);
        return function && function->kind == DECLARATION_FUNCTION && declaration_is_external(function)
                   ? function
                   : NULL;
    }
    Declarations fields = declaration_fields(interface->layout.table);
    EACH (field, fields)
        if (same(field->name, template->callee.name)) return field;
    return NULL;
}

static Intercept *intercept_for(Proxy *proxy, const char *name, const CType *type) {
    EACH (known, proxy->intercepts)
        if (same(known->name, name)) return known;
    Intercept *made = NEW(Intercept, .name = name, .type = type, .only_reads = true);
    PUSH(proxy->intercepts, made);
    return made;
}

/* NULL unless the template is one call of it, with every parameter. */
static const CType *fixed_type_of(Declaration *callee, const Template *template) {
    const CType *type = callee ? ctype_function(declaration_type(callee)) : NULL;
    bool is_fixed = type && !type->variadic && type->has_prototype;
    return is_fixed && call_arguments(template).count == type->parameters.count ? type : NULL;
}

static void add_method(Header *header, Proxy *proxy, const Method *method, const char **receiver,
                       bool *has_one_receiver) {
    const Template *template = method->call.template;
    Declaration *callee = callee_of(header, proxy->interface, template);
    const CType *type = fixed_type_of(callee, template);
    if (!type) {
        if (!only_reads(method) && !method->is_helper)
            warning_at(method->at,
                       "the proxy cannot see '%s': it is not one call of a %s with fixed parameters",
                       method->name, proxy->object ? "member" : "linked function");
        return;
    }
    Intercept *intercept = intercept_for(proxy, callee->name, type);
    intercept->only_reads &= only_reads(method);
    if (is_recordable(method)) PUSH(intercept->methods, method);
    const char *own = self_argument(template, &intercept->receiver);
    const CType *parameter = own ? ctype_decayed(type->parameters.items[intercept->receiver - 1]) : NULL;
    if (own && !*receiver) *receiver = own;
    if (own)
        *has_one_receiver &=
            same(own, *receiver) && (ctype_pointee(parameter) || ctype_is_integral(parameter));
}

static bool sees_destructor(const Proxy *proxy) {
    EACH (intercept, proxy->intercepts)
        EACH (method, intercept->methods)
            if (method_is(method, "free")) return true;
    return false;
}

/* An address may be used again without a destructor between, as a local variable's is. Only the constructor
 * then tells that a new instance begins. */
static void add_constructor(Header *header, Proxy *proxy, const Subject *subject, const char *receiver) {
    const Template *template = subject->call.template;
    Declaration *callee = callee_of(header, proxy->interface, template);
    const CType *type = fixed_type_of(callee, template);
    if (!type) return;
    EACH (known, proxy->intercepts)
        if (same(known->name, callee->name)) return;
    size_t number = 0;
    const char *own = self_argument(template, &number);
    bool is_in_place = own && same(own, receiver), is_stored = own && same(own, pool_format("&%s", receiver)),
         is_returned = !own && template->target && same(receiver, "$self");
    if (!is_in_place && (sees_destructor(proxy) || !(is_stored || is_returned))) return;
    PUSH(proxy->intercepts, NEW(Intercept, .name = callee->name, .type = type, .receiver = number,
                                .constructs = true, .has_receiver_address = is_stored));
}

static void refuse_shared_functions(Proxies earlier, const Proxy *proxy) {
    EACH (other, earlier)
        EACH (theirs, other->intercepts)
            EACH (own, proxy->intercepts) {
                if (proxy->object || other->object || !same(own->name, theirs->name)) continue;
                error_at(
                    proxy->interface->at,
                    "'%s' and '%s' both call '%s', and a program can wrap a function only once; name one "
                    "of them",
                    other->interface->name, proxy->interface->name, own->name);
                return;
            }
}

static void find_object(Proxy *proxy) {
    const Layout *layout = &proxy->interface->layout;
    if (!layout->table_path) {
        error_at(proxy->interface->at,
                 "a proxy attaches to a subject, and the self of '%s' does not lead to its table",
                 proxy->interface->name);
        return;
    }
    const CType *pointee = ctype_pointee(layout->self);
    proxy->object = ctype_unqualified(pointee ? pointee : layout->self);
    const char *rest = layout->table_path + strlen(pointee ? "$self->" : "$self.");
    proxy->path = rest;
    if (g_str_has_suffix(rest, "->")) proxy->link = pool_span(rest, strlen(rest) - strlen("->"));
}

Proxies resolve_proxies(Header *header, Interfaces interfaces) {
    Proxies proxies = {0};
    EACH (interface, interfaces) {
        Proxy *proxy = NEW(Proxy, .interface = interface, .prefix = snake_case(interface->name));
        if (interface->layout.table) find_object(proxy);
        const char *receiver = NULL;
        bool has_one_receiver = true;
        EACH (method, interface->methods) add_method(header, proxy, method, &receiver, &has_one_receiver);
        EACH (intercept, proxy->intercepts)
            if (!has_one_receiver) intercept->receiver = 0;
        if (!has_one_receiver)
            warning_at(interface->at,
                       "the methods of '%s' take different parts of $self, so its proxy records all calls as "
                       "one instance's",
                       interface->name);
        if (!proxy->intercepts.count)
            error_at(interface->at, "'%s' has no method that a proxy can see", interface->name);
        EACH (subject, interface->subjects)
            if (!proxy->object && receiver && has_one_receiver)
                add_constructor(header, proxy, subject, receiver);
        refuse_shared_functions(proxies, proxy);
        PUSH(proxies, proxy);
    }
    return proxies;
}
