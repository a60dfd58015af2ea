/* Finds a header's groups of constants, and their members. */
#include "resolve/constants.h"

#include "resolve/steps.h"
#include "support/diagnostic.h"
#include "support/words.h"

/* The enum or struct behind a declaration, or NULL. */
static Declaration *tag_behind(Declaration *declaration) {
    if (!declaration) return NULL;
    if (declaration->kind == DECLARATION_ENUMERATOR) return declaration->parent;
    if (declaration->kind < DECLARATION_TYPEDEF || declaration->kind > DECLARATION_ENUM) return NULL;
    const CType *type = ctype_resolve(declaration_type(declaration));
    return type->kind == CTYPE_ENUM || type->kind == CTYPE_RECORD ? type->declaration : NULL;
}

static Declaration *look_up(Unit *unit, const char *name) {
    Declaration *found = unit_find(unit, name), *tag = unit_find_tag(unit, name);
    if (found && (found->kind == DECLARATION_TYPEDEF || !tag)) return found;
    return tag ? tag : unit_find_macro(unit, name);
}

static Declaration *type_behind(Unit *unit, const char *name) {
    Declaration *found = look_up(unit, name);
    return found && found->kind != DECLARATION_ENUMERATOR ? tag_behind(found) : NULL;
}

static const char *name_of(const Draft *draft, const Directive *declared) {
    const Argument *name = directive_keyed(declared, "name"), *of = directive_keyed(declared, "of"),
                   *macros = directive_keyed(declared, "macros");
    if (name || of) return (name ? name : of)->text;
    if (draft->declaration && draft->declaration->kind != DECLARATION_MACRO) return draft->declaration->name;
    return macros ? macros->text : "";
}

GroupList groups_described(Header *header, DirectiveId generator) {
    GroupList groups = {0};
    EACH (draft, header->outline.constants) {
        const Directive *declared = directives_find(draft->directives, generator);
        bool overlaps = directives_find(draft->directives, DIRECTIVE_SENTINEL_NO_OVERLAP_WITH);
        if (!declared && !(generator == DIRECTIVE_SENTINEL && overlaps)) continue;
        const Argument *of = directive_keyed(declared, "of");
        Declaration *target = of ? look_up(header->unit, of->text) : draft->declaration;
        PUSH(groups, NEW(Group, .generator = generator, .name = name_of(draft, declared),
                         .at = declared ? declared->at : draft->at, .directives = draft->directives,
                         .declared = declared, .target = tag_behind(target)));
    }
    return groups;
}

static bool answers_to(Unit *unit, const Group *group, const char *name) {
    return same(group->name, name) || (group->target && group->target == type_behind(unit, name));
}

static Group *find_described(Header *header, DirectiveId generator, const char *name) {
    Group *found = NULL;
    EACH (group, groups_described(header, generator)) {
        if (!answers_to(header->unit, group, name)) continue;
        if (!found || same(group->name, name)) found = group;
    }
    return found;
}

static void report_wrong_kind(Unit *unit, DirectiveId generator, const char *name, Location at, Names known) {
    const char *needs = generator == DIRECTIVE_ENUM
                            ? "'enum' needs an enum"
                            : "'sentinel' needs an enum, or a 'sentinel' directive on an error struct or "
                              "with macros=PREFIX for #defines";
    Declaration *found = look_up(unit, name), *tag = tag_behind(found);
    if (!found) {
        EACH (type, unit_names(unit, 1U << DECLARATION_TYPEDEF | 1U << DECLARATION_ENUM)) PUSH(known, type);
        error_at(at, "%s declares no '%s'%s; %s", unit_header(unit)->path, name, slip_hint(name, known),
                 needs);
    } else if (found->kind == DECLARATION_TYPEDEF) {
        error_at(at.file ? at : found->at, "'%s' is a typedef of %s%s, but %s", name, tag ? "a " : "",
                 tag ? declaration_kind_name(tag) : ctype_spelling(ctype_resolve(declaration_type(found))),
                 needs);
    } else {
        error_at(at.file ? at : found->at, "'%s' is %s %s, but %s", name,
                 found->kind == DECLARATION_ENUMERATOR ? "an" : "a", declaration_kind_name(found), needs);
    }
}

/* Where a macro stands in `macros`, or `macros.count` after saying that it does not. */
static size_t place_in(Declarations macros, const char *name, const Argument *range) {
    Names names = {0};
    EACH (macro, macros) {
        if (same(macro->name, name)) return names.count;
        PUSH(names, macro->name);
    }
    error_at(range->at, "'%s' is not a #define of an integer in this group%s", name, slip_hint(name, names));
    return macros.count;
}

static Declarations macros_of(Unit *unit, const Group *group) {
    const Argument *prefix = group_key(group, "macros"), *range = group_key(group, "range");
    Declarations all = unit_integer_macros(unit, prefix ? prefix->text : ""), own = {0};
    const char *first = NULL, *last = NULL;
    if (range && range_split(range->text, &first, &last)) {
        size_t from = place_in(all, first, range), to = place_in(all, last, range);
        if (from < all.count && to < from) error_at(range->at, "'%s' is defined before '%s'", last, first);
        for (size_t i = from; i <= to && to < all.count; i++) PUSH(own, all.items[i]);
        return own;
    }
    /* An include guard may have a value. */
    Declarations codes = {0};
    EACH (macro, all)
        if (!g_str_has_suffix(macro->name, "_H")) PUSH(codes, macro);
    EACH (macro, codes)
        if (macro->at.file == group->at.file && !is_sidecar(group->at.file)) PUSH(own, macro);
    if (!codes.count && prefix)
        error_at(prefix->at, "no #define of an integer starts with '%s'", prefix->text);
    return own.count ? own : codes;
}

static Declarations enumerators_of(Group *group) {
    Declaration *holder = group->target;
    if (holder && holder->kind == DECLARATION_STRUCT) {
        Declaration *code = error_code_field(group, holder);
        bool is_enum = code && ctype_is(declaration_type(code), CTYPE_ENUM);
        holder = is_enum ? ctype_resolve(declaration_type(code))->declaration : NULL;
    }
    Declarations members = holder ? declaration_members(holder) : (Declarations){0};
    if (holder) group->enumeration = declaration_type(holder);
    if (!holder && group->target)
        error_at(group->at,
                 "the struct '%s' has no code of an enum type; add macros=PREFIX, or put 'sentinel' on the "
                 "enum of its codes",
                 group->name);
    else if (!holder)
        error_at(group->at, "say which #defines are the codes, with 'sentinel macros=PREFIX' or "
                            "'sentinel name=NAME range=FIRST..LAST'");
    else if (!members.count)
        error_at(group->at, "the enum '%s' is declared, but its enumerators are not", group->name);
    return members;
}

void resolve_group_members(Header *header, Group *group) {
    const Argument *of = group_key(group, "of"), *macros = group_key(group, "macros");
    if (!macros) macros = group_key(group, "range");
    DeclarationKind kind = group->target ? group->target->kind : DECLARATION_MACRO;
    if (of && kind != DECLARATION_ENUM &&
        (kind != DECLARATION_STRUCT || group->generator == DIRECTIVE_ENUM)) {
        report_wrong_kind(header->unit, group->generator, of->text, of->at, (Names){0});
    } else if (macros && kind == DECLARATION_ENUM) {
        error_at(macros->key_at, "'%s=' chooses #defines, but this directive describes an enum", macros->key);
    } else {
        EACH (member, macros ? macros_of(header->unit, group) : enumerators_of(group))
            PUSH(group->constants, NEW(Constant, .declaration = member));
    }
}

static void resolve_group(Header *header, Group *group) {
    resolve_group_members(header, group);
    if (!group->constants.count) return;
    if (!*group->name) error_at(group->at, "these constants have no name to go by; add name=NAME");
    resolve_constant_roles(header, group);
    resolve_routines(header, group);
    resolve_neighbours(header, group);
    plan_group_checks(group);
}

static Group *select_group(Header *header, DirectiveId generator, const char *name) {
    Group *group = find_described(header, generator, name);
    if (group) {
        if (!group_key(group, "name")) group->name = name;
        return group;
    }
    Declaration *type = type_behind(header->unit, name);
    if (type && type->kind == DECLARATION_ENUM)
        return NEW(Group, .generator = generator, .name = name, .at = type->at, .target = type);
    Names known = {0};
    EACH (other, groups_described(header, generator)) PUSH(known, other->name);
    report_wrong_kind(header->unit, generator, name, NOWHERE, known);
    return NULL;
}

static GroupList all_described(Header *header, DirectiveId generator) {
    GroupList all = groups_described(header, generator), own = {0};
    EACH (group, all)
        if (group->at.file == unit_header(header->unit)) PUSH(own, group);
    return own.count ? own : all;
}

static void report_twins(Header *header, DirectiveId generator) {
    GroupList all = groups_described(header, generator);
    EACH (group, all)
        for (Group **earlier = all.items; earlier < group_at; earlier++) {
            if (!*group->name || !same((*earlier)->name, group->name)) continue;
            error_at(group->at, "'%s' is described twice; to keep both, give one name=NAME", group->name);
            note_at((*earlier)->at, "the first is here");
        }
}

GroupList groups_resolve(Header *header, DirectiveId generator, Names names) {
    if (header->outline.unreliable) return (GroupList){0};
    report_twins(header, generator);
    GroupList groups = names.count ? (GroupList){0} : all_described(header, generator);
    EACH (name, names) {
        Group *group = select_group(header, generator, name);
        if (!group) continue;
        EACH (earlier, groups)
            if (same(earlier->name, group->name)) error_at(NOWHERE, "'%s' is named twice", name);
        PUSH(groups, group);
    }
    if (!groups.count && !error_count())
        error_at(NOWHERE, "%s has no '%s' directive; add one, or name an enum",
                 unit_header(header->unit)->path, vocabulary[generator].name);
    EACH (group, groups) resolve_group(header, group);
    return groups;
}

static const DirectiveId generators[] = {DIRECTIVE_ENUM, DIRECTIVE_SENTINEL};

GroupList groups_to_explain(Header *header, Names *names) {
    GroupList groups = {0};
    Names rest = {0}, taken = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++) {
        Names own = {0};
        EACH (name, *names) {
            Declaration *type = type_behind(header->unit, name);
            bool is_plain = type && type->kind == DECLARATION_ENUM && generators[i] == DIRECTIVE_ENUM &&
                            !find_described(header, DIRECTIVE_SENTINEL, name);
            if (is_plain || find_described(header, generators[i], name)) PUSH(own, name);
        }
        EACH (name, own) PUSH(taken, name);
        if (names->count ? !own.count : !groups_described(header, generators[i]).count) continue;
        EACH (group, groups_resolve(header, generators[i], own)) PUSH(groups, group);
    }
    EACH (name, *names)
        if (!names_contain(taken, name) || header_describes(header, name)) PUSH(rest, name);
    *names = rest;
    return groups;
}

Claim groups_claim(Header *header, const char *name) {
    const SourceFile *file = unit_header(header->unit);
    for (size_t i = 0; i < G_N_ELEMENTS(generators); i++) {
        const Group *group = find_described(header, generators[i], name);
        if (group && group->at.file == file) return DECLARES_WITH_DIRECTIVES;
    }
    Declaration *type = type_behind(header->unit, name);
    return type && type->kind == DECLARATION_ENUM && type->at.file == file ? DECLARES_TYPE : DECLARES_NOT;
}
