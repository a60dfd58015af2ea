/* Questions about C types, and their spelling. */
#include "scan/ctype.h"

#include "support/words.h"

const CType *ctype_resolve(const CType *type) {
    while (type->kind == CTYPE_TYPEDEF) type = type->target;
    return type;
}

/* The qualifiers of an array are those of its elements. */
static unsigned all_qualifiers(const CType *type) {
    unsigned qualifiers = type->qualifiers;
    while (type->kind == CTYPE_TYPEDEF || type->kind == CTYPE_ARRAY) {
        type = type->target;
        qualifiers |= type->qualifiers;
    }
    return qualifiers;
}

bool ctype_is_const(const CType *type) { return all_qualifiers(type) & QUALIFIER_CONST; }

bool ctype_is_integral(const CType *type) {
    return ctype_is(type, CTYPE_INTEGER) || ctype_is(type, CTYPE_ENUM) || ctype_is(type, CTYPE_BOOL);
}

bool ctype_is_char(const CType *type) { return same(ctype_resolve(type)->name, "char"); }

bool ctype_is_byte(const CType *type) {
    type = ctype_resolve(type);
    return type->kind == CTYPE_VOID || (type->kind == CTYPE_INTEGER && type->size == 1);
}

bool ctype_is_complete(const CType *type) {
    type = ctype_resolve(type);
    return type->size >= 0 && type->kind != CTYPE_VOID && type->kind != CTYPE_FUNCTION;
}

bool ctype_has_typedef(const CType *type, const char *name) {
    for (; type->kind == CTYPE_TYPEDEF; type = type->target)
        if (same(type->name, name)) return true;
    return false;
}

bool ctype_is_va_list(const CType *type) { return ctype_has_typedef(type, "__builtin_va_list"); }

const CType *ctype_pointee(const CType *type) {
    type = ctype_resolve(type);
    return type->kind == CTYPE_POINTER ? type->target : NULL;
}

const CType *ctype_function(const CType *type) {
    const CType *pointee = ctype_pointee(type);
    type = ctype_resolve(pointee ? pointee : type);
    return type->kind == CTYPE_FUNCTION ? type : NULL;
}

const CType *ctype_pointer_to(const CType *type) {
    return NEW(CType, .kind = CTYPE_POINTER, .target = type, .size = sizeof(void *));
}

const CType *ctype_qualified(const CType *type, unsigned qualifiers) {
    if ((type->qualifiers & qualifiers) == qualifiers) return type;
    CType *copy = pool_copy(type, sizeof *type);
    copy->qualifiers |= qualifiers;
    return copy;
}

const CType *ctype_unqualified(const CType *type) {
    if (!all_qualifiers(type)) return type;
    if (type->kind == CTYPE_TYPEDEF && all_qualifiers(type->target)) {
        const CType *inner = ctype_unqualified(type->target);
        if (ctype_is_nameable(inner)) return inner;
    }
    CType *copy = pool_copy(type, sizeof *type);
    copy->qualifiers = 0;
    if (copy->kind == CTYPE_ARRAY) copy->target = ctype_unqualified(copy->target);
    return copy;
}

const CType *ctype_decayed(const CType *type) {
    const CType *resolved = ctype_resolve(type);
    if (resolved->kind == CTYPE_FUNCTION) return ctype_pointer_to(type);
    if (resolved->kind != CTYPE_ARRAY || ctype_is_va_list(type)) return type;
    return ctype_pointer_to(
        ctype_qualified(resolved->target, all_qualifiers(type) & ~(unsigned)QUALIFIER_RESTRICT));
}

bool ctype_alike(const CType *left, const CType *right) {
    left = ctype_resolve(left);
    right = ctype_resolve(right);
    if (left == right) return true;
    if (left->kind != right->kind) return false;
    if (left->declaration) return left->declaration == right->declaration;
    if (!left->target) return same(left->name, right->name);
    if (left->length != right->length || left->parameters.count != right->parameters.count) return false;
    for (size_t i = 0; i < left->parameters.count; i++)
        if (!ctype_alike(left->parameters.items[i], right->parameters.items[i])) return false;
    return ctype_alike(left->target, right->target);
}

bool ctype_is_nameable(const CType *type) {
    if (type->name) return true;
    EACH (parameter, type->parameters)
        if (!ctype_is_nameable(parameter)) return false;
    return type->target && ctype_is_nameable(type->target);
}

static void prepend_qualifiers(GString *text, unsigned qualifiers) {
    if (qualifiers & QUALIFIER_RESTRICT) g_string_prepend(text, "__restrict ");
    if (qualifiers & QUALIFIER_VOLATILE) g_string_prepend(text, "volatile ");
    if (qualifiers & QUALIFIER_CONST) g_string_prepend(text, "const ");
}

static void append_parameters(GString *text, const CType *function) {
    g_string_append_c(text, '(');
    EACH (parameter, function->parameters) {
        if (parameter_at != function->parameters.items) g_string_append(text, ", ");
        g_string_append(text, ctype_spelling(parameter));
    }
    if (function->has_prototype && function->variadic) g_string_append(text, ", ...");
    if (function->has_prototype && !function->parameters.count) g_string_append(text, "void");
    g_string_append_c(text, ')');
}

/* Declarators read inside out, so each derived type wraps the text so far. */
const char *ctype_declare(const CType *type, const char *declarator) {
    if (type->name && !type->qualifiers && !*declarator) return type->name;
    g_autoptr(GString) text = g_string_new(declarator);
    for (; !type->name && type->target; type = type->target) {
        if (type->kind == CTYPE_POINTER) {
            prepend_qualifiers(text, type->qualifiers);
            g_string_prepend_c(text, '*');
            if (text->str[text->len - 1] == ' ') g_string_truncate(text, text->len - 1);
            continue;
        }
        if (*text->str == '*') g_string_append_c(g_string_prepend_c(text, '('), ')');
        if (type->kind == CTYPE_FUNCTION)
            append_parameters(text, type);
        else if (type->length >= 0)
            g_string_append_printf(text, "[%lld]", type->length);
        else
            g_string_append(text, "[]");
    }
    if (text->len) g_string_prepend_c(text, ' ');
    g_string_prepend(text, type->name ? type->name : "(unnamed)");
    prepend_qualifiers(text, type->qualifiers);
    return pool_span(text->str, text->len);
}

#define INTEGER(Type, signedness) \
    { CTYPE_INTEGER, .name = #Type, .size = sizeof(Type), .is_signed = (signedness) }

const CType *ctype_builtin(const char *name) {
    static const CType builtins[] = {
        {CTYPE_VOID, .name = "void", .size = UNKNOWN_SIZE},
        {CTYPE_BOOL, .name = "_Bool", .size = 1},
        {CTYPE_FLOAT, .name = "float", .size = sizeof(float)},
        {CTYPE_FLOAT, .name = "double", .size = sizeof(double)},
        {CTYPE_FLOAT, .name = "long double", .size = sizeof(long double)},
        INTEGER(char, true),
        INTEGER(signed char, true),
        INTEGER(unsigned char, false),
        INTEGER(short, true),
        INTEGER(unsigned short, false),
        INTEGER(int, true),
        INTEGER(unsigned int, false),
        INTEGER(long, true),
        INTEGER(unsigned long, false),
        INTEGER(long long, true),
        INTEGER(unsigned long long, false),
        INTEGER(size_t, false), /* generated code always has <stddef.h> */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        if (same(builtins[i].name, name)) return &builtins[i];
    return NULL;
}
