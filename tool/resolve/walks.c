/* Methods that take a callback, and cursors: where each hands over a key and a value. */
#include "resolve/steps.h"

#include "support/words.h"

static const CType *parameter_at(const CType *function, size_t index) {
    return index < function->parameters.count ? ctype_decayed(function->parameters.items[index]) : NULL;
}

static bool is_sized_bytes(const CType *function, size_t index) {
    const CType *pointee = ctype_pointee(parameter_at(function, index)),
                *next = parameter_at(function, index + 1);
    return pointee && ctype_is_byte(pointee) && next && ctype_is(next, CTYPE_INTEGER);
}

/* The last `void *` that is not const, preferring one that no length follows. */
static size_t find_cookie(const CType *function) {
    size_t found = 0;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const CType *pointee = ctype_pointee(parameter_at(function, i));
        bool is_better = !found || !is_sized_bytes(function, i) || is_sized_bytes(function, found - 1);
        if (pointee && ctype_is(pointee, CTYPE_VOID) && !ctype_is_const(pointee) && is_better) found = i + 1;
    }
    return found;
}

static size_t untyped_pointers(const CType *function) {
    size_t count = 0;
    EACH (parameter, function->parameters)
        count += ctype_pointee(parameter) && ctype_is(ctype_pointee(parameter), CTYPE_VOID) &&
                 !ctype_is_const(ctype_pointee(parameter));
    return count;
}

static size_t find_buffer(const Callback *callback) {
    const CType *function = callback->type;
    for (size_t i = 0; i < function->parameters.count && ctype_is(function->target, CTYPE_INTEGER); i++)
        if (i + 1 != callback->cookie && is_sized_bytes(function, i) &&
            !ctype_is_const(ctype_pointee(parameter_at(function, i))))
            return i + 1;
    return 0;
}

/* Moves `*index` past the parameters that hold the role's value, if there are any from there on. */
static Delivery find_delivery(const Values *values, const Callback *callback, const Role *role,
                              const Role *following, size_t *index) {
    const CType *function = callback->type;
    for (size_t i = *index; role && i < function->parameters.count; i++) {
        const CType *type = parameter_at(function, i), *pointee = ctype_pointee(type);
        const Carrier *carrier = values_carrier(values, pointee ? pointee : type);
        const Value *value = role->value;
        Delivery found = {value, i, pointee != NULL, carrier};
        bool sized = is_sized_bytes(function, i);
        /* Text with a length after it may lack its terminator. */
        bool length_is_next_role = sized && following && following->value->type &&
                                   ctype_alike(following->value->type, parameter_at(function, i + 1));
        if (value == &value_string ? pointee && ctype_is_char(pointee) && (!sized || length_is_next_role)
                                   : value->type && ctype_alike(value->type, type))
            found.by_pointer = false;
        else if (value == &value_bytes ? !carrier && !sized
                                       : !value->type || !pointee || !ctype_alike(value->type, pointee))
            found.value = NULL;
        if (i + 1 == callback->cookie || (!found.value && !sized)) continue;
        if (!found.value && value != &value_string) continue;
        *index = i + (!found.value || (value == &value_bytes && !carrier) ? 2 : 1);
        return found;
    }
    return (Delivery){0};
}

static const char *read_callback(Header *header, const Interface *interface, Method *method) {
    const CType *type = NULL;
    EACH (use, method->call.template->uses)
        if (same(use->role, "cb") && !type) type = use_type(header, interface, &method->call, use);
    EACH (directive, method->directives)
        if (directive->id == DIRECTIVE_ROLE && same(argument_role(directive->arguments.items[0]), "cb"))
            type = type_named(header->unit, directive->rest, directive->rest_at);
    const CType *function = type ? ctype_function(type) : NULL;
    if (!function || !ctype_is_nameable(function)) return "nothing gives the type of $cb; add 'role cb TYPE'";
    if (function->variadic ||
        !(ctype_is(function->target, CTYPE_VOID) || ctype_is_integral(function->target)))
        return "nothing says what its callback must return";
    Callback *callback = NEW(
        Callback, function, .cookie = template_uses(method->call.template, "ud") ? find_cookie(function) : 0);
    method->call.callback = callback;
    const Method *writer = method_is(method, "each") ? group_writer(interface, method->group) : NULL;
    if (!method_is(method, "each") && !method->registers) callback->buffer = find_buffer(callback);
    /* Of `void *key, void *value, void *ud` in any order, nothing says which is the cookie. */
    if (untyped_pointers(function) > (callback->buffer ? 2 : 1)) callback->cookie = 0;
    if (!method_is(method, "each") && !method->registers && !method_directive(method, DIRECTIVE_SHAPE) &&
        !has_const_receiver(interface, method))
        return "nothing says what its callback is for; add 'op each' or 'shape StreamConsumer', or name it "
               "in 'hooks'";
    if (!writer) return NULL;
    const Role *key = call_role(&writer->call, "key"), *value = call_role(&writer->call, "val");
    size_t index = 0;
    callback->key = find_delivery(header->values, callback, key, value, &index);
    callback->value = find_delivery(header->values, callback, value, NULL, &index);
    if (value && !callback->value.value && callback->key.value == value->value)
        callback->key.value = NULL; /* it may be either */
    return NULL;
}

static const char *walk_problem(const Interface *interface, const Method *method) {
    const Method *writer = group_writer(interface, method->group);
    const Role *key = writer ? call_role(&writer->call, "key") : NULL,
               *value = writer ? call_role(&writer->call, "val") : NULL;
    const char *advice = pool_format("write '//testkit:op %s TEMPLATE'", method->verb->name);
    if (method_is(method, "each") && !method->call.callback)
        return pool_format("'%s' passes no $cb; %s", method->name, advice);
    size_t outputs = 0;
    EACH (role, method->call.roles) {
        bool is_key = key && role->value == key->value, is_value = value && role->value == value->value;
        bool fits =
            role->passing == PASS_INPUT
                ? (is_key && method_is(method, "next")) || same(role->name, "ctx") ||
                      interface->partitions.count
                : method_is(method, "each") || (outputs++ ? is_value && outputs == 2 : is_key || is_value);
        if (!fits)
            return pool_format("$%s of '%s' is neither the key nor the value of a 'put'; %s", role->name,
                               method->name, advice);
    }
    return NULL;
}

void resolve_walks(Header *header, Interface *interface) {
    EACH (method, interface->methods) {
        if (!method->uncallable && template_uses(method->call.template, "cb"))
            method->uncallable = read_callback(header, interface, method);
        if (!method->uncallable && template_uses(method->call.template, "ud") && !method->call.callback)
            method->uncallable = "it takes $ud without a $cb";
        if (!method->uncallable && method->verb && method->verb->walks)
            method->uncallable = walk_problem(interface, method);
    }
}
