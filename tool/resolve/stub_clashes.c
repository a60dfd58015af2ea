/* Finds what a header defines that would clash with Testkit's headers, or with generated code. */
#include "resolve/stub.h"

#include "support/words.h"

static void note_words(Unit *unit, GHashTable *used, const char *text, size_t length);

static void note_macro(Unit *unit, GHashTable *used, const char *name) {
    Declaration *macro = unit_find_macro(unit, name);
    if (!macro || !g_hash_table_add(used, (gpointer)macro->name) || !macro->at.file) return;
    const SourceFile *file = macro->at.file;
    size_t end = macro->at.offset;
    while (end < file->length && !source_line_end(file, end)) end += MAX(source_continuation(file, end), 1);
    note_words(unit, used, file->text + macro->at.offset, end - macro->at.offset);
}

static void note_words(Unit *unit, GHashTable *used, const char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t word = identifier_length(text + at);
        if (word) note_macro(unit, used, pool_span(text + at, word));
        at += MAX(word, 1);
    }
}

/* The macros that the expressions of directives need, where the stub's source repeats those. */
static GHashTable *macros_in_use(Unit *unit, const Stubs *stubs) {
    GHashTable *used = pool_names();
    Names texts = {0};
    EACH (stub, stubs->stubs)
        EACH (method, stub->methods) {
            const Directive *wrapped = directives_find(method->directives, DIRECTIVE_WRAPPED_VIA);
            const Argument *early =
                directive_keyed(directives_find(method->directives, DIRECTIVE_ORDER_AFTER), "else");
            const Fake *fake = method->fake;
            if (early) PUSH(texts, early->text);
            if (wrapped)
                PUSH(texts,
                     pool_format("%s %s", directive_word(wrapped), directive_keyed(wrapped, "cause")->text));
            if (fake)
                PUSH(texts, pool_format("%s %s %s %s %s", fake->ok, fake->miss, fake->exists, fake->small,
                                        fake->end));
        }
    EACH (text, texts) note_words(unit, used, text, strlen(text));
    return used;
}

/* Testkit's own words are in lower case. The system's macros would make the output differ between machines.
 */
static bool may_clash(Unit *unit, Declaration *macro) {
    if (!g_ascii_islower(*macro->name) || !macro_hides_name(macro)) return false;
    if (words_contain("errno bool true false linux unix i386 alignas alignof", macro->name)) return false;
    return !strchr(macro->name, '_') || !stub_is_system_file(unit, macro->at.file);
}

static bool is_stdint_name(const char *name) {
    const char *rest = name + (*name == 'u');
    if (!g_str_has_prefix(rest, "int")) return false;
    rest += strlen("int");
    if (words_contain("ptr_t max_t", rest)) return true;
    rest += g_str_has_prefix(rest, "_least")  ? strlen("_least")
            : g_str_has_prefix(rest, "_fast") ? strlen("_fast")
                                              : 0;
    return words_contain("8_t 16_t 32_t 64_t", rest);
}

void stub_find_clashes(Unit *unit, Stubs *stubs) {
    GHashTable *settled = macros_in_use(unit, stubs);
    EACH (declaration, unit_declarations(unit)) {
        const char *name = declaration->name;
        if (declaration->kind == DECLARATION_MACRO && may_clash(unit, declaration)) {
            if (g_hash_table_add(settled, (gpointer)name)) PUSH(stubs->shielded, name);
        } else if (declaration->kind == DECLARATION_TYPEDEF && is_stdint_name(name) &&
                   !stub_is_system_file(unit, declaration->at.file) &&
                   !names_contain(stubs->own_integers, name)) {
            PUSH(stubs->own_integers, name);
        }
    }
}
