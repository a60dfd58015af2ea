/* Finds a header's interfaces, and gives each its methods' and subjects' directives. */
#include "resolve/steps.h"

#include "resolve/codec.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    Header *header;
    GHashTable *by_core, *by_draft;
} Sorter;

Declaration *type_core(const CType *type) {
    Declaration *typedef_name = NULL;
    for (; type; type = type->target) {
        if (type->kind == CTYPE_RECORD) return type->declaration;
        if (type->kind == CTYPE_FUNCTION) return NULL;
        if (type->kind == CTYPE_TYPEDEF && !typedef_name) typedef_name = type->declaration;
    }
    return typedef_name;
}

Declaration *record_behind(const CType *type) {
    Declaration *core = type_core(type);
    return core && core->kind != DECLARATION_TYPEDEF ? core : NULL;
}

bool function_mentions(const CType *function, const Declaration *core) {
    EACH (parameter, function->parameters)
        if (type_core(parameter) == core) return true;
    return type_core(function->target) == core;
}

CoreUses *core_uses(const Header *header, const Declaration *core) {
    CoreUses *uses = g_hash_table_lookup(header->uses_by_core, core);
    if (!uses) g_hash_table_insert(header->uses_by_core, (gpointer)core, uses = pool_alloc(sizeof *uses));
    return uses;
}

static void note_described(const Header *header, const Draft *method) {
    Declaration *declaration = method->declaration;
    if (!declaration) return;
    if (declaration->parent) core_uses(header, declaration->parent)->member_described = true;
    const Directive *op = directives_find(method->directives, DIRECTIVE_OP);
    if (declaration->kind != DECLARATION_FUNCTION || (op && same(directive_word(op), "free"))) return;
    const CType *function = ctype_function(declaration_type(declaration));
    const Declaration *encoded = op ? codec_encoded_record(declaration, op) : NULL;
    if (encoded) core_uses(header, encoded)->is_encoded = true;
    EACH (parameter, function->parameters) core_uses(header, type_core(parameter))->function_described = true;
    core_uses(header, type_core(function->target))->function_described = true;
}

static Declaration *type_by_name(Unit *unit, const char *name) {
    Declaration *found = unit_find(unit, name);
    return found && found->kind == DECLARATION_TYPEDEF ? found : unit_find_tag(unit, name);
}

Interface *interface_for_type(Header *header, const char *name, const CType *type, Location at) {
    Interface *interface = NEW(Interface, .name = name, .type = type, .at = at);
    resolve_layout(header, interface);
    return interface;
}

static void enlist(Sorter *sorter, Interface *interface) {
    PUSH(sorter->header->interfaces, interface);
    Declaration *cores[] = {type_core(interface->type), type_core(interface->layout.self),
                            interface->layout.table};
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++)
        if (cores[i] && !g_hash_table_contains(sorter->by_core, cores[i]))
            g_hash_table_insert(sorter->by_core, cores[i], interface);
}

static void find_aliases(const Header *header, SourceFile *file) {
    if (!g_hash_table_add(header->files_with_known_aliases, file)) return;
    EACH (alias, unit_declarations(header->unit)) {
        if (alias->kind != DECLARATION_TYPEDEF || alias->at.file != file) continue;
        const Declaration *core = type_core(declaration_type(alias));
        CoreUses *uses = core && core->at.file == file ? core_uses(header, core) : NULL;
        if (uses && !uses->alias) uses->alias = alias;
    }
}

/* The name that the user knows a struct by. */
static const char *name_of(const Header *header, const Declaration *record) {
    Declaration *twin = unit_find(header->unit, record->name);
    if (twin && twin->kind == DECLARATION_TYPEDEF) return record->name;
    find_aliases(header, record->at.file);
    const Declaration *alias = core_uses(header, record)->alias;
    return alias ? alias->name : record->name;
}

static void add_declared(Sorter *sorter, const Draft *draft, GHashTable *names) {
    Unit *unit = sorter->header->unit;
    const Directive *declared = directives_find(draft->directives, DIRECTIVE_INTERFACE);
    const char *name = declared ? directive_word(declared)
                       : draft->declaration->kind == DECLARATION_TYPEDEF
                           ? draft->declaration->name
                           : name_of(sorter->header, draft->declaration);
    if (!g_hash_table_add(names, (gpointer)name))
        error_at(draft->at, "the interface '%s' is declared twice", name);
    Declaration *type = draft->declaration ? draft->declaration : type_by_name(unit, name);
    const Argument *model = directive_keyed(declared, "model");
    Interface *interface =
        NEW(Interface, .name = name, .at = draft->at, .directives = draft->directives, .declared = declared,
            .type = type ? declaration_type(type) : NULL, .model = model ? model_find(model->text) : NULL);
    resolve_layout(sorter->header, interface);
    g_hash_table_insert(sorter->by_draft, (gpointer)draft, interface);
    enlist(sorter, interface);
}

static Interface *add_implied(Sorter *sorter, Declaration *record, Location at) {
    const char *name = name_of(sorter->header, record);
    Declaration *type = type_by_name(sorter->header->unit, name);
    if (!type) return NULL;
    Interface *interface = interface_for_type(sorter->header, name, declaration_type(type), at);
    enlist(sorter, interface);
    return interface;
}

typedef LIST(Declaration *) Cores;

/* The named types in a declaration; for a constructor, its result first. */
static Cores cores_of(const Draft *draft) {
    Cores cores = {0};
    if (!draft->declaration) return cores;
    if (draft->declaration->kind == DECLARATION_FIELD) {
        PUSH(cores, draft->declaration->parent);
        return cores;
    }
    const CType *type = declaration_type(draft->declaration), *function = ctype_function(type);
    Declaration *result = type_core(function ? function->target : type);
    if (result && draft->place == PLACE_SUBJECT) PUSH(cores, result);
    for (size_t i = 0; function && i < function->parameters.count; i++) {
        Declaration *core = type_core(function->parameters.items[i]);
        if (core) PUSH(cores, core);
    }
    return cores;
}

static Interface *owner_of(Sorter *sorter, const Draft *draft) {
    Interface *preceding = g_hash_table_lookup(sorter->by_draft, draft->interface), *mentioned = NULL;
    Declaration *record = NULL;
    Cores cores = cores_of(draft);
    EACH (core, cores) {
        if (preceding && (core == type_core(preceding->layout.self) || core == preceding->layout.table))
            return preceding;
        if (!mentioned) mentioned = g_hash_table_lookup(sorter->by_core, core);
        if (!record && core->kind != DECLARATION_TYPEDEF) record = core;
    }
    if (mentioned) return mentioned;
    const Directive *opener =
        directives_find(draft->directives, draft->place == PLACE_SUBJECT ? DIRECTIVE_SUBJECT : DIRECTIVE_OP);
    bool is_member = draft->declaration && draft->declaration->kind == DECLARATION_FIELD;
    bool has_template = opener && opener->rest;
    bool is_next_codec = preceding && preceding->type && !preceding->layout.self && record &&
                         core_uses(sorter->header, record)->is_encoded &&
                         core_uses(sorter->header, type_core(preceding->type))->is_encoded;
    if (preceding && !is_member && !is_next_codec &&
        (!record || has_template || !preceding->layout.self || draft->place == PLACE_SUBJECT))
        return preceding;
    return record ? add_implied(sorter, record, draft->at) : NULL;
}

/* Functions that have directives and no handle make an interface with their header's name. */
static Interface *loose_functions(Sorter *sorter, const Draft *draft) {
    Interface *interface = g_hash_table_lookup(sorter->by_draft, draft->at.file);
    if (interface) return interface;
    const char *file = source_name(draft->at.file);
    interface =
        interface_for_type(sorter->header, snake_case(pool_span(file, strcspn(file, "."))), NULL, draft->at);
    g_hash_table_insert(sorter->by_draft, draft->at.file, interface);
    PUSH(sorter->header->interfaces, interface);
    return interface;
}

static void assign(Sorter *sorter, Draft *draft) {
    Interface *owner = owner_of(sorter, draft);
    Interfaces all = sorter->header->interfaces;
    if (!owner && all.count == 1 && (all.items[0]->declared || !draft->declaration)) owner = all.items[0];
    if (!owner && draft->declaration) owner = loose_functions(sorter, draft);
    if (!owner && !draft->broken)
        error_at(draft->at,
                 "this directive belongs to no interface; put '//testkit:interface NAME' before it");
    if (owner) PUSH(*(draft->place == PLACE_SUBJECT ? &owner->subject_drafts : &owner->method_drafts), draft);
}

Header *header_read(Unit *unit) {
    Header *header =
        NEW(Header, .unit = unit, .outline = outline_read(unit), .uses_by_core = pool_addresses(),
            .files_with_known_aliases = pool_addresses(), .files_with_known_functions = pool_addresses());
    const Outline *outline = &header->outline;
    header->values = values_new(unit, outline->types);
    if (outline->unreliable) return header;
    Sorter sorter = {header, pool_addresses(), pool_addresses()};
    GHashTable *names = pool_names();
    EACH (draft, outline->methods) note_described(header, draft);
    EACH (draft, outline->subjects) {
        Cores cores = cores_of(draft);
        if (cores.count) core_uses(header, cores.items[0])->is_encoded = false;
    }
    EACH (draft, outline->interfaces) add_declared(&sorter, draft, names);
    EACH (draft, outline->methods) assign(&sorter, draft);
    EACH (draft, outline->subjects) assign(&sorter, draft);
    return header;
}

static Interface *find_described(Header *header, const char *name) {
    EACH (interface, header->interfaces)
        if (same(interface->name, name)) return interface;
    Declaration *type = type_by_name(header->unit, name),
                *core = type ? type_core(declaration_type(type)) : NULL;
    EACH (interface, header->interfaces)
        if (core && (core == type_core(interface->type) || core == type_core(interface->layout.self))) {
            if (!interface->declared) interface->name = name;
            return interface;
        }
    return NULL;
}

bool header_describes(Header *header, const char *name) { return find_described(header, name); }

Claim header_claim(Header *header, const char *name) {
    const SourceFile *file = unit_header(header->unit);
    const Interface *described = find_described(header, name);
    if (described && described->at.file == file) return DECLARES_WITH_DIRECTIVES;
    EACH (function, unit_declarations(header->unit))
        if (function->kind == DECLARATION_FUNCTION && function->at.file == file && same(function->name, name))
            return DECLARES_TYPE;
    Declaration *type = type_by_name(header->unit, name),
                *core = type ? type_core(declaration_type(type)) : NULL;
    if (described || !core || (type->at.file != file && core->at.file != file)) return DECLARES_NOT;
    return DECLARES_TYPE;
}

static void report_missing(Header *header, const char *name) {
    const SourceFile *file = unit_header(header->unit);
    Declaration *other = unit_find(header->unit, name);
    Names known = {0};
    EACH (interface, header->interfaces) PUSH(known, interface->name);
    const char *hint =
        known.count
            ? nearest_hint(name, known)
            : slip_hint(name, unit_names(header->unit, 1U << DECLARATION_TYPEDEF | 1U << DECLARATION_STRUCT));
    if (other)
        error_at(other->at, "'%s' is a %s; name the type that the interface is built around", name,
                 declaration_kind_name(other));
    else
        error_at(NOWHERE, "%s declares no interface or type '%s'%s", file->path, name, hint);
}

Interfaces header_select(Header *header, Names names) {
    Interfaces selected = {0};
    EACH (name, names) {
        Interface *interface = find_described(header, name);
        Declaration *type = interface ? NULL : type_by_name(header->unit, name);
        if (type) {
            interface = interface_for_type(header, name, declaration_type(type), type->at);
            PUSH(header->interfaces, interface);
        }
        EACH (earlier, selected)
            if (earlier == interface) error_at(NOWHERE, "the interface '%s' is named twice", earlier->name);
        if (interface)
            PUSH(selected, interface);
        else
            report_missing(header, name);
    }
    if (names.count) return selected;
    EACH (interface, header->interfaces)
        if (interface->at.file == unit_header(header->unit)) PUSH(selected, interface);
    if (!header->interfaces.count && !error_count())
        error_at(NOWHERE, "%s has no directives that describe an interface; name its type",
                 unit_header(header->unit)->path);
    return selected.count ? selected : header->interfaces;
}

static void resolve_interface(Header *header, Interface *interface) {
    interface->values = header->values;
    resolve_subjects(header, interface);
    resolve_methods(header, interface);
    resolve_roles(header, interface);
    resolve_walks(header, interface);
    resolve_batches(interface);
    resolve_domains(interface);
    resolve_inputs(header, interface);
    EACH (method, interface->methods)
        if (method->call.template)
            resolve_statuses(header, interface, method, method->directives, &method->call);
    resolve_ownership(header, interface);
    EACH (method, interface->methods) resolve_shape(interface, method);
    resolve_model_methods(interface);
    resolve_conduct(header, interface);
    plan_checks(header, interface);
}

Interfaces header_resolve(Header *header, Names names) {
    if (header->outline.unreliable) return (Interfaces){0};
    Interfaces selected = header_select(header, names);
    EACH (interface, selected)
        if (!interface->method_by_name) resolve_interface(header, interface);
    return selected;
}
