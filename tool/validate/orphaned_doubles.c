/* The validator that finds stubs and fakes which nothing uses. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/program.h"
#include "validate/uses.h"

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

static bool is_written_double(const Symbol *symbol) {
    return symbol->file->is_test && !symbol->is_from_macro && is_named_as_double(symbol);
}

/* The keys of what is used by anything but an unused double. A test's function has a node apart from its
 * key, so the search goes on from each double that turns out to be used. */
static GHashTable *keys_in_use(const Project *project, const Facts *facts) {
    Uses uses = uses_read(project, facts);
    Names roots = WORDS(USES_OF_TESTS, USES_OF_OTHERS);
    GHashTable *reached = pool_names(), *taken = pool_addresses();
    for (size_t before = 0; before < roots.count; reached = uses_reach(uses, roots)) {
        before = roots.count;
        EACH (symbol, facts->symbols)
            if ((!is_written_double(symbol) || symbol->is_kept ||
                 g_hash_table_contains(reached, symbol->key)) &&
                g_hash_table_add(taken, (gpointer)symbol))
                PUSH(roots, uses_node(symbol));
    }
    return reached;
}

size_t validate_orphaned_doubles(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    GHashTable *mentioned = pool_names(), *used = pool_names(), *in_use = NULL;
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
        if (!is_written_double(symbol)) continue;
        if (!in_use) in_use = keys_in_use(project, facts);
        written++;
        if (!symbol->is_kept && !g_hash_table_contains(in_use, symbol->key))
            finding_at(symbol->at, "nothing uses the double %s", symbol->name);
    }
    EACH (stub, stubs)
        if (!g_hash_table_contains(used, stub))
            finding_at((Spot){.path = origin_of(facts, stub)}, "nothing but its self-test uses the stub %s.c",
                       strrchr(stub, '/') + 1);
    return stubs.count + written;
}
