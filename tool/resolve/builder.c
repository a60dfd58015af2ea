/* Finds the structs to build, their members at every depth, and where their defaults come from. */
#include "resolve/builder.h"

#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    Header *header;
    GHashTable *taken;    /* the names of generated functions and types */
    GHashTable *defaults; /* each `default` directive, by its field */
    GHashTable *seen;     /* the values that have been described, and the functions that were warned of */
    Builders result;
} Finder;

static bool is_buildable(Declaration *declaration) {
    const CType *type = declaration_type(declaration);
    return ctype_is(type, CTYPE_RECORD) && ctype_is_complete(type) && declaration_is_available(declaration) &&
           ctype_is_nameable(ctype_unqualified(type));
}

Declaration *builder_subject(Unit *unit, const char *name) {
    Declaration *alias = unit_find(unit, name), *tag = unit_find_tag(unit, name);
    if (alias && alias->kind == DECLARATION_TYPEDEF && is_buildable(alias)) return alias;
    return tag && is_buildable(tag) ? tag : NULL;
}

static const char *what_it_is(Declaration *found) {
    if (found->kind == DECLARATION_MACRO) return "a macro";
    if (!declaration_is_available(found)) return "marked as unavailable";
    const CType *type = declaration_type(found);
    bool is_type = found->kind >= DECLARATION_TYPEDEF && found->kind <= DECLARATION_ENUM;
    if (is_type && ctype_is(type, CTYPE_ENUM)) return "an enum";
    if (is_type && ctype_is(type, CTYPE_RECORD))
        return ctype_is_complete(type) ? "a const struct that has no other name"
                                       : "a struct whose fields this header does not show";
    if (is_type && ctype_pointee(type)) return "a pointer type";
    if (is_type && ctype_is(type, CTYPE_ARRAY)) return "an array type";
    if (is_type) return pool_format("a typedef of '%s'", ctype_spelling(type->target));
    return pool_format("%s %s", found->kind == DECLARATION_ENUMERATOR ? "an" : "a",
                       declaration_kind_name(found));
}

static void report_unbuildable(Unit *unit, const char *name) {
    Declaration *found = unit_find_tag(unit, name);
    if (!found) found = unit_find(unit, name);
    if (!found) found = unit_find_macro(unit, name);
    unsigned kinds = 1U << DECLARATION_TYPEDEF | 1U << DECLARATION_STRUCT | 1U << DECLARATION_UNION;
    if (found)
        error_at(found->at, "'%s' is %s; a builder needs a struct or a union with its fields", name,
                 what_it_is(found));
    else
        error_at(NOWHERE, "%s declares no '%s'; a builder needs the typedef name or the tag of a struct%s",
                 source_name(unit_header(unit)), name, slip_hint(name, unit_names(unit, kinds)));
}

static bool read_form(const CType *function, const CType *type, DefaultsFunction *defaults) {
    if (function->parameters.count > 1) return false;
    const CType *given = function->parameters.count ? function->parameters.items[0] : function->target;
    const CType *pointee = ctype_pointee(given);
    defaults->form = function->parameters.count ? DEFAULTS_FILLED_IN
                     : pointee                  ? DEFAULTS_POINTED_TO
                                                : DEFAULTS_RETURNED;
    if (defaults->form == DEFAULTS_FILLED_IN && (!pointee || ctype_is_const(pointee))) return false;
    return ctype_alike(pointee ? pointee : given, type);
}

/* KeyRing may have key_ring_defaults or KeyRing_defaults; pair_t may leave out its _t. */
static DefaultsFunction find_defaults(Finder *finder, const CType *type) {
    Names stems = {0};
    for (const CType *named = type; named && named->declaration; named = named->target) {
        const char *name = named->declaration->name;
        PUSH(stems, snake_case(name));
        PUSH(stems, name);
        if (g_str_has_suffix(name, "_t")) PUSH(stems, pool_span(name, strlen(name) - strlen("_t")));
    }
    EACH (stem, stems) {
        Declaration *function = unit_find(finder->header->unit, pool_format("%s_defaults", stem));
        if (!*stem || !function || function->kind != DECLARATION_FUNCTION) continue;
        DefaultsFunction defaults = {.name = function->name};
        if (read_form(ctype_function(declaration_type(function)), type, &defaults)) return defaults;
        if (g_hash_table_add(finder->seen, function))
            warning_at(function->at,
                       "'%s' gives the builder no defaults: it must be 'T f(void)', 'const T *f(void)' or "
                       "'void f(T *)', where T is '%s'",
                       function->name, ctype_spelling(type));
    }
    return (DefaultsFunction){0};
}

/* Padding and spare room, whose names differ from one libc to the next. */
static bool is_reserved(Unit *unit, const Declaration *field) {
    return g_str_has_prefix(field->name, "__") && stub_is_system_file(unit, field->at.file);
}

typedef struct {
    const Value *value;
    const char *path;
    bool in_union, takes_defaults;
} Owner;

static BuilderMember *add_member(Finder *finder, StructBuilder *builder, Owner owner,
                                 Declaration *declaration, const ValueField *field) {
    const char *name = declaration->name;
    BuilderMember *member = NEW(
        BuilderMember, .index = builder->members.count,
        .path = owner.path ? pool_format("%s.%s", owner.path, name) : name, .owner_path = owner.path,
        .owner = owner.value, .field = field, .list = builder_list(builder, field),
        .in_union = owner.in_union || (field && field->overlaps),
        .default_value = owner.takes_defaults ? g_hash_table_lookup(finder->defaults, declaration) : NULL);
    PUSH(builder->members, member);
    return member;
}

static void tie_lengths(const StructBuilder *builder, size_t first, const char *owner_path) {
    for (size_t i = first; i < builder->members.count; i++) {
        const BuilderMember *sized = builder->members.items[i];
        if (sized->owner_path != owner_path || !sized->list || !sized->list->length ||
            sized->list->storage == STORED_INLINE || sized->in_union)
            continue;
        for (size_t j = first; j < builder->members.count; j++) {
            BuilderMember *length = builder->members.items[j];
            if (length->owner_path == owner_path && length->field == sized->list->length)
                length->sizes = sized->list;
        }
    }
}

static void add_members(Finder *finder, StructBuilder *builder, Owner owner) {
    const BuilderList *flexible = owner.path ? NULL : builder_list(builder, NULL);
    size_t first = builder->members.count;
    EACH (declaration, declaration_fields(ctype_resolve(owner.value->type)->declaration)) {
        const ValueField *field = value_field(owner.value, declaration->name);
        if (builder->members.count > MAX_BUILDER_MEMBERS) return;
        if (flexible && same(flexible->name, declaration->name)) {
            add_member(finder, builder, owner, declaration, NULL);
        } else if (field && ctype_resolve(field->value->type)->size != 0 &&
                   !ctype_is_va_list(field->value->type) && !is_reserved(finder->header->unit, declaration)) {
            BuilderMember *member = add_member(finder, builder, owner, declaration, field);
            if (field->value->kind != VALUE_STRUCT) continue;
            /* Nothing says which member of a union is the one to have its type's defaults. */
            bool is_open = owner.takes_defaults && !member->default_value && !field->overlaps;
            if (is_open) member->defaults = find_defaults(finder, field->value->type);
            if (!field->value->hooks)
                add_members(
                    finder, builder,
                    (Owner){field->value, member->path, member->in_union, is_open && !member->defaults.name});
        }
    }
    tie_lengths(builder, first, owner.path);
}

static void describe(Finder *finder, const Value *value) {
    if (!value || !g_hash_table_add(finder->seen, (gpointer)value)) return;
    Stubs *shared = &finder->result.shared;
    const CType *type = value->type;
    if ((value->kind == VALUE_STRUCT || value->kind == VALUE_ENUM) && type->name && type->declaration) {
        const char *name = type->kind == CTYPE_TYPEDEF ? type->name : type->declaration->name;
        if (g_hash_table_add(finder->taken, (gpointer)pool_format("type of %s", name)))
            PUSH(shared->described, ((Described){name, value}));
    }
    describe(finder, value->element);
    EACH (field, value->fields) {
        if (unit_find_macro(finder->header->unit, field->name) && !names_contain(shared->hidden, field->name))
            PUSH(shared->hidden, field->name);
        describe(finder, field->value);
    }
}

static void name_functions(Finder *finder, StructBuilder *builder) {
    Unit *unit = finder->header->unit;
    const char *name = builder->name, *prefix = builder->prefix;
    bool camel = g_ascii_isupper(*name) && !strchr(name, '_');
    builder->type = builder_free_name(
        unit, finder->taken, camel ? pool_format("%sBuilder", name) : pool_format("%s_builder", prefix));
    const struct {
        const char **name, *word;
    } functions[] = {{&builder->make, "new"},
                     {&builder->from, "from"},
                     {&builder->clone, "clone"},
                     {&builder->mutate, "mutate"},
                     {&builder->build, "build"}};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        *functions[i].name =
            builder_free_name(unit, finder->taken, pool_format("%s_builder_%s", prefix, functions[i].word));
    const BuilderList *flexible = builder_list(builder, NULL);
    if (flexible && !flexible->length && !ctype_is_char(flexible->element->type)) builder->from = NULL;
}

static void add_builder(Finder *finder, Declaration *subject) {
    Header *header = finder->header;
    StructBuilder *builder =
        NEW(StructBuilder, .name = subject->name, .prefix = snake_case(subject->name), .at = subject->at,
            .value = value_of(header->values, declaration_type(subject)));
    EACH (other, finder->result.builders) {
        if (!same(other->prefix, builder->prefix)) continue;
        error_at(subject->at, "the builders of '%s' and '%s' would both be called %s_builder", other->name,
                 builder->name, builder->prefix);
        return;
    }
    if (error_count()) return;
    builder->defaults = find_defaults(finder, declaration_type(subject));
    builder_find_lists(header->values, builder);
    add_members(finder, builder, (Owner){builder->value, .takes_defaults = !builder->defaults.name});
    if (builder->members.count > MAX_BUILDER_MEMBERS) {
        error_at(subject->at, "'%s' has more members, nested ones included, than the limit of %d",
                 builder->name, MAX_BUILDER_MEMBERS);
        return;
    }
    name_functions(finder, builder);
    builder_add_setters(header->unit, finder->taken, builder);
    describe(finder, builder->value);
    EACH (list, builder->lists) describe(finder, list->element);
    PUSH(finder->result.builders, builder);
}

/* Each by its first typedef name, or else by its tag. */
static Declarations own_structs(Unit *unit) {
    Declarations found = {0};
    GHashTable *seen = pool_addresses();
    for (int pass = 0; pass < 2; pass++)
        EACH (declaration, unit_declarations(unit)) {
            bool is_tag = declaration->kind == DECLARATION_STRUCT || declaration->kind == DECLARATION_UNION;
            if ((pass ? is_tag : declaration->kind == DECLARATION_TYPEDEF) && *declaration->name &&
                declaration->at.file == unit_header(unit) && is_buildable(declaration) &&
                g_hash_table_add(seen, ctype_resolve(declaration_type(declaration))->declaration))
                PUSH(found, declaration);
        }
    if (!found.count)
        error_at(NOWHERE, "%s itself defines no struct; name the one that needs a builder",
                 source_name(unit_header(unit)));
    return found;
}

Builders resolve_builders(Header *header, Names names) {
    Finder finder = {header, pool_names(), pool_addresses(), pool_addresses(), {.unit = header->unit}};
    EACH (draft, header->outline.others) {
        const Directive *value = directives_find(draft->directives, DIRECTIVE_DEFAULT);
        if (value) g_hash_table_insert(finder.defaults, draft->declaration, (gpointer)value);
    }
    Declarations subjects = names.count ? (Declarations){0} : own_structs(header->unit);
    EACH (name, names) {
        Declaration *subject = builder_subject(header->unit, name);
        if (subject)
            PUSH(subjects, subject);
        else
            report_unbuildable(header->unit, name);
    }
    EACH (subject, subjects) add_builder(&finder, subject);
    stub_find_clashes(header->unit, &finder.result.shared);
    return finder.result;
}
