/* Reading a parsed directive, and the rules for several on one declaration. */
#include "directive/directive.h"

#include "directive/syntax.h"
#include "support/diagnostic.h"
#include "support/words.h"

const Argument *directive_positional(const Directive *directive, size_t index) {
    EACH (argument, directive->arguments)
        if (!argument->key && index-- == 0) return argument;
    return NULL;
}

const Argument *directive_keyed(const Directive *directive, const char *key) {
    if (!directive) return NULL;
    EACH (argument, directive->arguments)
        if (same(argument->key, key)) return argument;
    return NULL;
}

bool directive_has_flag(const Directive *directive, const char *flag) {
    EACH (argument, directive->arguments)
        if (!argument->key && argument->kind == ARGUMENT_CHOICE && same(argument->text, flag)) return true;
    return false;
}

const char *directive_text(const Directive *directive) {
    GString *text = g_string_append(pool_text(), directive->spec->name);
    EACH (argument, directive->arguments) {
        g_string_append_c(text, ' ');
        if (argument->key) g_string_append_printf(text, "%s=", argument->key);
        g_string_append(text, argument->text);
    }
    if (directive->rest) g_string_append_printf(text, " %s", directive->rest);
    return text->str;
}

const char *argument_text(const Argument *argument) {
    const char *text = argument->text;
    size_t length = strlen(text);
    if (*text != '"' || syntax_unit_length(text, NULL) != length) return text;
    return pool_take(g_strcompress(pool_span(text + 1, length - 2)));
}

const char *argument_role(const Argument *argument) { return argument->text + (*argument->text == '$'); }

static void check_exclusions(const Directive *directive, Directives directives) {
    const DirectiveSpec *spec = directive->spec;
    const DirectiveSpec *implied = spec->implies ? vocabulary_find(spec->implies) : NULL;
    if (!spec->excludes && !implied) return;
    EACH (other, directives) {
        Location later = other->at.offset > directive->at.offset ? other->at : directive->at;
        if (words_contain(spec->excludes, other->spec->name))
            error_at(later, "'%s' excludes '%s'", spec->name, other->spec->name);
        else if (implied && words_contain(implied->excludes, other->spec->name))
            error_at(later, "'%s' implies '%s', which excludes '%s'", spec->name, implied->name,
                     other->spec->name);
    }
}

void directives_check_composition(Directives directives) {
    const Directive *first[DIRECTIVE_COUNT] = {NULL};
    EACH (directive, directives) {
        const DirectiveSpec *spec = directive->spec;
        if (first[directive->id]) {
            if (spec->repeats) continue;
            error_at(directive->at, "'%s' stands twice on this declaration", spec->name);
            note_at(first[directive->id]->at, "the first is here");
            continue;
        }
        first[directive->id] = directive;
        check_exclusions(directive, directives);
        if (spec->needs &&
            !directives_find(directives, (DirectiveId)(vocabulary_find(spec->needs) - vocabulary)))
            error_at(directive->at, "'%s' needs '%s' on the same method", spec->name, spec->needs);
    }
    const Directive *op = first[DIRECTIVE_OP], *after_close = first[DIRECTIVE_LIFECYCLE_AFTER_CLOSE];
    if (op && after_close && same(directive_word(op), "free"))
        error_at(after_close->at, "'lifecycle-after-close' cannot stand on a method that frees the subject");
}
