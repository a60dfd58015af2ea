/* Turns libclang's types into CTypes. Canonical types would lose `size_t` and `va_list`, so this walks the
 * type as it was written. */
#include "scan/clang.h"

#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

static bool is_signed_kind(enum CXTypeKind kind) { return kind >= CXType_Char_S && kind <= CXType_Int128; }

static const char *bare_spelling(CXType type) {
    static const char *const qualifiers[] = {"const ", "volatile ", "restrict "};
    const char *spelling = scan_string(clang_getTypeSpelling(type));
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        if (g_str_has_prefix(spelling, qualifiers[i])) spelling += strlen(qualifiers[i]);
    return spelling;
}

static void read_function(Unit *unit, CXType type, Location blame, CType *made) {
    made->kind = CTYPE_FUNCTION;
    made->target = scan_type(unit, clang_getResultType(type), blame);
    made->has_prototype = type.kind == CXType_FunctionProto;
    made->variadic = made->has_prototype && clang_isFunctionTypeVariadic(type);
    for (int i = 0, count = clang_getNumArgTypes(type); i < count; i++)
        PUSH(made->parameters, scan_type(unit, clang_getArgType(type, (unsigned)i), blame));
}

static void read_tagged(Unit *unit, CXType type, CType *made) {
    CXCursor cursor = clang_getTypeDeclaration(type);
    Declaration *declaration = made->declaration = scan_type_declaration(unit, cursor);
    made->kind = type.kind == CXType_Enum ? CTYPE_ENUM : CTYPE_RECORD;
    if (*declaration->name)
        made->name = pool_format("%s %s", declaration_kind_name(declaration), declaration->name);
    if (made->kind == CTYPE_ENUM)
        made->is_signed = is_signed_kind(clang_getCanonicalType(clang_getEnumDeclIntegerType(cursor)).kind);
}

static void read_typedef(Unit *unit, CXType type, Location blame, CType *made) {
    CXCursor cursor = clang_getTypeDeclaration(type);
    made->kind = CTYPE_TYPEDEF;
    made->declaration = scan_type_declaration(unit, cursor);
    /* gcc's <stddef.h> defines this name as nothing, so generated code cannot spell it. */
    made->name = same(made->declaration->name, "__size_t") ? "size_t" : made->declaration->name;
    made->target = scan_type(unit, clang_getTypedefDeclUnderlyingType(cursor), blame);
}

static void read_array(Unit *unit, CXType type, Location blame, CType *made) {
    made->kind = CTYPE_ARRAY;
    /* The qualifiers of an array are those of its elements. */
    made->target = ctype_qualified(scan_type(unit, clang_getArrayElementType(type), blame), made->qualifiers);
    made->qualifiers = 0;
    made->length = type.kind == CXType_VariableArray ? VARIABLE_LENGTH : clang_getArraySize(type);
}

static void read_leaf(CXType type, CType *made) {
    made->name = bare_spelling(type);
    made->is_signed = is_signed_kind(type.kind);
    if (type.kind == CXType_Void)
        made->kind = CTYPE_VOID;
    else if (type.kind == CXType_Bool)
        made->kind = CTYPE_BOOL;
    else if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        made->kind = CTYPE_INTEGER;
    else if (type.kind >= CXType_Float && type.kind <= CXType_LongDouble)
        made->kind = CTYPE_FLOAT;
}

static const CType *convert(Unit *unit, CXType type, Location blame) {
    unsigned qualifiers = (clang_isConstQualifiedType(type) ? QUALIFIER_CONST : 0U) |
                          (clang_isVolatileQualifiedType(type) ? QUALIFIER_VOLATILE : 0U) |
                          (clang_isRestrictQualifiedType(type) ? QUALIFIER_RESTRICT : 0U);
    if (type.kind == CXType_Elaborated)
        return ctype_qualified(scan_type(unit, clang_Type_getNamedType(type), blame), qualifiers);
    CXType canonical = clang_getCanonicalType(type);
    if ((type.kind == CXType_Unexposed || type.kind == CXType_Auto) && !clang_equalTypes(type, canonical))
        return scan_type(unit, canonical, blame); /* such as typeof */
    long long size = clang_Type_getSizeOf(type);
    CType *made = NEW(CType, .kind = CTYPE_OTHER, .qualifiers = qualifiers, .size = MAX(size, UNKNOWN_SIZE));
    switch (type.kind) {
    case CXType_Pointer:
        made->kind = CTYPE_POINTER;
        made->target = scan_type(unit, clang_getPointeeType(type), blame);
        break;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray: read_array(unit, type, blame, made); break;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto: read_function(unit, type, blame, made); break;
    case CXType_Record:
    case CXType_Enum: read_tagged(unit, type, made); break;
    case CXType_Typedef: read_typedef(unit, type, blame, made); break;
    default: read_leaf(type, made);
    }
    return made;
}

const CType *scan_type(Unit *unit, CXType type, Location blame) {
    /* clang_equalTypes compares just this word, within one unit. */
    gpointer identity = type.data[0];
    const CType *known = g_hash_table_lookup(unit->types, identity);
    if (known) return known;
    if (unit->type_depth == MAX_TYPE_DEPTH) {
        error_at(blame, "this type nests deeper than the limit of %d", MAX_TYPE_DEPTH);
        return ctype_builtin("int");
    }
    /* From version 16, libclang wraps each use of a typedef in an elaborated type. That is no level of C's.
     */
    unsigned levels = type.kind != CXType_Elaborated;
    unit->type_depth += levels;
    known = convert(unit, type, blame);
    unit->type_depth -= levels;
    g_hash_table_insert(unit->types, identity, (gpointer)known);
    return known;
}
