/* Emits a stub's self-test: for each method, a way to call it and an override. The runtime does the rest. */
#include "emit/stub.h"

#include "support/words.h"

static const char *emit_echo(Writer *writer, const StubMethod *method) {
    const char *name = writer_identifier(writer, "echo", method->call_type, NULL);
    emit(writer, "static %s {\n", override_declaration(method, name));
    emit_call_struct(writer, method);
    emit(writer, "    tk_selftest_echo(&tk_call);\n%s}\n",
         method->result ? "    return tk_call.result;\n" : "");
    return name;
}

static const char *emit_invoker(Writer *writer, const StubMethod *method, const Alias *alias) {
    const char *name = writer_identifier(writer, "invoke", method->call_type, NULL);
    bool needs_list =
        method->recorded.count + method->variadic - method_has_extras(method) < method->parameters.count;
    emit(writer,
         "static void %s(tk_function tk_callee, void *tk_any_call, ...) {\n    %s *tk_call = tk_any_call;\n",
         name, method->call_type);
    if (needs_list) emit(writer, "    va_list tk_list;\n    va_start(tk_list, tk_any_call);\n");
    bool own_type = alias || (method->variadic && !method_has_extras(method));
    if (own_type) emit(writer, "    typedef %s;\n", entry_declaration(method, alias, "tk_entry"));
    Names arguments = {0};
    for (size_t i = 0; i <= method->parameters.count; i++) {
        for (size_t added = 0; alias && i == alias->position && added < alias->added; added++)
            PUSH(arguments, "0");
        const StubParameter *parameter = i < method->parameters.count ? method->parameters.items[i] : NULL;
        if (parameter && (parameter->value || i < method->declared_count))
            PUSH(arguments, parameter->value ? pool_format("tk_call->%s", parameter->name) : "tk_list");
    }
    emit(writer, "    ");
    emit_assignment_start(writer, method, "tk_call->result");
    emit(writer, "((%s *)tk_callee)(%s)", own_type ? "tk_entry" : method->function_type,
         names_join(arguments, ", "));
    emit_assignment_end(writer, method, "tk_call->result");
    emit(writer, needs_list ? "    va_end(tk_list);\n}\n" : "}\n");
    return name;
}

static const char *emit_alias_probes(Writer *writer, const StubMethod *method) {
    const char *next = NULL;
    EACH (alias, method->aliases) {
        const char *function = writer_identifier(writer, "alias", alias.symbol, NULL),
                   *invoker = emit_invoker(writer, method, &alias);
        const char *probe = writer_identifier(writer, "probe", alias.symbol, NULL);
        emit(writer, "%s __asm__(%q);\n", entry_declaration(method, &alias, function), alias.symbol);
        emit(writer, "static const tk_stub_probe %s = {(tk_function)%s, %s%s%s};\n", probe, function, invoker,
             next ? ", .twin = &" : "", next ? next : "");
        next = probe;
    }
    return next;
}

static void emit_selftest(Writer *writer, const Stub *stub) {
    Writer *rows = NEW(Writer, .text = pool_text());
    EACH (method, stub->methods) {
        const char *echo = emit_echo(writer, method), *invoker = emit_invoker(writer, method, NULL),
                   *twin = emit_alias_probes(writer, method);
        emit(writer, "\n");
        emit(rows, "    {%s%s, %s, (tk_function)%s, %u, %u%s%s},\n", stub->table ? "0" : "(tk_function)&",
             stub->table ? "" : method->declaration->name, invoker, echo, method->receiver,
             location_line(method->declaration->at), twin ? ", &" : "", twin ? twin : "");
    }
    const char *probes = writer_identifier(writer, "probes", stub->prefix, NULL);
    emit(writer, "static const tk_stub_probe %s[] = {\n%s};\n\n", probes, rows->text->str);
    emit(writer, "__attribute__((__constructor__)) static void %s(void) {\n",
         writer_identifier(writer, "register", stub->prefix, NULL));
    emit(writer,
         "    static const tk_selftest tk_generated = {&%s, %q, %s};\n    "
         "tk_selftest_register(&tk_generated);\n}\n\n",
         stub_class_name(stub), stub->name, probes);
}

const GString *emit_stub_selftest(const Stubs *stubs, const OutputNames *names) {
    Writer *writer = writer_new(names->source, "stub", names->include);
    emit_source_start(writer, stubs, names);
    EACH (stub, stubs->stubs) emit_selftest(writer, stub);
    emit(writer, "TK_GENERATED_END\n");
    return writer->text;
}
