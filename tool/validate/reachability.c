/* The validator that finds dead functions, and public ones that no test reaches. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/uses.h"
#include "validate/visibility.h"

#define ENTRY_STARTS "_ LLVMFuzzer luaopen_ Java_ PyInit_"

static bool is_public(const Project *project, const Facts *facts, const Symbol *symbol) {
    EACH (prototype, facts_prototypes(facts, symbol->key))
        if (file_is_public(project, prototype.file)) return true;
    return file_is_public(project, symbol->file);
}

/* Whether something that the build does not show may call it. */
static bool is_entry(const Facts *facts, const Symbol *symbol) {
    if (!symbol->is_function || symbol->is_from_macro || symbol->is_kept) return true;
    if (symbol->is_static) return false;
    EACH (start, words_split(ENTRY_STARTS))
        if (g_str_has_prefix(symbol->name, start)) return true;
    bool is_in_header = false;
    EACH (prototype, facts_prototypes(facts, symbol->key)) {
        if (!prototype.file->is_owned) return true;
        is_in_header |= prototype.file != symbol->file;
    }
    return same(symbol->name, "main") || (symbol->is_position_independent && !is_in_header);
}

size_t validate_reachability(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    Uses uses = uses_read(project, facts);
    Names roots = {0}, tests = {0};
    bool has_tests = false;
    EACH (symbol, facts->symbols) {
        const File *file = symbol->file;
        /* A stub stands in for a function, and shows nothing about it. */
        if (file->is_test || (file->generator && !same(file->generator, "stub"))) {
            PUSH(tests, uses_node(symbol));
            if (same(file->generator, "smoke")) PUSH(tests, "main");
            has_tests = true;
        }
        if (file->is_test || !file->is_owned || is_entry(facts, symbol) || is_public(project, facts, symbol))
            PUSH(roots, uses_node(symbol));
    }
    PUSH(tests, USES_OF_TESTS);
    PUSH(roots, USES_OF_TESTS);
    PUSH(roots, USES_OF_OTHERS);
    GHashTable *reached = uses_reach(uses, roots), *tested = uses_reach(uses, tests);
    /* A function that is kept by a waiver needs what it calls. */
    EACH (symbol, facts->symbols)
        if (!g_hash_table_contains(reached, symbol->key) && finding_is_waived(symbol->at))
            PUSH(roots, symbol->key);
    GHashTable *live = uses_reach(uses, roots);
    size_t count = 0;
    EACH (symbol, facts->symbols) {
        if (!symbol->is_function || !symbol->file->is_owned || symbol->file->is_test) continue;
        count++;
        if (!g_hash_table_contains(finding_is_waived(symbol->at) ? reached : live, symbol->key))
            finding_at(symbol->at, "%s is dead: it is private, and nothing reaches it", symbol->name);
        else if (has_tests && !symbol->is_from_macro && !g_hash_table_contains(tested, symbol->key) &&
                 is_public(project, facts, symbol))
            finding_at(symbol->at, "%s lacks evidence: it is public, and no test reaches it", symbol->name);
    }
    return count;
}
