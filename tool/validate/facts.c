/* Keeps the facts of a run, and answers questions about them. */
#include "validate/facts.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/facts_reader.h"

/* Nothing can be said of what a generator has yet to write. */
static void report_ungenerated(const Project *project) {
    EACH (compilation, project_compilations(project))
        if (g_str_has_suffix(compilation->path, ".gen.c") &&
            !g_file_test(compilation->path, G_FILE_TEST_EXISTS))
            error_at(NOWHERE, "'%s' has not been generated; build first", compilation->path);
}

static const Facts *read_all(const Project *project) {
    Facts *facts = NEW(Facts, pool_names(), .symbols_by_key = pool_names(), .prototypes = pool_names(),
                       .aggregate_names = pool_names());
    GHashTable *seen = pool_names();
    unsigned earlier = error_count();
    /* A build that compiles nothing writes no database. */
    if (project->is_regenerated && !path_has(project->build_directory, "compile_commands.json")) return facts;
    report_ungenerated(project);
    if (error_count() > earlier) return NULL;
    EACH (source, project_sources(project))
        if (!strstr(source->path, "/_deps/") || !source->is_generated) /* FetchContent's are others' */
            facts_read(facts, project, source, seen);
    return error_count() > earlier ? NULL : facts;
}

const Facts *project_facts(const Project *project) {
    static const Facts *facts;
    static bool is_tried;
    if (!is_tried)
        facts = read_all(project);
    else if (!facts)
        error_at(NOWHERE, "the project's C could not be read, as reported above");
    is_tried = true;
    return facts;
}

Symbols facts_symbols(const Facts *facts, const char *key) {
    const Symbols *symbols = key ? g_hash_table_lookup(facts->symbols_by_key, key) : NULL;
    return symbols ? *symbols : (Symbols){0};
}

Prototypes facts_prototypes(const Facts *facts, const char *key) {
    const Prototypes *prototypes = g_hash_table_lookup(facts->prototypes, key);
    return prototypes ? *prototypes : (Prototypes){0};
}

const char *facts_key(const Facts *facts, const char *path, const char *name) {
    g_autofree char *local = g_strconcat(path, ":", name, NULL);
    Symbols symbols = facts_symbols(facts, local);
    return symbols.count ? symbols.items[0]->key : name;
}

Symbols facts_reach(const Facts *facts, Symbols roots, bool (*follows)(const Symbol *symbol)) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Symbols reached = {0};
    EACH (root, roots)
        if (g_hash_table_add(seen, (gpointer)root)) PUSH(reached, root);
    for (size_t i = 0; i < reached.count; i++)
        EACH (mention, reached.items[i]->mentions)
            EACH (symbol, facts_symbols(facts, mention.key))
                if ((!follows || follows(symbol)) && g_hash_table_add(seen, (gpointer)symbol))
                    PUSH(reached, symbol);
    return reached;
}

Constant registration_field(const Registration *registration, const char *field) {
    Constant last = {0};
    EACH (constant, registration->fields)
        if (same(constant.field, field)) last = constant;
    return last;
}
