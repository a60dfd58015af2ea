/* The declarations of a unit: an index of those at file scope, and their members on demand. */
#include "scan/clang.h"

#include "support/words.h"

static bool kind_of(CXCursor cursor, DeclarationKind *kind) {
    switch (clang_getCursorKind(cursor)) {
    case CXCursor_FunctionDecl: *kind = DECLARATION_FUNCTION; return true;
    case CXCursor_VarDecl: *kind = DECLARATION_VARIABLE; return true;
    case CXCursor_TypedefDecl: *kind = DECLARATION_TYPEDEF; return true;
    case CXCursor_StructDecl: *kind = DECLARATION_STRUCT; return true;
    case CXCursor_UnionDecl: *kind = DECLARATION_UNION; return true;
    case CXCursor_EnumDecl: *kind = DECLARATION_ENUM; return true;
    case CXCursor_FieldDecl: *kind = DECLARATION_FIELD; return true;
    case CXCursor_EnumConstantDecl: *kind = DECLARATION_ENUMERATOR; return true;
    case CXCursor_MacroDefinition: *kind = DECLARATION_MACRO; return true;
    default: return false;
    }
}

static bool has_tag(DeclarationKind kind) {
    return kind == DECLARATION_STRUCT || kind == DECLARATION_UNION || kind == DECLARATION_ENUM;
}

/* Since version 16, libclang lends an unnamed struct its typedef's name, or a description. */
static const char *tag_of(CXCursor cursor) {
    const char *spelling = scan_string(clang_getTypeSpelling(clang_getCursorType(cursor)));
    const char *space = strchr(spelling, ' ');
    return space && !strchr(spelling, '(') ? space + 1 : "";
}

static Declaration *declare(Unit *unit, CXCursor cursor, DeclarationKind kind, Declaration *parent) {
    Scanned *made = NEW(Scanned, .unit = unit, .cursor = cursor);
    const char *name = has_tag(kind) ? tag_of(cursor) : scan_string(clang_getCursorSpelling(cursor));
    if (kind == DECLARATION_FIELD && strchr(name, '(')) name = "";
    made->declaration =
        (Declaration){kind, name, scan_location(unit, clang_getCursorLocation(cursor)), parent};
    return &made->declaration;
}

static guint hash_cursor(gconstpointer cursor) { return clang_hashCursor(*(const CXCursor *)cursor); }

static gboolean equal_cursors(gconstpointer left, gconstpointer right) {
    return clang_equalCursors(*(const CXCursor *)left, *(const CXCursor *)right) != 0;
}

Declaration *scan_type_declaration(Unit *unit, CXCursor cursor) {
    CXCursor definition = clang_getCursorDefinition(cursor);
    cursor = clang_Cursor_isNull(definition) ? clang_getCanonicalCursor(cursor) : definition;
    Declaration *known = g_hash_table_lookup(unit->type_declarations, &cursor);
    DeclarationKind kind = DECLARATION_TYPEDEF;
    if (known || !kind_of(cursor, &kind)) return known;
    known = declare(unit, cursor, kind, NULL);
    g_hash_table_insert(unit->type_declarations, &scanned(known)->cursor, known);
    return known;
}

static void index_name(GHashTable *table, Declaration *declaration) {
    if (*declaration->name && !g_hash_table_contains(table, declaration->name))
        g_hash_table_insert(table, (gpointer)declaration->name, declaration);
}

/* In C, a tag or an enumerator declared inside a struct has file scope. */
static enum CXChildVisitResult visit_file_scope(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Unit *unit = data;
    DeclarationKind kind = DECLARATION_MACRO;
    if (!kind_of(cursor, &kind) || kind == DECLARATION_FIELD) return CXChildVisit_Continue;
    bool defines_tag = has_tag(kind) && clang_isCursorDefinition(cursor);
    Declaration *declaration =
        defines_tag ? scan_type_declaration(unit, cursor) : declare(unit, cursor, kind, NULL);
    PUSH(unit->declarations, declaration);
    index_name(has_tag(kind)               ? unit->tags
               : kind == DECLARATION_MACRO ? unit->macros
                                           : unit->ordinary,
               declaration);
    return defines_tag && kind != DECLARATION_ENUM ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static void free_table(gpointer table) { g_hash_table_destroy(table); }

void scan_declarations(Unit *unit) {
    unit->ordinary = pool_names();
    unit->tags = pool_names();
    unit->macros = pool_names();
    unit->types = pool_addresses();
    unit->type_declarations = g_hash_table_new(hash_cursor, equal_cursors);
    pool_defer(free_table, unit->type_declarations);
    clang_visitChildren(clang_getTranslationUnitCursor(unit->translation), visit_file_scope, unit);
}

Declarations unit_declarations(const Unit *unit) { return unit->declarations; }

static void index_enumerators(Unit *unit) {
    if (unit->enumerators_indexed) return;
    unit->enumerators_indexed = true;
    EACH (declaration, unit->declarations) {
        if (declaration->kind != DECLARATION_ENUM) continue;
        Declarations enumerators = declaration_members(declaration);
        EACH (enumerator, enumerators) index_name(unit->ordinary, enumerator);
    }
}

Declaration *unit_find(Unit *unit, const char *name) {
    Declaration *found = g_hash_table_lookup(unit->ordinary, name);
    if (found) return found;
    index_enumerators(unit);
    return g_hash_table_lookup(unit->ordinary, name);
}

Declaration *unit_find_tag(const Unit *unit, const char *tag) { return g_hash_table_lookup(unit->tags, tag); }

Declaration *unit_find_macro(const Unit *unit, const char *name) {
    return g_hash_table_lookup(unit->macros, name);
}

Names unit_names(Unit *unit, unsigned kinds) {
    Names names = {0};
    EACH (declaration, unit->declarations) {
        if (kinds & 1U << declaration->kind && *declaration->name) PUSH(names, declaration->name);
        if (declaration->kind != DECLARATION_ENUM || !(kinds & 1U << DECLARATION_ENUMERATOR)) continue;
        Declarations enumerators = declaration_members(declaration);
        EACH (enumerator, enumerators) PUSH(names, enumerator->name);
    }
    return names;
}

const CType *declaration_type(Declaration *declaration) {
    Scanned *own = scanned(declaration);
    if (!own->type) own->type = scan_type(own->unit, clang_getCursorType(own->cursor), declaration->at);
    return own->type;
}

static void add_member(Scanned *owner, CXCursor cursor, DeclarationKind kind) {
    if (clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable) return; /* no code may name it */
    PUSH(owner->members, declare(owner->unit, cursor, kind, &owner->declaration));
}

static enum CXVisitorResult visit_field(CXCursor cursor, CXClientData owner) {
    add_member(owner, cursor, DECLARATION_FIELD);
    return CXVisit_Continue;
}

static enum CXChildVisitResult visit_enumerator(CXCursor cursor, CXCursor parent, CXClientData owner) {
    (void)parent;
    if (clang_getCursorKind(cursor) == CXCursor_EnumConstantDecl)
        add_member(owner, cursor, DECLARATION_ENUMERATOR);
    return CXChildVisit_Continue;
}

Declarations declaration_members(Declaration *declaration) {
    if (!has_tag(declaration->kind)) return (Declarations){0};
    Scanned *own = scanned(scan_type_declaration(scanned(declaration)->unit, scanned(declaration)->cursor));
    if (own->members_read) return own->members;
    own->members_read = true;
    /* Unlike a walk over the children, visitFields includes the unnamed field of an anonymous member. */
    if (declaration->kind == DECLARATION_ENUM)
        clang_visitChildren(own->cursor, visit_enumerator, own);
    else
        clang_Type_visitFields(clang_getCursorType(own->cursor), visit_field, own);
    return own->members;
}

static void collect_fields(Declaration *record, Declarations *into) {
    Declarations members = declaration_members(record);
    EACH (member, members) {
        const CType *type = *member->name ? NULL : ctype_resolve(declaration_type(member));
        if (!type)
            PUSH(*into, member);
        else if (type->kind == CTYPE_RECORD)
            collect_fields(type->declaration, into);
    }
}

Declarations declaration_fields(Declaration *record) {
    Declarations fields = {0};
    collect_fields(record, &fields);
    return fields;
}

Declaration *declaration_field(Declaration *record, const char *name) {
    Declarations members = declaration_members(record);
    EACH (member, members) {
        if (same(member->name, name)) return member;
        const CType *type = *member->name ? NULL : ctype_resolve(declaration_type(member));
        Declaration *inner =
            type && type->kind == CTYPE_RECORD ? declaration_field(type->declaration, name) : NULL;
        if (inner) return inner;
    }
    return NULL;
}

const CType *declaration_signature(Declaration *declaration) {
    const CType *type = declaration_type(declaration);
    while (ctype_is(type, CTYPE_ARRAY)) type = ctype_resolve(type)->target;
    return ctype_function(type);
}

typedef LIST(CXCursor) Cursors;

static enum CXChildVisitResult visit_parameter(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (clang_getCursorKind(cursor) == CXCursor_ParmDecl) PUSH(*(Cursors *)data, cursor);
    return CXChildVisit_Continue;
}

/* They are with whichever declarator spelled the parameter list out, perhaps behind typedefs. */
static Cursors parameter_cursors(Declaration *declaration) {
    const CType *type = declaration_type(declaration), *function = declaration_signature(declaration);
    g_assert(function);
    for (; type != function; type = type->target)
        if (type->kind == CTYPE_TYPEDEF && type->declaration) declaration = type->declaration;
    size_t count = function->parameters.count;
    Cursors cursors = {0};
    CXCursor owner = scanned(declaration)->cursor;
    for (int i = 0, listed = clang_Cursor_getNumArguments(owner); i < listed; i++)
        PUSH(cursors, clang_Cursor_getArgument(owner, (unsigned)i));
    if (!cursors.count && count) clang_visitChildren(owner, visit_parameter, &cursors);
    /* The parameters of a returned function pointer come first. */
    return cursors.count > count ? (Cursors){cursors.items + cursors.count - count, count, count} : cursors;
}

Names declaration_parameter_names(Declaration *declaration) {
    Names names = {0};
    EACH (cursor, parameter_cursors(declaration)) PUSH(names, scan_string(clang_getCursorSpelling(cursor)));
    while (names.count < declaration_signature(declaration)->parameters.count) PUSH(names, "");
    return names;
}

Declaration *declaration_parameter(Declaration *declaration, size_t index) {
    Cursors cursors = parameter_cursors(declaration);
    if (index >= cursors.count) return NULL;
    return declare(scanned(declaration)->unit, cursors.items[index], DECLARATION_VARIABLE, declaration);
}

int declaration_bit_width(Declaration *field) { return clang_getFieldDeclBitWidth(scanned(field)->cursor); }

bool declaration_is_external(Declaration *function) {
    CXCursor cursor = scanned(function)->cursor;
    return clang_getCursorLinkage(cursor) == CXLinkage_External && !clang_Cursor_isFunctionInlined(cursor);
}

bool declaration_is_available(Declaration *declaration) {
    return clang_getCursorAvailability(scanned(declaration)->cursor) != CXAvailability_NotAvailable;
}

const char *declaration_kind_name(const Declaration *declaration) {
    static const char *const names[] = {
        [DECLARATION_FUNCTION] = "function", [DECLARATION_VARIABLE] = "variable",
        [DECLARATION_TYPEDEF] = "typedef",   [DECLARATION_STRUCT] = "struct",
        [DECLARATION_UNION] = "union",       [DECLARATION_ENUM] = "enum",
        [DECLARATION_FIELD] = "field",       [DECLARATION_ENUMERATOR] = "enumerator",
        [DECLARATION_MACRO] = "macro",
    };
    return names[declaration->kind];
}
