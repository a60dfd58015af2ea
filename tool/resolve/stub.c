/* Decides what each stub stands in for. */
#include "resolve/stub.h"

#include "resolve/steps.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    Header *header;
    GHashTable *redeclarations; /* by function name */
    GHashTable *directives;     /* by declaration */
    GHashTable *symbols, *type_names;
    Stubs result;
} Builder;

static Declaration *canonical(Unit *unit, Declaration *declaration) {
    return declaration->kind == DECLARATION_FUNCTION ? unit_find(unit, declaration->name) : declaration;
}

static void index_header(Builder *builder) {
    Unit *unit = builder->header->unit;
    EACH (declaration, unit_declarations(unit)) {
        if (declaration->kind != DECLARATION_FUNCTION) continue;
        Declarations *all = g_hash_table_lookup(builder->redeclarations, declaration->name);
        if (!all)
            g_hash_table_insert(builder->redeclarations, (gpointer)declaration->name,
                                all = pool_alloc(sizeof *all));
        PUSH(*all, declaration);
    }
    EACH (draft, builder->header->outline.methods) {
        Declaration *key = draft->declaration ? canonical(unit, draft->declaration) : NULL;
        if (key && !g_hash_table_contains(builder->directives, key))
            g_hash_table_insert(builder->directives, key, &draft->directives);
    }
}

static const char *type_name(Builder *builder, const char *name) {
    while (unit_find(builder->header->unit, name) || unit_find_macro(builder->header->unit, name) ||
           !g_hash_table_add(builder->type_names, (gpointer)name))
        name = pool_format("%s_", name);
    return name;
}

static Stub *new_stub(Builder *builder, const char *name) {
    const char *prefix = snake_case(name);
    bool camel = g_ascii_isupper(*name) && is_identifier(name) && !strchr(name, '_');
    Stub *stub = NEW(Stub, .name = name, .prefix = prefix, .unit = builder->header->unit);
    stub->type = type_name(builder, camel ? pool_format("%sStub", name) : pool_format("%s_stub", prefix));
    PUSH(builder->result.stubs, stub);
    return stub;
}

/* Why calls of a plain function cannot be made to reach a stub; NULL if they can. */
static const char *read_linkage(Builder *builder, StubMethod *method, Attributes *attributes) {
    const Declarations *all = g_hash_table_lookup(builder->redeclarations, method->declaration->name);
    bool defined_inline = false, available = true;
    EACH (declaration, *all) {
        declaration_attributes(declaration, attributes);
        available &= declaration_is_available(declaration);
        defined_inline |= !declaration_is_external(declaration);
    }
    method->symbol = attributes->symbol ? attributes->symbol : method->declaration->name;
    if (!declaration_is_external(all->items[0])) return "it is static or inline";
    if (!available) return "it is marked unavailable";
    if (attributes->returns_twice ||
        words_contain("setjmp _setjmp __sigsetjmp vfork getcontext", method->symbol))
        return "it returns twice";
    if (!g_hash_table_add(builder->symbols, (gpointer)method->symbol))
        return pool_format("its symbol '%s' has a stub already", method->symbol);
    if (defined_inline && !stub_libc_has_aliases(method->declaration->name))
        warning_at(method->declaration->at,
                   "'%s' also has an inline definition, and calls that use that will not reach its stub",
                   method->declaration->name);
    return NULL;
}

static void add_method(Builder *builder, Stub *stub, const Layout *layout, StubMember source, bool demanded) {
    Unit *unit = stub->unit;
    Declaration *declaration = source.field;
    const Directives *directives = g_hash_table_lookup(builder->directives, canonical(unit, declaration));
    StubMethod *method = NEW(StubMethod, .declaration = declaration, .name = source.name, .path = source.path,
                             .member = source.name);
    if (directives) method->directives = *directives;
    Attributes attributes = {0};
    if (stub->table) declaration_attributes(declaration, &attributes);
    const char *problem = stub->table ? NULL : read_linkage(builder, method, &attributes);
    method->never_returns = attributes.never_returns;
    method->format = attributes.printf_format;
    if (problem || !stub_read_signature(builder->header, stub, layout, method, &problem)) {
        (demanded ? error_at : warning_at)(declaration->at, "'%s' cannot be replaced: %s", source.path,
                                           problem);
        return;
    }
    method->twin_path =
        method->twin ? pool_format("%s%s", source.owner_path, method->twin->name) : source.path;
    Declaration *macro = unit_find_macro(unit, method->name);
    if ((macro && macro_hides_name(macro)) || (stub->table && words_contain("iface table", method->name)))
        method->member = pool_format("%s_", method->name);
    const char *stem = stub->table ? pool_format("%s_%s", stub->prefix, method->name) : method->name;
    method->call_type = type_name(builder, pool_format("%s_call", stem));
    method->function_type = type_name(builder, pool_format("%s_override", stem));
    if (method->visitor)
        ((Visitor *)method->visitor)->item_type = type_name(builder, pool_format("%s_item", stem));
    PUSH(stub->methods, method);
}

static void add_function(Builder *builder, Stub *stub, const Layout *layout, Declaration *function,
                         bool demanded) {
    add_method(builder, stub, layout, (StubMember){function, function->name, function->name, ""}, demanded);
}

static void finish_stub(Builder *builder, Stub *stub, Location at) {
    if (!stub->methods.count && !error_count())
        error_at(at, "'%s' has no function that a stub could replace", stub->name);
    EACH (method, stub->methods) {
        stub->has_slots |= stub->table && !method->receiver;
        if (!method->twin || stub->table) continue;
        Attributes attributes = {0};
        declaration_attributes(method->twin, &attributes);
        method->twin_symbol = attributes.symbol ? attributes.symbol : method->twin->name;
    }
    for (size_t i = 0; i < stub->methods.count && !stub->table; i++)
        stub_read_libc(stub, stub->methods.items[i], builder->symbols);
    stub_read_directives(builder->header, stub);
    EACH (interface, builder->header->interfaces)
        if (interface->method_by_name) stub_read_model(stub, interface);
}

static Declaration *field_in_path(Declaration *object, const char *path) {
    const char *name = path ? path + strspn(path + strlen("$self"), "->.") + strlen("$self") : "";
    return *name ? declaration_field(object, pool_span(name, identifier_length(name))) : NULL;
}

static const CType *nameable_type(const Interface *interface, Declaration *record) {
    const CType *known[] = {interface->type, interface->layout.self};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        const CType *type = known[i] && ctype_pointee(known[i]) ? ctype_pointee(known[i]) : known[i];
        if (type && ctype_resolve(type)->declaration == record && ctype_is_nameable(type))
            return ctype_unqualified(type);
    }
    return NULL;
}

static void stub_table(Builder *builder, const Interface *interface, Stub *stub) {
    const Layout *layout = &interface->layout;
    Declaration *object = layout->table_path ? record_behind(layout->self) : layout->table;
    stub->link = field_in_path(object, layout->table_path);
    stub->context = field_in_path(object, layout->context);
    stub->object = nameable_type(interface, object);
    if (!stub->object) stub->object = declaration_type(object);
    const CType *linked = stub->link ? declaration_type(stub->link) : stub->object;
    stub->table = ctype_unqualified(ctype_pointee(linked) ? ctype_pointee(linked) : linked);
    if (!ctype_is_nameable(stub->object) || !ctype_is_nameable(stub->table)) {
        error_at(interface->at, "the struct of '%s' has no name; give it a tag or a typedef",
                 interface->name);
        return;
    }
    EACH (member, stub_members(stub, layout->table)) add_method(builder, stub, layout, member, false);
}

static bool belongs_to_family(const Builder *builder, const Interface *interface, Declaration *function) {
    Declaration *core = type_core(interface->layout.self);
    bool local =
        function->at.file == interface->at.file || function->at.file == unit_header(builder->header->unit);
    return core && local && !is_sidecar(interface->at.file) &&
           function_mentions(ctype_function(declaration_type(function)), core);
}

static void note_callee(GHashTable *callees, const Call *call, const Declaration *declaration) {
    if (declaration) g_hash_table_add(callees, (gpointer)declaration->name);
    if (call->template && call->template->callee.name)
        g_hash_table_add(callees, (gpointer)call->template->callee.name);
}

static void stub_family(Builder *builder, const Interface *interface, Stub *stub) {
    GHashTable *callees = pool_names();
    EACH (method, interface->methods) note_callee(callees, &method->call, method->declaration);
    EACH (subject, interface->subjects) note_callee(callees, &subject->call, NULL);
    EACH (function, unit_declarations(stub->unit))
        if (function->kind == DECLARATION_FUNCTION && canonical(stub->unit, function) == function &&
            (g_hash_table_contains(callees, function->name) ||
             belongs_to_family(builder, interface, function)))
            add_function(builder, stub, &interface->layout, function, false);
}

static bool any_function_takes(Unit *unit, const Declaration *record) {
    EACH (function, unit_declarations(unit))
        if (function->kind == DECLARATION_FUNCTION && function->at.file == record->at.file &&
            function_mentions(ctype_function(declaration_type(function)), record))
            return true;
    return false;
}

static void stub_interface(Builder *builder, Interface *interface, const char *label) {
    Stub *stub = new_stub(builder, label ? label : interface->name);
    Declaration *record = record_behind(interface->layout.self);
    /* A struct that is mostly data is still a table, if no function is there to make it a handle. */
    if (!interface->layout.table && record && !interface->method_drafts.count &&
        !any_function_takes(stub->unit, record) && stub_record_has_members(record)) {
        interface->layout.table = record; /* also if all of its function pointers are nested */
        layout_adopt_table(&interface->layout, record);
    }
    (interface->layout.table ? stub_table : stub_family)(builder, interface, stub);
    finish_stub(builder, stub, interface->at);
}

static const char *header_stem(const Header *header) {
    const char *name = source_name(unit_header(header->unit));
    return pool_span(name, strcspn(name, "."));
}

/* As math.h does, a header may leave all of its declarations to another. */
static void report_no_functions(Unit *unit) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const Declaration *example = NULL;
    size_t most = 0;
    EACH (function, unit_declarations(unit)) {
        if (function->kind != DECLARATION_FUNCTION || !function->at.file || *function->name == '_') continue;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, function->at.file)) + 1;
        g_hash_table_insert(counts, function->at.file, GSIZE_TO_POINTER(count));
        if (count > most && (!example || example->at.file != function->at.file)) example = function;
        most = MAX(most, count);
    }
    error_at(
        NOWHERE,
        "%s declares no function itself; name a struct of function pointers, or the functions to replace",
        unit_header(unit)->path);
    if (example)
        note_at(example->at, "it includes %s, which declares %zu, such as '%s'", example->at.file->path, most,
                example->name);
}

static void stub_functions(Builder *builder, Declarations named, const char *label) {
    const SourceFile *file = unit_header(builder->header->unit);
    Stub *stub = new_stub(builder, label         ? label
                                   : named.count ? named.items[0]->name
                                                 : header_stem(builder->header));
    GHashTable *seen = pool_names();
    EACH (function, named.count ? named : unit_declarations(stub->unit))
        if (function->kind == DECLARATION_FUNCTION && (named.count || function->at.file == file) &&
            g_hash_table_add(seen, (gpointer)function->name))
            add_function(builder, stub, NULL, function, named.count > 0);
    if (!named.count && !g_hash_table_size(seen)) report_no_functions(stub->unit);
    finish_stub(builder, stub, NOWHERE);
}

static void describe(Builder *builder, GHashTable *seen, const Value *value) {
    if (!value || !g_hash_table_add(seen, (gpointer)value)) return;
    const CType *type = value->type;
    if ((value->kind == VALUE_STRUCT || value->kind == VALUE_ENUM) && type->name && type->declaration) {
        const char *name = type->kind == CTYPE_TYPEDEF ? type->name : type->declaration->name;
        if (g_hash_table_add(builder->type_names, (gpointer)pool_format("type of %s", name)))
            PUSH(builder->result.described, ((Described){name, value}));
    }
    describe(builder, seen, value->element);
    EACH (field, value->fields) {
        if (unit_find_macro(builder->header->unit, field->name)) PUSH(builder->result.hidden, field->name);
        describe(builder, seen, field->value);
    }
}

static void collect_types(Builder *builder) {
    Unit *unit = builder->header->unit;
    GHashTable *seen = pool_addresses();
    EACH (stub, builder->result.stubs)
        EACH (method, stub->methods) {
            if (unit_find_macro(unit, method->declaration->name))
                PUSH(builder->result.hidden, method->declaration->name);
            if (method->result) describe(builder, seen, method->result->value);
            EACH (parameter, method->recorded) {
                describe(builder, seen, parameter->value);
                describe(builder, seen, parameter->pointee);
            }
        }
    EACH (declaration, unit_declarations(unit)) {
        if (declaration->at.file != unit_header(unit) || declaration->kind < DECLARATION_TYPEDEF ||
            declaration->kind > DECLARATION_ENUM)
            continue;
        const CType *type = declaration_type(declaration);
        if (*declaration->name && ctype_is_complete(type) && declaration_is_available(declaration) &&
            (ctype_is(type, CTYPE_RECORD) || ctype_is(type, CTYPE_ENUM)))
            describe(builder, seen, value_of(builder->header->values, type));
    }
}

/* Directives are checked as for a suite, though a stub needs none. */
static void resolve_described(Header *header) {
    Names names = {0};
    EACH (interface, header->interfaces)
        if (interface->method_drafts.count) PUSH(names, interface->name);
    if (names.count) header_resolve(header, names);
}

Stubs resolve_stubs(Header *header, Names names, const char *label) {
    Builder builder = {.header = header,
                       .redeclarations = pool_names(),
                       .directives = pool_addresses(),
                       .symbols = pool_names(),
                       .type_names = pool_names()};
    if (header->outline.unreliable) return builder.result;
    index_header(&builder);
    resolve_described(header);
    Declarations functions = {0};
    Names types = {0};
    EACH (name, names) {
        Declaration *found = unit_find(header->unit, name);
        if (found && found->kind == DECLARATION_FUNCTION && !header_describes(header, name))
            PUSH(functions, found);
        else
            PUSH(types, name);
    }
    bool takes_functions = functions.count || !names.count;
    if (label && types.count + takes_functions > 1)
        error_at(NOWHERE, "--name names one stub, and there are several");
    if (types.count)
        EACH (interface, header_select(header, types)) stub_interface(&builder, interface, label);
    if (takes_functions) stub_functions(&builder, functions, label);
    collect_types(&builder);
    if (!error_count()) stub_find_clashes(header->unit, &builder.result);
    return builder.result;
}
