/* Reads the facts in a function's body or a variable's initialiser. */
#include "validate/facts_reader.h"

#include "scan/clang.h"
#include "support/words.h"

#define REGISTRATION_TYPES "criterion_test_extra_data CMUnitTest tk_fixture_entry"

enum { MOST_CONSTANT_HOPS = 8 };

static CXType type_of(CXCursor cursor) { return clang_getCanonicalType(clang_getCursorType(cursor)); }

static enum CXChildVisitResult note_child(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (cursor.kind != CXCursor_TypeRef) PUSH(*(Children *)data, cursor);
    return CXChildVisit_Continue;
}

static Children children_of(CXCursor cursor) {
    Children children = {0};
    clang_visitChildren(cursor, note_child, &children);
    return children;
}

/* Without parentheses and casts. */
static CXCursor bare(CXCursor cursor) {
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
           cursor.kind == CXCursor_CStyleCastExpr) {
        Children children = children_of(cursor);
        if (children.count != 1) break;
        cursor = children.items[0];
    }
    return cursor;
}

/* Its spelling is one literal, with octal escapes, however it was written. */
static const char *string_of(CXCursor literal) {
    const char *quoted = strchr(cursor_name(literal), '"');
    return quoted && quoted[1] ? pool_take(g_strcompress(pool_span(quoted + 1, strlen(quoted) - 2))) : "";
}

static bool is_constant_variable(CXCursor declaration) {
    CXType type = type_of(declaration);
    return declaration.kind == CXCursor_VarDecl &&
           (clang_isConstQualifiedType(type) || clang_isConstQualifiedType(clang_getArrayElementType(type)));
}

/* To read a variable is an implicit conversion. Any other use may change it. */
static enum CXChildVisitResult note_change(CXCursor cursor, CXCursor parent, CXClientData changed) {
    if (parent.kind == CXCursor_TranslationUnit &&
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_DeclRefExpr && parent.kind != CXCursor_UnexposedExpr)
        g_hash_table_add(changed,
                         (gpointer)clang_getCanonicalCursor(clang_getCursorReferenced(cursor)).data[0]);
    return CXChildVisit_Recurse;
}

/* As in `static const char *path = "a";`, where only the letters are declared constant. */
static bool is_settled_string(FactsReader *reader, CXCursor declaration) {
    if (declaration.kind != CXCursor_VarDecl || type_of(declaration).kind != CXType_Pointer ||
        clang_getCursorLinkage(declaration) == CXLinkage_External ||
        bare(clang_Cursor_getVarDeclInitializer(declaration)).kind != CXCursor_StringLiteral)
        return false;
    if (!reader->changed)
        clang_visitChildren(clang_getTranslationUnitCursor(clang_Cursor_getTranslationUnit(declaration)),
                            note_change, reader->changed = pool_addresses());
    return !g_hash_table_contains(reader->changed, clang_getCanonicalCursor(declaration).data[0]);
}

static Constant constant_of(FactsReader *reader, CXCursor expression) {
    Constant constant = {0};
    CXCursor cursor = bare(expression);
    for (int hop = 0; hop < MOST_CONSTANT_HOPS && cursor.kind == CXCursor_DeclRefExpr; hop++) {
        CXCursor named = clang_getCursorReferenced(cursor);
        if (named.kind == CXCursor_FunctionDecl) constant.key = reader_key(reader, named);
        if (!is_constant_variable(named) && !is_settled_string(reader, named)) break;
        cursor = bare(clang_Cursor_getVarDeclInitializer(named));
    }
    if (cursor.kind == CXCursor_StringLiteral) constant.text = string_of(cursor);
    enum CXTypeKind kind = type_of(expression).kind;
    bool is_integer = kind == CXType_Enum || (kind >= CXType_Bool && kind <= CXType_LongLong);
    CXEvalResult result = is_integer ? clang_Cursor_Evaluate(expression) : NULL;
    constant.is_number = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (constant.is_number) constant.number = clang_EvalResult_getAsLongLong(result);
    if (result) clang_EvalResult_dispose(result);
    return constant;
}

static Spot spot_at(FactsReader *reader, CXCursor cursor) {
    Spot at = {0};
    reader_place(reader, cursor, &at);
    return at;
}

static Mention mention_of(FactsReader *reader, CXCursor cursor, CXCursor named) {
    return (Mention){cursor_name(named), reader_key(reader, named), .at = spot_at(reader, cursor)};
}

static void take_duplication(FactsReader *reader, CXCursor cursor, CXType type) {
    const Aggregate *aggregate = reader->symbol->file->is_owned ? reader_aggregate(reader, type) : NULL;
    if (aggregate) PUSH(reader->facts->duplications, ((Duplication){aggregate, spot_at(reader, cursor)}));
}

/* memcpy(to, from, sizeof *from) */
static void take_block_copy(FactsReader *reader, CXCursor call) {
    CXType to = clang_getPointeeType(type_of(bare(clang_Cursor_getArgument(call, 0)))),
           from = clang_getPointeeType(type_of(bare(clang_Cursor_getArgument(call, 1))));
    if (from.kind == CXType_Record && same(type_name(to), type_name(from)) &&
        constant_of(reader, clang_Cursor_getArgument(call, 2)).number == clang_Type_getSizeOf(from))
        take_duplication(reader, call, from);
}

static void take_call(FactsReader *reader, CXCursor call) {
    CXCursor callee = clang_getCursorReferenced(call);
    if (callee.kind != CXCursor_FunctionDecl) return;
    Mention mention = mention_of(reader, call, callee);
    mention.is_call = true;
    int count = clang_Cursor_getNumArguments(call);
    for (int i = 0; reader->symbol->file->is_test && i < count; i++) {
        Constant argument = constant_of(reader, clang_Cursor_getArgument(call, (unsigned)i));
        if (argument.is_number) argument.field = cursor_name(clang_Cursor_getArgument(callee, (unsigned)i));
        PUSH(mention.arguments, argument);
    }
    PUSH(reader->symbol->mentions, mention);
    reader->callee = callee;
    if (count == 3 && words_contain("memcpy memmove __builtin_memcpy", mention.name))
        take_block_copy(reader, call);
}

static void take_reference(FactsReader *reader, CXCursor cursor) {
    CXCursor named = clang_getCursorReferenced(cursor);
    bool is_callee = clang_equalCursors(named, reader->callee);
    reader->callee = clang_getNullCursor();
    if (!is_callee &&
        (named.kind == CXCursor_FunctionDecl ||
         (named.kind == CXCursor_VarDecl && clang_getCursorLinkage(named) != CXLinkage_NoLinkage)))
        PUSH(reader->symbol->mentions, mention_of(reader, cursor, named));
}

/* Every copy of a struct, as an argument too, is an implicit conversion of an object to its value. To return
 * a local variable is a move, and to copy a constant is to initialise. */
static void take_conversion(FactsReader *reader, CXCursor cursor, CXCursor parent) {
    if (type_of(cursor).kind != CXType_Record || parent.kind == CXCursor_GenericSelectionExpr ||
        (parent.kind == CXCursor_CStyleCastExpr && type_of(parent).kind == CXType_Void))
        return;
    CXCursor object = bare(cursor), named = clang_getCursorReferenced(object);
    if (object.kind == CXCursor_DeclRefExpr) {
        bool lasts = clang_Cursor_hasVarDeclGlobalStorage(named) == 1;
        if (is_constant_variable(named) || (!lasts && parent.kind == CXCursor_ReturnStmt)) return;
    } else if (object.kind != CXCursor_MemberRefExpr && object.kind != CXCursor_ArraySubscriptExpr &&
               (object.kind != CXCursor_UnaryOperator || children_of(object).count != 1 ||
                type_of(children_of(object).items[0]).kind != CXType_Pointer)) {
        return;
    }
    take_duplication(reader, cursor, type_of(cursor));
}

static enum CXVisitorResult note_field(CXCursor field, CXClientData data) {
    PUSH(*(Names *)data, cursor_name(field));
    return CXVisit_Continue;
}

/* A designation is an unexposed expression of type void, which holds the designators and then the value. */
static void take_initialiser(FactsReader *reader, CXCursor list) {
    CXType type = type_of(list);
    if (!reader->symbol->file->is_owned || type.kind != CXType_Record) return;
    Registration registration = {cursor_name(clang_getTypeDeclaration(type)), .owner = reader->symbol};
    if (!*registration.type || !words_contain(REGISTRATION_TYPES, registration.type)) return;
    registration.at = spot_at(reader, list);
    Names fields = {0};
    clang_Type_visitFields(type, note_field, &fields);
    size_t next = 0;
    EACH (item, children_of(list)) {
        bool designates = item.kind == CXCursor_UnexposedExpr && type_of(item).kind == CXType_Void;
        Children parts = designates ? children_of(item) : (Children){0};
        for (size_t i = 0; parts.count && i < fields.count; i++)
            if (same(fields.items[i], cursor_name(parts.items[0]))) next = i;
        Constant constant = constant_of(reader, parts.count ? parts.items[parts.count - 1] : item);
        constant.field = next < fields.count ? fields.items[next++] : NULL;
        PUSH(registration.fields, constant);
    }
    PUSH(reader->facts->registrations, registration);
}

static enum CXChildVisitResult visit_body(CXCursor cursor, CXCursor parent, CXClientData data) {
    FactsReader *reader = data;
    /* An initialiser is shown as it was written, without its conversions. */
    if (parent.kind == CXCursor_InitListExpr ||
        (parent.kind == CXCursor_UnexposedExpr && clang_isExpression(cursor.kind) &&
         type_of(parent).kind == CXType_Void))
        take_conversion(reader, cursor, parent);
    switch (cursor.kind) {
    case CXCursor_CallExpr: take_call(reader, cursor); break;
    case CXCursor_DeclRefExpr: take_reference(reader, cursor); break;
    case CXCursor_UnexposedExpr: take_conversion(reader, cursor, parent); break;
    case CXCursor_InitListExpr: take_initialiser(reader, cursor); break;
    case CXCursor_UnaryExpr: return CXChildVisit_Continue; /* sizeof runs nothing */
    case CXCursor_StaticAssert:
        PUSH(reader->symbol->mentions,
             ((Mention){"_Static_assert", "_Static_assert", .at = spot_at(reader, cursor)}));
        break;
    default: break;
    }
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit_texts(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    FactsReader *reader = data;
    if (cursor.kind == CXCursor_StringLiteral)
        PUSH(reader->symbol->texts, ((Text){string_of(cursor), spot_at(reader, cursor)}));
    bool is_aside = cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_StaticAssert ||
                    (clang_isExpression(cursor.kind) && cursor.kind != CXCursor_UnexposedExpr &&
                     type_of(cursor).kind == CXType_Void);
    return is_aside ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

void reader_take_body(FactsReader *reader, CXCursor definition) {
    Symbol *symbol = reader->symbol;
    clang_visitChildren(definition, visit_body, reader);
    CXType type = type_of(definition);
    CXType given = symbol->is_function ? clang_getResultType(type) : clang_getArrayElementType(type);
    enum CXTypeKind letter = clang_getPointeeType(given).kind;
    if (!symbol->file->is_owned || (letter != CXType_Char_S && letter != CXType_Char_U)) return;
    if (symbol->is_function && clang_getNumArgTypes(type) != 1) return;
    if (symbol->is_function) symbol->parameter_type = type_name(clang_getArgType(type, 0));
    clang_visitChildren(definition, visit_texts, reader);
}
