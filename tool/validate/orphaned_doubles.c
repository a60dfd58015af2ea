/* The validator that finds stubs and fakes which nothing uses. */
#include "validate/validator.h"

#include "scan/tokens.h"
#include "support/words.h"
#include "validate/annotations.h"
#include "validate/facts.h"

#define DOUBLE_WORDS "fake mock stub spy dummy"

/* x.gen.c, x.gen.h and the self-test x.gen_test.c are one stub. NULL for any other file. */
static const char *stub_of(const File *file) {
    if (!same(file->generator, "stub")) return NULL;
    size_t length = strlen(file->path) - (g_str_has_suffix(file->path, "_test.c") ? strlen("_test.c") : 2);
    return pool_span(file->path, length);
}

static bool is_named_as_double(const Symbol *symbol) {
    g_auto(GStrv) words = g_strsplit(snake_case(symbol->name), "_", 0);
    guint count = g_strv_length(words);
    return count > 1 && ((*words[0] && words_contain(DOUBLE_WORDS, words[0])) ||
                         (*words[count - 1] && words_contain(DOUBLE_WORDS, words[count - 1])));
}

/* The header that it was made from, where a waiver can stand. */
static const char *origin_of(const Facts *facts, const char *stub) {
    EACH (inclusion, facts->inclusions)
        if (inclusion.to->is_owned && same(stub_of(inclusion.from), stub)) return inclusion.to->path;
    return pool_format("%s.c", stub);
}

/* A use that the compiler does not show, as under `#if` or in an attribute. */
static bool is_named_again(const Symbol *symbol) {
    const SourceFile *file = source_file_read(symbol->file->path);
    size_t count = 0, length = strlen(symbol->name);
    if (!file) return false;
    for (Span token = token_next(file, 0); token.end > token.start; token = token_next(file, token.end))
        count +=
            token.end - token.start == length && g_str_has_prefix(file->text + token.start, symbol->name);
    return count > 1;
}

size_t validate_orphaned_doubles(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    GHashTable *mentioned = pool_names(), *used = pool_names();
    EACH (symbol, facts->symbols)
        if (!stub_of(symbol->file))
            EACH (mention, symbol->mentions) g_hash_table_add(mentioned, (gpointer)mention.key);
    Names stubs = {0};
    size_t written = 0;
    EACH (symbol, facts->symbols) {
        const char *stub = stub_of(symbol->file);
        bool is_used = g_hash_table_contains(mentioned, symbol->key);
        if (stub && !names_contain(stubs, stub)) PUSH(stubs, stub);
        if (stub && is_used) g_hash_table_add(used, (gpointer)stub);
        if (!symbol->file->is_test || symbol->is_from_macro || !is_named_as_double(symbol)) continue;
        written++;
        if (!is_used && !symbol->has_attributes && !is_named_again(symbol))
            finding_at(symbol->at, "nothing uses the double %s", symbol->name);
    }
    EACH (stub, stubs)
        if (!g_hash_table_contains(used, stub))
            finding_at((Spot){.path = origin_of(facts, stub)}, "nothing but its self-test uses the stub %s.c",
                       strrchr(stub, '/') + 1);
    return stubs.count + written;
}
