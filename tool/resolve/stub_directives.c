/* What directives add to a stub. */
#include "resolve/stub.h"

#include "support/diagnostic.h"
#include "support/words.h"

static const Declaration *callee_of(const Method *method) {
    return method->call.callee ? method->call.callee : method->declaration;
}

static size_t number_of(const Header *header, const Stub *stub, const char *name) {
    EACH (interface, header->interfaces) {
        const Method *method =
            interface->method_by_name ? g_hash_table_lookup(interface->method_by_name, name) : NULL;
        if (method && callee_of(method) && method_directive(method, DIRECTIVE_NAME))
            name = callee_of(method)->name;
    }
    for (size_t i = 0; i < stub->methods.count; i++)
        if (same(stub->methods.items[i]->name, name)) return i + 1;
    return 0;
}

/* A parameter, or a field of one. */
static const char *partition_path(const StubMethod *method, const Argument *argument) {
    const char *field = argument_role(argument);
    Names names = {0};
    EACH (parameter, method->recorded) {
        if (same(parameter->name, field)) return field;
        PUSH(names, parameter->name);
    }
    EACH (parameter, method->recorded)
        EACH (inner, (parameter->pointee ? parameter->pointee : parameter->value)->fields) {
            if (same(inner->name, field))
                return pool_format("%s%s%s", parameter->name, parameter->pointee ? "->" : ".", field);
            PUSH(names, inner->name);
        }
    error_at(argument->at, "'%s' has no parameter or field '%s'%s", method->declaration->name, field,
             nearest_hint(field, names));
    return NULL;
}

static void require_result(const StubMethod *method, const Directive *directive) {
    if (directive && !method->result)
        error_at(directive->at, "'%s' needs a result, and '%s' has none", directive->spec->name,
                 method->declaration->name);
}

void stub_read_directives(Header *header, Stub *stub) {
    EACH (method, stub->methods) {
        const Directive *order = directives_find(method->directives, DIRECTIVE_ORDER_AFTER);
        const Directive *partition = directives_find(method->directives, DIRECTIVE_PARTITION);
        const Directive *variadic = directives_find(method->directives, DIRECTIVE_VARIADIC);
        if (order) method->after = number_of(header, stub, directive_word(order));
        if (order && !method->after)
            warning_at(order->at, "'%s' is not part of this stub, so the stub cannot check the order",
                       directive_word(order));
        if (partition) method->partition = partition_path(method, partition->arguments.items[0]);
        if (variadic && !method->variadic)
            error_at(variadic->at, "'%s' is not variadic", method->declaration->name);
        require_result(method, directives_find(method->directives, DIRECTIVE_WRAPPED_VIA));
        require_result(method, directive_keyed(order, "else") ? order : NULL);
    }
}
