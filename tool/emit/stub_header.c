/* Emits the header of a stub: the types that make Testkit's macros typed, and its constructor. */
#include "emit/stub.h"

#include "support/words.h"

static void emit_members(Writer *writer, StubParameters members) {
    EACH (member, members) emit(writer, "    %s;\n", ctype_declare(member->type, member->name));
}

static void emit_method_types(Writer *writer, const StubMethod *method) {
    emit(writer, "typedef %s;\ntypedef struct {\n    tk_call_info tk;\n",
         override_declaration(method, method->function_type));
    if (method->format) emit(writer, "    const char *formatted;\n");
    emit_members(writer, method->recorded);
    if (method->result) emit(writer, "    %s;\n", ctype_declare(method->result->type, "result"));
    emit(writer, "} %s;\n", method->call_type);
    if (method->visitor) {
        emit(writer, "typedef struct {\n");
        emit_members(writer, method->visitor->items);
        emit(writer, "} %s;\n", method->visitor->item_type);
    }
    emit(writer, "\n");
}

/* -EAGAIN becomes EAGAIN, and -1 minus_1. */
static const char *error_name(const char *expression) {
    const char *name = expression + strspn(expression, "(- ");
    const char *word = pool_take(
        g_strcanon(g_strndup(name, strcspn(name, ")")), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    return g_ascii_isdigit(*word) && strchr(expression, '-') ? pool_format("minus_%s", word) : word;
}

static void emit_helpers(Writer *writer, const Stub *stub, const StubMethod *method) {
    if (!method->result || !method->directives.count) return;
    const char *member = method->member,
               *stem = stub->table ? pool_format("%s_%s", stub->prefix, member) : member;
    EACH (directive, method->directives) {
        for (size_t i = 0; directive->id == DIRECTIVE_ERRORS && i < directive->arguments.count; i++) {
            const char *error = directive->arguments.items[i]->text,
                       *name = pool_format("%s_fault_%s", stem, error_name(error));
            if (g_hash_table_add(writer->identifiers, (gpointer)name))
                emit(writer, "#define %s(...) TK_FAULT_OF(%s, (%s), #__VA_ARGS__, __VA_ARGS__, )\n", name,
                     member, error);
        }
        if (directive->id == DIRECTIVE_RETRY_SUCCEEDS_ON_ATTEMPT)
            emit(writer,
                 "#define %s_fault_until_retried(...) TK_RETRY_OF(%s, %s, #__VA_ARGS__, __VA_ARGS__, )\n",
                 stem, member, directive_word(directive));
    }
    if (!method->partition) return;
    emit(writer, "#define %s_fault_in(...) TK_PARTITION_OF(%s, tk_arg, %s, #__VA_ARGS__, __VA_ARGS__, )\n",
         stem, member, method->partition);
    emit(writer,
         "#define %s_fault_outside(...) TK_PARTITION_OF(%s, tk_arg_not, %s, #__VA_ARGS__, __VA_ARGS__, )\n",
         stem, member, method->partition);
}

static void emit_options(Writer *writer, const Stub *stub) {
    emit(writer, "struct %s_stub_options {\n    TK_STUB_OPTIONS;\n    %s;\n    struct {\n", stub->prefix,
         stub->table
             ? ctype_declare(ctype_pointer_to(ctype_qualified(stub->object, QUALIFIER_CONST)), "delegate")
             : "const void *tk_no_delegate");
    EACH (method, stub->methods) {
        const Value *result = method->result ? method->result->value : NULL;
        bool is_scalar = result && result->kind != VALUE_STRUCT && result->kind != VALUE_OPAQUE;
        /* So that the runtime sees a value that does not fit. */
        bool widens = is_scalar && result->kind == VALUE_INTEGER &&
                      ctype_resolve(result->type)->size < (long long)sizeof(int);
        emit(writer, "        TK_METHOD_OPTIONS(%s, %s) %s;\n", method->function_type,
             widens      ? "long long"
             : is_scalar ? result->spelling
                         : "tk_no_result",
             method->member);
    }
    emit(writer, "    } on;\n};\n\n");
}

static void emit_stub(Writer *writer, const Stub *stub) {
    EACH (method, stub->methods) emit_method_types(writer, method);
    emit(writer, "typedef struct {\n");
    if (stub->table)
        emit(writer, "    %s; /* for the code under test */\n", ctype_declare(stub->object, "iface"));
    if (stub->link && ctype_pointee(declaration_type(stub->link)))
        emit(writer, "    %s;\n", ctype_declare(stub->table, "table"));
    EACH (method, stub->methods) {
        if (method->visitor)
            emit(writer, "    TK_VISITING_METHOD(%s, %s, %s) %s;\n", method->call_type, method->function_type,
                 method->visitor->item_type, method->member);
        else
            emit(writer, "    TK_METHOD(%s, %s) %s;\n", method->call_type, method->function_type,
                 method->member);
    }
    emit(writer, "} %s;\n\n", stub->type);
    emit_options(writer, stub);
    const char *class_name = stub_class_name(stub), *prefix = stub->prefix;
    emit(writer, "extern const struct tk_stub_class %s;\n\n", class_name);
    emit(writer, "static __inline__ %s *tk_new_%s(tk_test *t, const struct %s_stub_options *tk_options) {\n",
         stub->type, prefix, prefix);
    emit(writer, "    return tk_stub_new(t, &%s, tk_options);\n}\n\n", class_name);
    emit(writer, "/* %s *%s_stub_new(tk_test *t, options...). It ends with the test. */\n", stub->type,
         prefix);
    emit(writer, "#define %s_stub_new(...) TK_STUB_NEW(tk_new_%s, struct %s_stub_options, __VA_ARGS__, )\n",
         prefix, prefix, prefix);
    EACH (method, stub->methods) emit_helpers(writer, stub, method);
    emit(writer, "\n");
}

/* The user's header may leave packing on, have macros named like ordinary words, or its own uint32_t. */
static void emit_shield(Writer *writer, const Stubs *stubs) {
    emit(writer, "#pragma pack(push)\n#pragma pack()\n");
    EACH (name, stubs->shielded) emit(writer, "#pragma push_macro(%q)\n#undef %s\n", name, name);
    if (!stubs->own_integers.count) return;
    EACH (name, stubs->own_integers) emit(writer, "#define %s tk_system_%s\n", name, name);
    emit(writer, "#include <stdint.h>\n");
    EACH (name, stubs->own_integers) emit(writer, "#undef %s\n", name);
}

void emit_header_start(Writer *writer, const Stubs *stubs, const OutputNames *names, const char *runtime) {
    const char *guard = constant_name(names->header);
    emit(writer, "#ifndef TK_%s\n#define TK_%s\n\n#include \"%s\"\n\n", guard, guard, names->include);
    emit_shield(writer, stubs);
    emit(writer, "#include <testkit/%s>\n\nTK_GENERATED_BEGIN\n\n", runtime);
}

void emit_header_end(Writer *writer, const Stubs *stubs) {
    EACH (described, stubs->described)
        emit(writer, "#ifndef TK_DESCRIBES_%s\n#define TK_DESCRIBES_%s\nTK_DECLARE_TYPE(%s, %s);\n#endif\n",
             described.name, described.name, described.name, described.value->spelling);
    emit(writer, "\nTK_GENERATED_END\n\n");
    EACH (name, stubs->shielded) emit(writer, "#pragma pop_macro(%q)\n", name);
    emit(writer, "#pragma pack(pop)\n\n#endif\n");
}

const GString *emit_stub_header(const Stubs *stubs, const OutputNames *names) {
    Writer *writer = writer_new(names->header, "stub", names->include);
    emit_header_start(writer, stubs, names, "stub.h");
    EACH (stub, stubs->stubs) emit_stub(writer, stub);
    emit_header_end(writer, stubs);
    return writer->text;
}
