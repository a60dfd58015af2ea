/* Derives a method's shape from its signature and its roles. */
#include "resolve/steps.h"

#include "support/words.h"

/* A const table of operations says nothing of the state behind its context field. */
static bool has_state_elsewhere(const Layout *layout) {
    if (!layout->table || layout->table != record_behind(layout->self)) return false;
    EACH (field, declaration_fields(layout->table)) {
        const CType *type = declaration_type(field), *pointee = ctype_pointee(type);
        if (pointee && ctype_is(pointee, CTYPE_VOID) && !ctype_is_const(pointee)) return true;
    }
    return false;
}

bool has_const_receiver(const Interface *interface, const Method *method) {
    Declaration *declaration = method->call.callee ? method->call.callee : method->declaration;
    if (!declaration) return false;
    EACH (parameter, ctype_function(declaration_type(declaration))->parameters)
        if (receiver_expression(&interface->layout, parameter))
            return ctype_pointee(parameter) && ctype_is_const(ctype_pointee(parameter)) &&
                   !has_state_elsewhere(&interface->layout);
    return false;
}

bool method_has_shape(const Method *method, const char *shapes) {
    return method->shape_confirmed && words_contain(shapes, method->shape);
}

typedef struct {
    size_t inputs, outputs; /* an output that is the result is not counted */
    bool gives_result, const_receiver;
    ResultKind result;
} Signature;

/* `ferror` and `last_error_code` are; `interrupts` and `error_count` are not. */
static bool is_named_for_error(const Method *method) {
    Names endings =
        words_split("err error errno errnum errcode err_code error_code error_state error_status");
    EACH (ending, endings)
        if (g_str_has_suffix(snake_case(method->name), ending)) return true;
    return false;
}

static const char *shape_without_inputs(const Method *method, Signature signature) {
    if (signature.outputs) return signature.outputs > 1 ? "MultiAggregator" : "Aggregator";
    if (signature.result == RESULT_VOID) return "VoidLifecycle";
    if (method_is(method, "count space size") ||
        (signature.gives_result && signature.result == RESULT_INTEGER))
        return "Aggregator";
    if (signature.gives_result) return "Pure";
    if (signature.result == RESULT_BOOL) return method_is(method, "clear free") ? "Lifecycle" : "Predicate";
    const CType *type = method->call.result_type;
    bool is_status = !type || ctype_is(type, CTYPE_ENUM) ||
                     (signature.result == RESULT_INTEGER && ctype_alike(type, ctype_builtin("int")));
    if (is_status && !signature.const_receiver) return "Lifecycle";
    if (is_status && is_named_for_error(method)) return "PoisonAccessor";
    return signature.result == RESULT_INTEGER ? "Aggregator" : "Pure";
}

static const char *shape_with_inputs(const Method *method, Signature signature) {
    if (method_is(method, "del") || method_directive(method, DIRECTIVE_DELETER)) return "Deleter";
    if (method_is(method, "put add")) return signature.inputs > 1 ? "CompositeWriter" : "Writer";
    if (signature.outputs > 1) return signature.result == RESULT_BOOL ? "Lookup" : "MultiReader";
    if (signature.outputs) return signature.result == RESULT_BOOL ? "ReaderWithBool" : "Reader";
    if (signature.result == RESULT_POINTER) return "PointerReader";
    if (method_is(method, "has") || (signature.const_receiver && signature.result == RESULT_BOOL))
        return "Predicate";
    if (signature.gives_result || signature.const_receiver || signature.result == RESULT_OTHER)
        return "ReaderNoError";
    if (signature.inputs > 1) return signature.inputs > 2 ? "MultiArgWriter" : "CompositeWriter";
    return signature.result == RESULT_VOID && !method_directive(method, DIRECTIVE_NOT_MUTATOR) ? "Mutator"
                                                                                               : "Writer";
}

/* Keys, their number, and room for the values. No template says that, so it is read off the signature. */
bool reads_batches(const Interface *interface, const Method *method) {
    Types rest = plain_parameters(interface, method);
    if (rest.count != 3 || !ctype_is(rest.items[1], CTYPE_INTEGER)) return false;
    const CType *keys = ctype_pointee(rest.items[0]), *values = ctype_pointee(rest.items[2]);
    return keys && values && ctype_is_const(keys) && !ctype_is_const(values) && !ctype_is_byte(keys);
}

void resolve_shape(const Interface *interface, Method *method) {
    const Directive *declared = method_directive(method, DIRECTIVE_SHAPE);
    const Template *template = method->call.template;
    method->shape_confirmed = true;
    if (declared) method->shape = directive_word(declared);
    if (method_directive(method, DIRECTIVE_MUTATOR)) method->shape = "Mutator";
    if (method->shape) return;
    if (!template || method->nature == NATURE_BATCHES) {
        method->shape = reads_batches(interface, method) ? "BatchReader" : NULL;
        method->shape_confirmed = has_const_receiver(interface, method);
        return;
    }
    Signature signature = {.gives_result = template->target && template->target->part != PART_LEN,
                           .const_receiver = has_const_receiver(interface, method),
                           .result = method->call.result};
    EACH (role, method->call.roles) {
        signature.inputs += role->passing == PASS_INPUT && !same(role->name, "ctx");
        signature.outputs += role->passing != PASS_INPUT &&
                             !(signature.gives_result && same(role->name, template->target->role));
    }
    if (template_uses(template, "cb") || method_is(method, "each first next seek"))
        method->shape =
            method->call.callback && method->call.callback->buffer ? "StreamConsumer" : "StreamReader";
    else
        method->shape =
            signature.inputs ? shape_with_inputs(method, signature) : shape_without_inputs(method, signature);
    method->shape_confirmed = (method->verb && !method_is(method, "other")) || signature.const_receiver ||
                              method_directive(method, DIRECTIVE_DELETER) ||
                              method_directive(method, DIRECTIVE_NOT_MUTATOR);
}
