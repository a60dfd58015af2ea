/* The validator of the names of tests, and of their files. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/test_cases.h"

#define PLACEHOLDERS "test tests testcase case my foo bar baz tmp todo wip untitled xxx asdf"

static bool says_nothing(const char *name) {
    const char *slash = strrchr(name, '/');
    const char *own = snake_case(slash ? slash + 1 : name);
    /* 404 or 256 is no running number. */
    if (g_regex_match_simple("(?<!\\d)[1-9]\\d\\d", own, G_REGEX_RAW, 0)) return false;
    g_auto(GStrv) words = g_strsplit_set(own, "_0123456789", 0);
    bool has_placeholder = false;
    for (char **word = words; *word; word++) {
        if (**word && !words_contain(PLACEHOLDERS, *word)) return false;
        has_placeholder |= **word != '\0';
    }
    return has_placeholder;
}

/* Where tests are listed by hand, one may be left out. */
static void report_unlisted(const Facts *facts, GHashTable *listing_files) {
    GHashTable *mentioned = pool_names();
    EACH (symbol, facts->symbols)
        EACH (mention, symbol->mentions) g_hash_table_add(mentioned, (gpointer)mention.key);
    EACH (symbol, facts->symbols)
        if (symbol->is_function && !symbol->is_from_macro && !symbol->is_kept &&
            g_str_has_prefix(symbol->name, "test_") && g_hash_table_contains(listing_files, symbol->file) &&
            !g_hash_table_contains(mentioned, symbol->key))
            finding_at(symbol->at, "%s is named like a test, but nothing runs it", symbol->name);
}

size_t validate_test_naming(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    TestCases tests = facts_tests(facts);
    GHashTable *files = pool_addresses(), *listing_files = pool_addresses();
    EACH (test, tests) {
        const File *file = test.body->file;
        if (!file->is_owned) continue;
        if (g_hash_table_add(files, (gpointer)file) && !file->is_test)
            finding_at(test.body->at, "this file holds tests, so %s",
                       project->config->tests.count ? "'validate.tests' must cover it"
                                                    : "name it *_test.c or move it to a folder tests");
        if (!test.body->is_from_macro) g_hash_table_add(listing_files, (gpointer)file);
        if (says_nothing(test.name))
            finding_at(test.body->at, "the name %s does not say what the test shows", test.name);
    }
    report_unlisted(facts, listing_files);
    return tests.count;
}
