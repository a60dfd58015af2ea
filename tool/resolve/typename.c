/* Finds the types that directives name. Asking libclang would take a second parse of the header. */
#include "resolve/values.h"

#include "directive/syntax.h"
#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

#define ARITHMETIC_WORDS "void _Bool char short int long float double signed unsigned"

static const char *next_word(const char **text) {
    *text += strspn(*text, " ");
    const char *word = pool_span(*text, identifier_length(*text));
    *text += strlen(word);
    return word;
}

static unsigned read_qualifiers(const char **text) {
    unsigned qualifiers = 0;
    for (const char *rest = *text;; *text = rest) {
        const char *word = next_word(&rest);
        if (!words_contain("const volatile", word)) break;
        qualifiers |= same(word, "const") ? QUALIFIER_CONST : QUALIFIER_VOLATILE;
    }
    *text += strspn(*text, " ");
    return qualifiers;
}

/* `long unsigned int` and its like, in any order. */
static const CType *read_arithmetic(const char **text) {
    Names size = {0};
    const char *sign = "";
    for (const char *rest = *text;; *text = rest) {
        const char *word = next_word(&rest);
        if (!words_contain(ARITHMETIC_WORDS, word)) break;
        if (g_str_has_suffix(word, "signed"))
            sign = word;
        else if (!same(word, "int"))
            PUSH(size, word);
    }
    const char *base = size.count ? names_join(size, " ") : "int";
    if (same(sign, "signed") && !same(base, "char")) sign = "";
    return ctype_builtin(*sign ? pool_format("%s %s", sign, base) : base);
}

static const CType *read_base(Unit *unit, const char **text, const char **hint) {
    const char *rest = *text, *word = next_word(&rest);
    if (words_contain(ARITHMETIC_WORDS, word)) return read_arithmetic(text);
    bool tagged = words_contain("struct union enum", word);
    const char *name = tagged ? next_word(&rest) : word;
    *text = rest;
    Declaration *found = tagged ? unit_find_tag(unit, name) : unit_find(unit, name);
    if (found && (tagged ? same(declaration_kind_name(found), word) : found->kind == DECLARATION_TYPEDEF))
        return declaration_type(found);
    if (same(name, "size_t")) return ctype_builtin(name);
    if (same(name, "bool")) return ctype_builtin("_Bool");
    Declaration *tag = unit_find_tag(unit, name);
    unsigned kinds = tagged ? 1U << DECLARATION_STRUCT | 1U << DECLARATION_UNION | 1U << DECLARATION_ENUM
                            : 1U << DECLARATION_TYPEDEF;
    Names candidates = unit_names(unit, kinds);
    PUSH(candidates, "cstr");
    PUSH(candidates, "bytes");
    *hint = tag                           ? pool_format("; write (%s %s)", declaration_kind_name(tag), name)
            : unit_find_macro(unit, name) ? "; it is a macro, so give the type a typedef"
                                          : slip_hint(name, candidates);
    return NULL;
}

static const CType *read_array(const CType *element, const char **text) {
    char *end = NULL;
    guint64 length = g_ascii_strtoull(*text + 1, &end, 10);
    if (*end != ']' || !length || length > MAX_VALUE_BYTES || !ctype_is_complete(element)) return NULL;
    *text = end + 1;
    return NEW(CType, .kind = CTYPE_ARRAY, .target = element, .length = (long long)length,
               .size = (long long)length * ctype_resolve(element)->size);
}

const CType *type_named(Unit *unit, const char *written, Location at) {
    const char *text = written, *hint = "";
    if (*text == '(' && syntax_unit_length(text, NULL) == strlen(text))
        text = written = pool_span(text + 1, strlen(text) - 2);
    unsigned qualifiers = read_qualifiers(&text);
    const CType *type = read_base(unit, &text, &hint);
    if (type) type = ctype_qualified(type, qualifiers | read_qualifiers(&text));
    for (unsigned depth = 0; type && *text == '*' && depth < MAX_TYPE_DEPTH; depth++) {
        text++;
        type = ctype_qualified(ctype_pointer_to(type), read_qualifiers(&text));
    }
    if (type && *text == '[') type = read_array(type, &text);
    if (type && !text[strspn(text, " ")]) return type;
    error_at(at, "unknown type '%s'%s", written, type ? "; a type of this form needs a typedef" : hint);
    return NULL;
}
