/* What the declarations that a template calls say about its roles. */
#include "resolve/steps.h"

#include "support/words.h"

/* In the table, in $self, or one field away from it. */
static Declaration *member_named(const Layout *layout, const char *name) {
    Declaration *object = record_behind(layout->self);
    Declaration *found = layout->table ? declaration_field(layout->table, name) : NULL;
    if (found || !object) return found;
    found = declaration_field(object, name);
    Declarations fields = declaration_fields(object);
    EACH (field, fields) {
        Declaration *inner = record_behind(declaration_type(field));
        if (!found && inner) found = declaration_field(inner, name);
    }
    return found;
}

Declaration *callee_declaration(Header *header, const Interface *interface, const Call *call, Callee callee) {
    if (!callee.name) return NULL;
    Declaration *found = call->inferred     ? call->callee
                         : callee.is_member ? member_named(&interface->layout, callee.name)
                                            : unit_find(header->unit, callee.name);
    /* A macro of the same name may call the function in any way it likes. */
    if (!found || found->kind == DECLARATION_TYPEDEF ||
        (!call->inferred && unit_find_macro(header->unit, callee.name)))
        return NULL;
    return ctype_function(declaration_type(found)) ? found : NULL;
}

const CType *callee_type(Header *header, const Interface *interface, const Call *call, Callee callee) {
    Declaration *found = callee_declaration(header, interface, call, callee);
    return found ? ctype_function(declaration_type(found)) : NULL;
}

Names argument_names(Header *header, const Interface *interface, const Method *method) {
    Declaration *callee = callee_declaration(header, interface, &method->call, method->call.template->callee);
    return callee ? declaration_parameter_names(callee) : (Names){0};
}

static bool is_argument(const Template *template, const RoleUse *use) {
    return !use->assigned && use->callee.name && same(use->callee.name, template->callee.name);
}

size_t argument_named(Header *header, const Interface *interface, const Method *method, const char *name,
                      Role **role) {
    const Template *template = method->call.template;
    Names names = argument_names(header, interface, method);
    size_t number = 0;
    for (size_t i = 0; i < names.count; i++)
        if (same(names.items[i], name)) number = i + 1;
    name += *name == '$';
    *role = number ? NULL : call_role(&method->call, name);
    EACH (use, template->uses) {
        if (!is_argument(template, use) || (number ? use->argument + 1 != number : !same(use->role, name)))
            continue;
        *role = call_role(&method->call, use->role);
        return use->argument + 1;
    }
    return number;
}

Types plain_parameters(const Interface *interface, const Method *method) {
    Types types = {0};
    if (!method->declaration) return types;
    EACH (parameter, ctype_function(declaration_type(method->declaration))->parameters)
        if (!receiver_expression(&interface->layout, parameter)) PUSH(types, ctype_decayed(parameter));
    return types;
}

const CType *use_type(Header *header, const Interface *interface, const Call *call, const RoleUse *use) {
    const CType *function = callee_type(header, interface, call, use->callee);
    if (!function) return NULL;
    if (use->assigned) return ctype_is(function->target, CTYPE_VOID) ? NULL : function->target;
    if (use->argument >= function->parameters.count) return NULL;
    const CType *type = function->parameters.items[use->argument];
    if (!use->addressed)
        return ctype_is(type, CTYPE_ARRAY) && ctype_resolve(type)->length > 0 ? type : ctype_decayed(type);
    type = ctype_pointee(ctype_decayed(type));
    return type && !ctype_is(type, CTYPE_VOID) ? type : NULL;
}
