/* Emits the function that a thunk passes for $cb. It only tells the runtime what it was called with. */
#include "emit/callbacks.h"

#include "emit/descriptors.h"
#include "support/words.h"

static const char *address_of(Delivery delivery) {
    size_t number = delivery.parameter + 1;
    const char *dot = delivery.by_pointer ? "->" : ".";
    if (!delivery.value) return "0";
    if (delivery.value != &value_bytes)
        return pool_format("%stk_%zu", delivery.by_pointer ? "" : "&", number);
    if (!delivery.carrier) return pool_format("&(tk_bytes){(void *)tk_%zu, tk_%zu}", number, number + 1);
    return pool_format("&(tk_bytes){(void *)tk_%zu%s%s, tk_%zu%s%s}", number, dot,
                       delivery.carrier->pointer->name, number, dot, delivery.carrier->length->name);
}

void emit_callback(Writer *writer, const char *thunk, const Callback *callback) {
    const CType *function = callback->type, *result = function->target;
    const char *key = callback->key.value ? emit_type(writer, callback->key.value) : NULL;
    const char *value = callback->value.value ? emit_type(writer, callback->value.value) : NULL;
    bool has_result = !ctype_is(result, CTYPE_VOID);
    emit(writer, "static const tk_callback %s_callback = {.has_cookie = %u,", thunk, callback->cookie > 0);
    if (has_result)
        emit(writer, " .has_result = 1, .result_is_signed = TK_IS_SIGNED(%s),", ctype_spelling(result));
    if (key) emit(writer, " .key = &%s,", key);
    if (value) emit(writer, " .value = &%s,", value);
    Names parameters = {0};
    EACH (parameter, function->parameters)
        PUSH(parameters,
             ctype_declare(ctype_decayed(parameter), pool_format("tk_%zu", parameters.count + 1)));
    emit(writer, "};\n\nstatic %s %s_function(%s) {\n    %s", ctype_spelling(result), thunk,
         parameters.count ? names_join(parameters, ", ") : "void", has_result ? "return " : "");
    const char *cookie = callback->cookie ? pool_format("tk_%zu", callback->cookie) : "0";
    if (callback->buffer)
        emit(writer, "tk_callback_read(&%s_callback, %s, tk_%z, tk_%z);\n}\n\n", thunk, cookie,
             callback->buffer, callback->buffer + 1);
    else
        emit(writer, "tk_callback_visit(&%s_callback, %s, %s, %s);\n}\n\n", thunk, cookie,
             address_of(callback->key), address_of(callback->value));
}
