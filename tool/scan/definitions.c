/* What an enumerator or a macro is defined as. Its value is left to the compiler. */
#include "scan/clang.h"

#include "scan/tokens.h"
#include "support/words.h"

#define INTEGER_WORDS "char short int long signed unsigned const"

static bool ends_line(const SourceFile *file, size_t from, size_t to) {
    for (; from < to; from += MAX(source_continuation(file, from), 1))
        if (source_line_end(file, from)) return true;
    return false;
}

/* What follows the macro's name: its parameters, if it has any, and its body. */
static Names macro_tokens(const Declaration *macro) {
    const SourceFile *file = macro->at.file;
    Names tokens = {0};
    for (size_t at = token_next(file, macro->at.offset).end;;) {
        Span token = token_next(file, at);
        if (token.start == token.end || ends_line(file, at, token.start)) return tokens;
        if (!token_is_comment(file, token))
            PUSH(tokens, pool_span(file->text + token.start, token.end - token.start));
        at = token.end;
    }
}

/* The macros met so far, with what is known of each. */
typedef struct {
    Unit *unit;
    GHashTable *met, *integers;
} Judge;

static bool is_integer_macro(Judge *judge, Declaration *macro);

static bool is_integer_literal(const char *token) {
    return *token == '\'' || (g_ascii_isdigit(*token) && (strpbrk(token, "xX") || !strpbrk(token, "eE")));
}

/* Whether the word may stand in an integer constant. Sets `*has_value` if it is more than part of a cast. */
static bool fits(Judge *judge, const char *word, const Declaration *within, bool *has_value) {
    if (words_contain(INTEGER_WORDS " enum", word)) return true;
    Declaration *macro = unit_find_macro(judge->unit, word), *other = unit_find(judge->unit, word);
    if (macro && macro != within) return *has_value = is_integer_macro(judge, macro);
    if (!other) other = unit_find_tag(judge->unit, word);
    if (other && other->kind == DECLARATION_ENUMERATOR) return *has_value = true;
    return other && (other->kind == DECLARATION_TYPEDEF || other->kind == DECLARATION_ENUM) &&
           ctype_is_integral(declaration_type(other));
}

static bool has_integer_body(Judge *judge, Declaration *macro) {
    Names tokens = macro_tokens(macro), parameters = {0};
    size_t at = 0;
    if (clang_Cursor_isMacroFunctionLike(scanned(macro)->cursor))
        while (at < tokens.count && !same(tokens.items[at++], ")")) PUSH(parameters, tokens.items[at - 1]);
    bool has_value = false;
    for (const char *before = ""; at < tokens.count; before = tokens.items[at++]) {
        const char *token = tokens.items[at], *after = at + 1 < tokens.count ? tokens.items[at + 1] : "";
        bool is_word = is_identifier_start(*token);
        if (same(token, "#") ? !same(before, "#") && !same(after, "#") : same(token, "*") && same(after, ")"))
            return false;
        if (is_integer_literal(token) || (is_word && names_contain(parameters, token)))
            has_value = true;
        else if (is_word ? !same(before, "#") && !fits(judge, token, macro, &has_value)
                         : !strchr("()+-*/%<>=!~&|^?:,#", *token))
            return false;
    }
    return has_value;
}

static bool is_integer_macro(Judge *judge, Declaration *macro) {
    if (!macro->at.file) return true; /* the compiler's, such as __INT_MAX__ */
    if (g_hash_table_add(judge->met, macro) && has_integer_body(judge, macro))
        g_hash_table_add(judge->integers, macro);
    return g_hash_table_contains(judge->integers, macro);
}

Declarations unit_integer_macros(Unit *unit, const char *prefix) {
    Judge judge = {unit, pool_addresses(), pool_addresses()};
    Declarations found = {0};
    EACH (macro, unit->declarations)
        if (macro->kind == DECLARATION_MACRO && macro->at.file && g_str_has_prefix(macro->name, prefix) &&
            macro == unit_find_macro(unit, macro->name) &&
            !clang_Cursor_isMacroFunctionLike(scanned(macro)->cursor) && is_integer_macro(&judge, macro))
            PUSH(found, macro);
    return found;
}

static enum CXChildVisitResult visit_expression(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Definition *definition = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    if (kind == CXCursor_DeclRefExpr)
        PUSH(definition->names, scan_string(clang_getCursorSpelling(cursor)));
    else if (clang_isExpression(kind) && kind != CXCursor_ParenExpr && kind != CXCursor_UnexposedExpr)
        definition->computes = true;
    return CXChildVisit_Recurse;
}

Definition constant_definition(Declaration *constant) {
    Definition definition = {0};
    if (constant->kind == DECLARATION_ENUMERATOR) {
        clang_visitChildren(scanned(constant)->cursor, visit_expression, &definition);
        definition.unites =
            strchr(scan_string(clang_getCursorPrettyPrinted(scanned(constant)->cursor, NULL)), '|');
        return definition;
    }
    EACH (token, macro_tokens(constant))
        if (is_identifier_start(*token))
            PUSH(definition.names, token);
        else
            definition.computes |= !words_contain("( )", token);
    return definition;
}
