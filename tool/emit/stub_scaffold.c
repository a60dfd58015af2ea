/* Emits the companion of a stub: a hand-written fake to fill in. It is the user's file, so it has no banner.
 */
#include "emit/stub.h"

static const char *fake_name(const Stub *stub, const StubMethod *method) {
    return stub->table ? pool_format("fake_%s_%s", stub->prefix, method->member)
                       : pool_format("fake_%s", method->member);
}

static void emit_fake_function(Writer *writer, const Stub *stub, const StubMethod *method) {
    emit(writer, "static %s {\n", override_declaration(method, fake_name(stub, method)));
    EACH (parameter, method->parameters)
        if (!parameter->is_extra) emit(writer, "    (void)%s;\n", parameter->name);
    emit(writer, "    tk_fail(test, \"the fake of %s is not written yet\");\n", method->member);
    if (method->result)
        emit(writer, "    static const %s nothing;\n    return nothing.result;\n", method->call_type);
    emit(writer, "}\n\n");
}

const GString *emit_stub_scaffold(const Stubs *stubs, const OutputNames *names) {
    Writer *writer = NEW(Writer, .text = pool_text());
    emit(writer,
         "/* A hand-written fake. Fill in the methods that your tests reach, and delete the others. Its "
         "calls are still\n"
         " * recorded, and faults still come first. */\n#include \"%s\"\n\nstatic tk_test *test;\n\n",
         names->header);
    EACH (stub, stubs->stubs) {
        EACH (method, stub->methods) emit_fake_function(writer, stub, method);
        emit(writer,
             "%s *%s_fake_new(tk_test *t);\n\n%s *%s_fake_new(tk_test *t) {\n    test = t;\n    %s *stub = "
             "%s_stub_new(t, .strict = 1);\n",
             stub->type, stub->prefix, stub->type, stub->prefix, stub->type, stub->prefix);
        EACH (method, stub->methods)
            emit(writer, "    tk_override(stub->%s, %s);\n", method->member, fake_name(stub, method));
        emit(writer, "    return stub;\n}\n");
    }
    return writer->text;
}
