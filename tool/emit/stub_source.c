/* Emits a stub's functions and tables.
 *
 * A plain function has a name of its own, and takes the real one's symbol by an asm label. So no macro,
 * attribute or inline definition in the user's header applies to it, and --wrap changes only the label. */
#include "emit/stub.h"

#include "emit/descriptors.h"
#include "support/words.h"

enum { SLOTS = 8 }; /* the runtime's TK_STUB_SLOTS */

typedef struct {
    Writer *writer;
    const Stub *stub;
    const char *class_name, *shortcuts;
    bool wrap;
    GHashTable *parameter_tables; /* by their text: methods of one signature share one */
    GHashTable *symbols;          /* that this file defines */
} Emitter;

typedef struct {
    const char *parameters, *rules, *real, *visit;
    Names functions;
} MethodNames;

static void emit_forwarding(Writer *writer, const StubMethod *method) {
    emit(writer, "        ");
    emit_assignment_start(writer, method, "tk_call.result");
    emit(writer, "((%s *)tk_state.function)(", method->function_type);
    EACH (parameter, method->parameters) {
        bool receives = method->receiver && parameter == method->recorded.items[method->receiver - 1];
        if (parameter_at != method->parameters.items) emit(writer, ", ");
        /* From the struct, so that no register has to outlive tk_stub_enter. */
        emit(writer,
             receives           ? "tk_state.receiver"
             : parameter->value ? "tk_call.%s"
                                : "%s",
             parameter->name);
    }
    emit(writer, ")");
    emit_assignment_end(writer, method, "tk_call.result");
    emit(writer, "        tk_stub_leave(&tk_state);\n    }\n");
}

static void emit_body(const Emitter *emitter, const StubMethod *method, size_t index, size_t slot) {
    Writer *writer = emitter->writer;
    const StubParameter *last =
        method->parameters.count ? method->parameters.items[method->parameters.count - 1] : NULL;
    const char *list = last && !last->value ? last->name : NULL;
    emit(writer, " {\n");
    if (method->result && !method->never_returns && (method->receiver || !emitter->stub->table))
        emit(writer, "    TK_SHORTCUT(%s[%z], %s, %s);\n", emitter->shortcuts, index, method->call_type,
             method->receiver ? method->recorded.items[method->receiver - 1]->name : "0");
    if (list && method->variadic)
        emit(writer, "    va_list %s;\n    va_start(%s, %s);\n", list, list,
             method->parameters.items[method->declared_count - 1]->name);
    emit_call_struct(writer, method);
    emit(writer, "    tk_stub_frame tk_state;\n");
    if (method->format)
        emit(writer, "    va_list tk_list;\n    va_copy(tk_list, %s);\n    tk_state.arguments = &tk_list;\n",
             list);
    emit(writer, "    if (tk_stub_enter%s(&tk_state, &%s, %z, &tk_call, ",
         !emitter->stub->table ? ""
         : method->receiver    ? "_object"
                               : "_slot",
         emitter->class_name, index);
    if (emitter->stub->table && !method->receiver)
        emit(writer, "%z)) {\n", slot);
    else
        emit(writer, "%s)) {\n",
             method->receiver ? method->recorded.items[method->receiver - 1]->name : "TK_CALLER");
    emit_forwarding(writer, method);
    if (method->format) emit(writer, "    va_end(tk_list);\n");
    if (list && method->variadic) emit(writer, "    va_end(%s);\n", list);
    if (method->never_returns)
        emit(writer, "    tk_stub_escape(&%s, %z);\n", emitter->class_name, index);
    else if (method->result)
        emit(writer, "    return tk_call.result;\n");
    emit(writer, "}\n");
}

static void emit_plain_function(const Emitter *emitter, const StubMethod *method, size_t index,
                                const Alias *alias) {
    Writer *writer = emitter->writer;
    const char *symbol = alias ? alias->symbol : method->symbol;
    const char *name = writer_identifier(writer, "stubbed", symbol, NULL),
               *declaration = entry_declaration(method, alias, name),
               *label = emitter->wrap ? pool_format("__wrap_%s", symbol) : symbol;
    bool is_shared = method->is_namesake && !alias;
    if (is_shared)
        emit(writer, "static %s", declaration);
    else
        emit(writer, "TK_REPLACES%s %s __asm__(%q);\n%s", method->is_of_loader ? "_LOADER" : "", declaration,
             label, declaration);
    emit_body(emitter, method, index, 0);
    if (is_shared)
        emit(writer, "TK_NAMESAKE(%s, %q, &%s, %q, (tk_function)%s)\n",
             writer_identifier(writer, "entry", symbol, NULL), label, emitter->class_name, symbol, name);
}

/* Without a receiver, only its own address can tell a function which instance was called. */
static Names emit_member_functions(const Emitter *emitter, const StubMethod *method, size_t index) {
    Names functions = {0};
    for (size_t slot = 0; slot < (method->receiver ? 1 : SLOTS); slot++) {
        const char *name =
            writer_identifier(emitter->writer, "stubbed", emitter->stub->prefix, method->member);
        emit(emitter->writer, "static %s", entry_declaration(method, NULL, name));
        emit_body(emitter, method, index, slot);
        PUSH(functions, name);
    }
    return functions;
}

static const char *descriptor_of(Writer *writer, const Value *value) {
    if (value->kind == VALUE_POINTER && !value->hooks) return "tk_type_address";
    return emit_type(writer, value);
}

static const char *emit_parameters(const Emitter *emitter, const StubMethod *method) {
    Writer *writer = emitter->writer;
    StubParameters members = {0};
    EACH (parameter, method->recorded) PUSH(members, parameter);
    if (method->result) PUSH(members, method->result);
    if (!members.count) return NULL;
    /* '@' stands for the call's struct, whose layout follows from the rest. */
    Writer *rows = NEW(Writer, .text = pool_text());
    EACH (member, members) {
        emit(rows, "    {%q, &%s, offsetof(@, %s)", member->name, descriptor_of(writer, member->value),
             member->name);
        if (member->pointee) emit(rows, ", .pointee = &%s", descriptor_of(writer, member->pointee));
        if (member->length) emit(rows, ", .length = %u", member->length);
        if (member->second_length) emit(rows, ", .second_length = %u", member->second_length);
        if (member->ends_with_null) emit(rows, ", .ends_with_null = 1");
        if (member->count) emit(rows, ", .count = %u", member->count);
        emit(rows, member->writable && member != method->result ? ", .writable = 1},\n" : "},\n");
    }
    const char *name =
        method->format ? NULL : g_hash_table_lookup(emitter->parameter_tables, rows->text->str);
    if (name) return name;
    name = writer_identifier(writer, "parameters", method->call_type, NULL);
    if (!method->format)
        g_hash_table_insert(emitter->parameter_tables, (gpointer)pool_string(rows->text->str),
                            (gpointer)name);
    g_string_replace(rows->text, "@", method->call_type, 0);
    emit(writer, "static const tk_parameter %s[] = {\n%s};\n", name, rows->text->str);
    return name;
}

static const char *emit_visit(Writer *writer, const StubMethod *method) {
    const Visitor *visitor = method->visitor;
    const char *name = writer_identifier(writer, "visit", method->call_type, NULL);
    Names arguments = {0};
    for (size_t i = 0; i <= visitor->items.count; i++) {
        if (visitor->cookie && i == visitor->cookie_position)
            PUSH(arguments, pool_format("tk_call->%s", method->recorded.items[visitor->cookie - 1]->name));
        if (i < visitor->items.count)
            PUSH(arguments, pool_format("tk_item->%s", visitor->items.items[i]->name));
    }
    bool is_void = ctype_is(visitor->result, CTYPE_VOID);
    emit(writer,
         "static int %s(void *tk_any_call, const void *tk_any_item) {\n    %s *tk_call = tk_any_call;\n",
         name, method->call_type);
    emit(writer, "    const %s *tk_item = tk_any_item;\n    return tk_call->%s(%s)%s;\n}\n",
         visitor->item_type, method->recorded.items[visitor->callback - 1]->name, names_join(arguments, ", "),
         is_void                                 ? ", 0"
         : ctype_is(visitor->result, CTYPE_BOOL) ? " == 0"
                                                 : " != 0");
    return name;
}

static const char *real_symbol(const StubMethod *method) {
    return method->twin ? method->twin_symbol : method->symbol;
}

static MethodNames emit_method(const Emitter *emitter, const StubMethod *method, size_t index) {
    Writer *writer = emitter->writer;
    MethodNames names = {.parameters = emit_parameters(emitter, method),
                         .rules = emit_stub_rules(writer, method)};
    if (method->visitor) names.visit = emit_visit(writer, method);
    if (emitter->stub->table) {
        names.functions = emit_member_functions(emitter, method, index);
    } else {
        emit_plain_function(emitter, method, index, NULL);
        EACH (alias, method->aliases) emit_plain_function(emitter, method, index, &alias);
    }
    if (emitter->wrap && !emitter->stub->table && !method->cannot_delegate) {
        const char *symbol = real_symbol(method);
        names.real = writer_identifier(writer, "real", method->symbol, NULL);
        emit(writer, "__attribute__((__weak__)) void %s(void) __asm__(%q);\n", names.real,
             g_hash_table_contains(emitter->symbols, symbol) ? pool_format("__real_%s", symbol) : symbol);
    }
    emit(writer, "\n");
    return names;
}

static void emit_row(const Emitter *emitter, const StubMethod *method, MethodNames names) {
    Writer *writer = emitter->writer;
    const Stub *stub = emitter->stub;
    const char *name = method->name;
    emit(writer, "    {%q, %s, sizeof(%s), %z, %u", name, names.parameters ? names.parameters : "0",
         method->call_type, method->recorded.count, method->result != NULL);
    if (method->format) emit(writer, ", .format = %u", method->format);
    if (method->never_returns) emit(writer, ", .never_returns = 1");
    if (method->cannot_delegate || (!stub->table && !same(real_symbol(method), name)))
        emit(writer, ", .real_name = %q", method->cannot_delegate ? "" : real_symbol(method));
    if (names.real) emit(writer, ", .real = %s", names.real);
    if (stub->table)
        emit(writer, ", .offset = offsetof(%s, %s), .real_offset = offsetof(%s, %s)",
             ctype_spelling(stub->table), method->path, ctype_spelling(stub->table), method->twin_path);
    if (names.visit) emit(writer, ", .visitor = %u, .visit = %s", method->visitor->callback, names.visit);
    if (names.rules) emit(writer, ", .rules = &%s", names.rules);
    emit(writer, "},\n");
}

static void emit_object_fields(Writer *writer, const Stub *stub, const MethodNames *names) {
    const char *object = ctype_spelling(stub->object);
    emit(writer, "    .functions = (const tk_function[]){\n");
    for (size_t i = 0; i < stub->methods.count; i++) {
        emit(writer, "       ");
        for (size_t slot = 0; slot < (stub->has_slots ? SLOTS : 1); slot++)
            emit(writer, " (tk_function)%s,", names[i].functions.items[slot % names[i].functions.count]);
        emit(writer, "\n");
    }
    emit(writer, "    },\n    .has_slots = %u, .object_size = sizeof(%s), .table_size = sizeof(%s),\n",
         stub->has_slots, object, ctype_spelling(stub->table));
    emit(writer, "    .receiver = TK_RECEIVER_%s,", stub->context ? "CONTEXT" : "OBJECT");
    if (stub->context) emit(writer, " .context_offset = offsetof(%s, %s),", object, stub->context->name);
    if (stub->link && ctype_pointee(declaration_type(stub->link)))
        emit(writer,
             " .table_is_apart = 1, .table_offset = offsetof(%s, table), .link_offset = offsetof(%s, %s),",
             stub->type, object, stub->link->name);
    else if (stub->link)
        emit(writer, " .table_offset = offsetof(%s, %s),", object, stub->link->name);
    emit(writer, "\n");
}

static void emit_stub(Emitter *emitter, const Stub *stub, const OutputNames *output) {
    Writer *writer = emitter->writer;
    size_t count = stub->methods.count;
    emitter->stub = stub;
    emitter->class_name = stub_class_name(stub);
    emitter->shortcuts = writer_identifier(writer, "shortcuts", stub->prefix, NULL);
    emit(writer, "static const tk_shortcut *%s[%z];\n\n", emitter->shortcuts, count);
    MethodNames *names = pool_alloc(count * sizeof *names);
    for (size_t i = 0; i < count; i++) names[i] = emit_method(emitter, stub->methods.items[i], i);
    const char *methods = writer_identifier(writer, "methods", stub->prefix, NULL),
               *registry = writer_identifier(writer, "registry", stub->prefix, NULL);
    emit(writer, "static const tk_stub_method %s[] = {\n", methods);
    for (size_t i = 0; i < count; i++) emit_row(emitter, stub->methods.items[i], names[i]);
    emit(writer, "};\n\nstatic tk_stub_registry %s;\n\nconst tk_stub_class %s = {\n", registry,
         emitter->class_name);
    emit(writer, "    .name = %q, .constructor = \"%s_stub_new\", .header = %q,\n", stub->name, stub->prefix,
         output->include);
    emit(writer, "    .registry = &%s, .methods = %s, .method_count = %z,%s\n", registry, methods, count,
         stub->is_stack ? " .is_stack = 1," : "");
    emit(writer, "    .size = sizeof(%s), .handles_offset = offsetof(%s, %s),\n", stub->type, stub->type,
         stub->methods.items[0]->member);
    emit(writer, "    .shortcuts = %s,\n", emitter->shortcuts);
    if (stub->table)
        emit_object_fields(writer, stub, names);
    else
        emit(writer, emitter->wrap ? "    .wrapped = 1,\n" : "    .reals = (tk_function[%z]){0},\n", count);
    emit(writer, "};\n\n");
}

static Names symbols_of(const Stubs *stubs) {
    Names symbols = {0};
    EACH (stub, stubs->stubs)
        EACH (method, stub->methods) {
            if (method->symbol) PUSH(symbols, method->symbol);
            EACH (alias, method->aliases) PUSH(symbols, alias.symbol);
        }
    return symbols;
}

const GString *emit_stub_source(const Stubs *stubs, const OutputNames *names, bool wrap) {
    Writer *writer = writer_new(names->source, "stub", names->include);
    Emitter emitter = {writer, .wrap = wrap, .parameter_tables = pool_names(), .symbols = pool_names()};
    EACH (symbol, symbols_of(stubs)) g_hash_table_add(emitter.symbols, (gpointer)symbol);
    emit_source_start(writer, stubs, names);
    emit_described(writer, stubs);
    EACH (stub, stubs->stubs) emit_stub(&emitter, stub, names);
    emit(writer, "TK_GENERATED_END\n");
    return writer->text;
}

/* A weak __real_f alone would not pull f's member out of an archive. */
const GString *emit_wrap_options(const Stubs *stubs) {
    GString *text = pool_text();
    EACH (symbol, symbols_of(stubs))
        g_string_append_printf(text, "--wrap=%s --undefined=%s\n", symbol, symbol);
    return text;
}
