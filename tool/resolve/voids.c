/* Reads off a template, and off the macros that it calls, whether it has no value. */
#include "resolve/voids.h"

#include "directive/syntax.h"
#include "support/words.h"

enum { DEEPEST = 32 };

static const char *past_blanks(const char *text) { return text + strspn(text, " \t\r"); }

/* The replacement on one line, without comments; NULL unless the macro has parameters. */
static const char *body_of(const Declaration *macro) {
    const char *at = macro->at.file ? macro->at.file->text + macro->at.offset + strlen(macro->name) : "";
    if (*at != '(' || !(at = strchr(at, ')'))) return NULL;
    g_autoptr(GString) body = g_string_new("");
    for (at++; *at && *at != '\n' && !g_str_has_prefix(at, "//");) {
        size_t length = *at == '"' || *at == '\'' ? MAX(syntax_unit_length(at, NULL), 1) : 1;
        if (g_str_has_prefix(at, "/*") && strstr(at + 2, "*/")) {
            at = strstr(at + 2, "*/") + 2;
        } else if (*at == '\\' && *past_blanks(at + 1) == '\n') {
            at = past_blanks(at + 1) + 1;
        } else {
            g_string_append_len(body, at, (gssize)length);
            at += length;
        }
    }
    return pool_span(body->str, body->len);
}

/* What follows the last comma or colon outside brackets, which has the type of the whole. */
static const char *last_operand(const char *text) {
    const char *last = text;
    for (const char *at = text; *at; at += MAX(syntax_unit_length(at, NULL), 1))
        if (*at == ',' || *at == ':') last = at + 1;
    return past_blanks(last);
}

static bool is_one_group(const char *text) {
    return *text == '(' && !*past_blanks(text + syntax_unit_length(text, NULL));
}

static const char *first_word(const char *text) { return pool_span(text, identifier_length(text)); }

bool text_is_void(Unit *unit, const char *text) {
    for (int depth = 0; text && depth < DEEPEST; depth++) {
        text = past_blanks(text);
        if (identifier_length(text) && words_contain("do if for while switch", first_word(text))) return true;
        text = last_operand(text);
        if (is_one_group(text)) {
            text = pool_span(text + 1, syntax_unit_length(text, NULL) - 2);
            continue;
        }
        if (*text == '(') {
            const char *type = past_blanks(text + 1);
            return same(first_word(type), "void") && *past_blanks(type + strlen("void")) == ')';
        }
        const char *name = first_word(text);
        if (!is_one_group(past_blanks(text + strlen(name)))) return false;
        const Declaration *macro = unit_find_macro(unit, name);
        if (!macro) {
            Declaration *callee = unit_find(unit, name);
            const CType *function = callee ? declaration_signature(callee) : NULL;
            return function && ctype_is(function->target, CTYPE_VOID);
        }
        text = body_of(macro);
    }
    return false;
}
