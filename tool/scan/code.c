/* Turns libclang's statements and expressions into plain trees. */
#include "scan/code.h"

#include "scan/clang.h"
#include "support/words.h"

/* What lies deeper, as in a sum of thousands of terms, holds no command line. */
enum { MAX_CODE_DEPTH = 1000 };

typedef LIST(CXCursor) Cursors;

typedef struct {
    Unit *unit;
    GHashTable *definitions;
    unsigned depth;
} Reader;

static Code *read_code(Reader *reader, CXCursor cursor);

static enum CXChildVisitResult note_child(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    if (cursor.kind != CXCursor_TypeRef && !clang_isAttribute(cursor.kind)) PUSH(*(Cursors *)data, cursor);
    return CXChildVisit_Continue;
}

static Cursors children_of(CXCursor cursor) {
    Cursors children = {0};
    clang_visitChildren(cursor, note_child, &children);
    return children;
}

static const char *name_of(CXCursor cursor) { return scan_string(clang_getCursorSpelling(cursor)); }
static CXType type_of(CXCursor cursor) { return clang_getCanonicalType(clang_getCursorType(cursor)); }

/* The USR of what is static has only the base name of its file, which two directories may share. */
static const char *key_of(CXCursor cursor) {
    const char *usr = scan_string(clang_getCursorUSR(cursor));
    if (clang_getCursorLinkage(cursor) == CXLinkage_External) return usr;
    CXFile file = NULL;
    CXFileUniqueID id = {0};
    clang_getExpansionLocation(clang_getCursorLocation(clang_getCanonicalCursor(cursor)), &file, NULL, NULL,
                               NULL);
    clang_getFileUniqueID(file, &id);
    return pool_format("%s %llu:%llu", usr, id.data[0], id.data[1]);
}

static bool is_words(CXType type) {
    unsigned levels = 0;
    for (;; levels++) {
        CXType inner =
            type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
        if (inner.kind == CXType_Invalid) break;
        type = inner;
    }
    return levels >= 2 && (type.kind == CXType_Char_S || type.kind == CXType_Char_U);
}

static bool evaluate(CXCursor cursor, long long *number) {
    enum CXTypeKind kind = type_of(cursor).kind;
    if (kind != CXType_Enum && (kind < CXType_Bool || kind > CXType_LongLong)) return false;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result) return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer) *number = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

/* An argument, an initialiser or a case, where the value of a constant matters. */
static Code *read_value(Reader *reader, CXCursor cursor) {
    Code *code = read_code(reader, cursor);
    if (code->kind != CODE_CALL && evaluate(cursor, &code->number)) code->kind = CODE_NUMBER;
    return code;
}

static enum CXVisitorResult note_field(CXCursor field, CXClientData data) {
    PUSH(*(Names *)data, name_of(field));
    return CXVisit_Continue;
}

/* Its tag, or else its typedef. One with neither is spelt as a place in a file. */
static const char *record_name(CXType type) {
    const char *tag = name_of(clang_getTypeDeclaration(type));
    const char *name = *tag ? tag : scan_string(clang_getTypeSpelling(type));
    return strchr(name, '(') ? "" : name;
}

/* libclang shows an initialiser as it was written. A designation is an unexposed expression of type void,
 * which holds the designators and then the value. */
static void read_initialiser(Reader *reader, CXCursor cursor, Code *code) {
    CXType type = type_of(cursor);
    Names fields = {0};
    code->kind = type.kind == CXType_Record ? CODE_RECORD : CODE_ARRAY;
    if (code->kind == CODE_RECORD) {
        code->text = record_name(type);
        clang_Type_visitFields(type, note_field, &fields);
    }
    size_t next = 0;
    EACH (item, children_of(cursor)) {
        bool designates = item.kind == CXCursor_UnexposedExpr && type_of(item).kind == CXType_Void;
        Cursors parts = designates ? children_of(item) : (Cursors){0};
        for (size_t i = 0; parts.count && i < fields.count; i++)
            if (same(fields.items[i], name_of(parts.items[0]))) next = i;
        Code *value = read_value(reader, parts.count ? parts.items[parts.count - 1] : item);
        value->field = next < fields.count ? fields.items[next++] : NULL;
        PUSH(code->parts, value);
    }
}

static void read_call(Reader *reader, CXCursor cursor, Code *code) {
    CXCursor callee = clang_getCursorReferenced(cursor);
    Cursors children = children_of(cursor);
    if (callee.kind == CXCursor_FunctionDecl) {
        code->text = name_of(callee);
        code->key = key_of(callee);
    }
    for (size_t i = code->key ? 1 : 0; i < children.count; i++)
        PUSH(code->parts, read_value(reader, children.items[i]));
}

static void read_definition(Reader *reader, CXCursor cursor, Code *code) {
    code->text = name_of(cursor);
    code->key = key_of(cursor);
    if (code->kind == CODE_PARAMETER) return;
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(cursor);
    if (code->kind == CODE_FUNCTION) {
        for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++)
            PUSH(code->parts, read_code(reader, clang_Cursor_getArgument(cursor, (unsigned)i)));
        EACH (child, children_of(cursor))
            if (child.kind == CXCursor_CompoundStmt) PUSH(code->parts, read_code(reader, child));
    } else if (!clang_Cursor_isNull(initialiser)) {
        PUSH(code->parts, read_value(reader, initialiser));
    }
    if (code->parts.count) g_hash_table_insert(reader->definitions, (gpointer)code->key, code);
}

static CodeKind kind_of(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl: return clang_isCursorDefinition(cursor) ? CODE_FUNCTION : CODE_OTHER;
    case CXCursor_ParmDecl: return CODE_PARAMETER;
    case CXCursor_VarDecl: return CODE_VARIABLE;
    case CXCursor_DeclRefExpr: return CODE_REFERENCE;
    case CXCursor_CallExpr: return CODE_CALL;
    case CXCursor_StringLiteral: return CODE_STRING;
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral: return CODE_NUMBER;
    case CXCursor_InitListExpr: return CODE_ARRAY;
    case CXCursor_ArraySubscriptExpr: return CODE_SUBSCRIPT;
    case CXCursor_CompoundStmt: return CODE_BLOCK;
    case CXCursor_IfStmt: return CODE_IF;
    case CXCursor_SwitchStmt: return CODE_SWITCH;
    case CXCursor_CaseStmt: return CODE_CASE;
    case CXCursor_DefaultStmt: return CODE_DEFAULT;
    case CXCursor_BreakStmt:
    case CXCursor_ContinueStmt: return CODE_BREAK;
    case CXCursor_ReturnStmt:
    case CXCursor_GotoStmt: return CODE_JUMP;
    default: return CODE_OTHER;
    }
}

static bool is_wrapper(CXCursor cursor, CXCursor inner) {
    if (cursor.kind == CXCursor_UnaryOperator)
        return clang_equalTypes(clang_getPointeeType(type_of(cursor)), type_of(inner));
    return cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
           cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_CompoundLiteralExpr;
}

static Code *read_parts(Reader *reader, CXCursor cursor, Code *code) {
    Cursors children = children_of(cursor);
    if (children.count == 1 && is_wrapper(cursor, children.items[0]))
        return read_code(reader, children.items[0]);
    EACH (child, children)
        PUSH(code->parts, code->kind == CODE_CASE && !code->parts.count ? read_value(reader, child)
                                                                        : read_code(reader, child));
    return code;
}

/* Its spelling is one literal, with octal escapes, however it was written. */
static const char *string_of(CXCursor cursor) {
    const char *quoted = strchr(name_of(cursor), '"');
    return quoted && quoted[1] ? pool_take(g_strcompress(pool_span(quoted + 1, strlen(quoted) - 2))) : "";
}

static Code *read_code(Reader *reader, CXCursor cursor) {
    Code *code = NEW(Code, .text = "", .at = scan_location(reader->unit, clang_getCursorLocation(cursor)));
    if (reader->depth == MAX_CODE_DEPTH) return code;
    reader->depth++;
    code->is_words = is_words(type_of(cursor));
    switch (code->kind = kind_of(cursor)) {
    case CODE_FUNCTION:
    case CODE_PARAMETER:
    case CODE_VARIABLE: read_definition(reader, cursor, code); break;
    case CODE_REFERENCE:
        code->text = name_of(cursor);
        code->key = key_of(clang_getCursorReferenced(cursor));
        break;
    case CODE_CALL: read_call(reader, cursor, code); break;
    case CODE_STRING: code->text = string_of(cursor); break;
    case CODE_NUMBER: evaluate(cursor, &code->number); break;
    case CODE_ARRAY: read_initialiser(reader, cursor, code); break;
    default:
        if (cursor.kind == CXCursor_MemberRefExpr) code->text = name_of(cursor);
        code = read_parts(reader, cursor, code);
    }
    reader->depth--;
    return code;
}

void unit_read_code(Unit *unit, GHashTable *definitions) {
    Reader reader = {.unit = unit, .definitions = definitions};
    EACH (cursor, children_of(clang_getTranslationUnitCursor(unit->translation))) {
        CodeKind kind = kind_of(cursor);
        if ((kind == CODE_FUNCTION || kind == CODE_VARIABLE) &&
            !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
            read_code(&reader, cursor);
    }
}
