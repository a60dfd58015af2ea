/* What the files of a stub have in common: signatures, and the struct of a call. */
#include "emit/stub.h"

#include "emit/descriptors.h"
#include "support/words.h"

const char *stub_class_name(const Stub *stub) {
    return pool_format("tk_%s_of_%s", stub->table ? "members" : "functions", stub->prefix);
}

bool method_has_extras(const StubMethod *method) {
    return method->variadic && method->parameters.items[method->declared_count]->is_extra;
}

static const char *declaration(const StubMethod *method, const Alias *alias, const char *name, size_t count,
                               bool variadic) {
    GString *text = g_string_append_c(g_string_append(pool_text(), name), '(');
    size_t empty = text->len;
    for (size_t i = 0; i <= count; i++) {
        for (size_t added = 0; alias && i == alias->position && added < alias->added; added++)
            g_string_append_printf(text, "%ssize_t tk_ignored%zu", text->len > empty ? ", " : "", added);
        if (i == count) break;
        if (text->len > empty) g_string_append(text, ", ");
        g_string_append(text,
                        ctype_declare(method->parameters.items[i]->type, method->parameters.items[i]->name));
    }
    g_string_append(text, variadic ? ", ...)" : text->len > empty ? ")" : "void)");
    return ctype_declare(method->result ? method->result->type : ctype_builtin("void"), text->str);
}

const char *override_declaration(const StubMethod *method, const char *name) {
    bool extras = method_has_extras(method);
    return declaration(method, NULL, name, extras ? method->declared_count : method->parameters.count,
                       extras);
}

const char *entry_declaration(const StubMethod *method, const Alias *alias, const char *name) {
    return declaration(method, alias, name, method->declared_count, method->variadic);
}

void emit_call_struct(Writer *writer, const StubMethod *method) {
    if (method_has_extras(method)) {
        emit(writer, "    va_list tk_extras;\n    va_start(tk_extras, %s);\n",
             method->parameters.items[method->declared_count - 1]->name);
        EACH (extra, method->parameters)
            if (extra->is_extra)
                emit(writer, "    %s = va_arg(tk_extras, __typeof__(%s));\n",
                     ctype_declare(extra->type, extra->name), extra->name);
        emit(writer, "    va_end(tk_extras);\n");
    }
    emit(writer, "    %s tk_call = {", method->call_type);
    EACH (parameter, method->recorded)
        emit(writer, parameter_at == method->recorded.items ? ".%s = %s" : ", .%s = %s", parameter->name,
             parameter->name);
    emit(writer, method->recorded.count ? "};\n" : ".tk.order = 0};\n");
}

static bool may_be_const(const StubMethod *method) {
    return ctype_is(method->result->type, CTYPE_RECORD) || ctype_is_const(method->result->type);
}

void emit_assignment_start(Writer *writer, const StubMethod *method, const char *target) {
    if (method->result) emit(writer, "%s = ", may_be_const(method) ? "__auto_type tk_result" : target);
}

void emit_assignment_end(Writer *writer, const StubMethod *method, const char *target) {
    emit(writer, ";");
    if (method->result && may_be_const(method))
        emit(writer, " __builtin_memcpy((void *)&%s, &tk_result, sizeof tk_result);", target);
    emit(writer, "\n");
}

void emit_source_start(Writer *writer, const Stubs *stubs, const OutputNames *names) {
    emit(writer, "#include \"%s\"\n\n#pragma pack()\n", names->header);
    EACH (name, stubs->shielded) emit(writer, "#undef %s\n", name);
    emit(writer, "#include <testkit/stub_tables.h>\n");
    EACH (name, stubs->hidden)
        if (!names_contain(stubs->shielded, name)) emit(writer, "#undef %s\n", name);
    emit(writer, "\nTK_GENERATED_BEGIN\n\n");
}

void emit_described(Writer *writer, const Stubs *stubs) {
    EACH (described, stubs->described) {
        const char *type = emit_type(writer, described.value);
        emit(writer, "__attribute__((__weak__)) const union tk_described_%s tk_type_of_%s = {&%s};\n\n",
             described.name, described.name, type);
    }
}
