/* The call of a BatchReader, whose arrays no template can describe: $in holds the keys, and $out the values.
 */
#include "resolve/steps.h"

#include "support/words.h"

static bool holds(const Role *role, const CType *array) {
    const CType *element = ctype_pointee(array), *text = ctype_pointee(element);
    if (!role || !ctype_is_nameable(element)) return false;
    if (role->value == &value_string) return text && ctype_is_char(text) && ctype_is_const(text);
    /* Nothing would say who frees what the values point to. */
    return role->value->type && ctype_alike(role->value->type, element) &&
           !role->value->holds_mutable_pointer;
}

static const char *batch_template(const Interface *interface, const Method *method) {
    Declaration *callee = method->declaration;
    const char *key = ctype_spelling(ctype_pointee(plain_parameters(interface, method).items[0]));
    const char *pieces[] = {"$in.ptr", pool_format("$in.len / sizeof(%s)", key),
                            "((void)$out.cap, $out.ptr)"};
    size_t next = 0;
    Names arguments = {0};
    EACH (parameter, ctype_function(declaration_type(callee))->parameters) {
        const char *receiver = receiver_expression(&interface->layout, parameter);
        PUSH(arguments, receiver ? receiver : pieces[next++ % G_N_ELEMENTS(pieces)]);
    }
    return pool_format("%s%s(%s)", callee->kind == DECLARATION_FIELD ? interface->layout.table_path : "",
                       callee->name, names_join(arguments, ", "));
}

/* `sum(S*, const int*, size_t, int*)` has the signature too. */
static bool is_named_as_reader(const Method *method) {
    Names words = words_split("get mget multiget read fetch lookup find many multi batch bulk");
    EACH (word, words)
        if (strstr(pool_format("_%s_", snake_case(method->name)), pool_format("_%s_", word))) return true;
    return false;
}

void resolve_batches(Interface *interface) {
    EACH (method, interface->methods) {
        const Directive *shape = method_directive(method, DIRECTIVE_SHAPE);
        bool confirmed =
            shape ? same(directive_word(shape), "BatchReader") : has_const_receiver(interface, method);
        if (!confirmed || method->call.template || method->verb || method->broken ||
            !reads_batches(interface, method))
            continue;
        if (method->declaration->kind == DECLARATION_FIELD && !interface->layout.table_path) continue;
        if (!shape && !is_named_as_reader(method)) {
            method->uncallable =
                pool_format("'%s' may give one value, or one for each key; if the latter, add "
                            "'shape BatchReader'",
                            method->name);
            continue;
        }
        Types arrays = plain_parameters(interface, method);
        method->uncallable = pool_format("no 'put' writes the keys and values that '%s' takes", method->name);
        for (unsigned group = 0; group <= interface->methods.count && method->uncallable; group++) {
            const Method *writer = group_writer(interface, group);
            if (!writer || !holds(call_role(&writer->call, "key"), arrays.items[0]) ||
                !holds(call_role(&writer->call, "val"), arrays.items[2]))
                continue;
            method->call = (Call){template_parse(batch_template(interface, method)), method->at,
                                  .inferred = true, .callee = method->declaration};
            PUSH(method->call.roles, NEW(Role, "in", PASS_INPUT, &value_bytes, .local = NULL));
            PUSH(method->call.roles, NEW(Role, "out", PASS_BUFFER, &value_bytes, .local = NULL));
            method->uncallable = NULL;
            method->nature = NATURE_BATCHES;
            method->group = group;
        }
    }
}
