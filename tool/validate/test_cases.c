/* Finds tests by what their macros expand to, so that a project's own wrappers count too. */
#include "validate/test_cases.h"

#include "support/words.h"

bool is_skip(const char *function) { return words_contain("criterion_skip_test tk_skip _skip", function); }

/* Several programs may have a function of this name: the one beside its registration is meant. */
static const Symbol *nearest(const Facts *facts, const Registration *registration, const char *key) {
    Symbols symbols = facts_symbols(facts, key);
    EACH (symbol, symbols)
        if (symbol->file == registration->owner->file) return symbol;
    return symbols.count == 1 ? symbols.items[0] : NULL;
}

static const Symbol *named(const Facts *facts, const Registration *registration, const char *name) {
    return nearest(facts, registration, facts_key(facts, registration->owner->file->path, name));
}

static void add_hook(const Facts *facts, const Registration *registration, const char *field,
                     Symbols *hooks) {
    const Symbol *hook = nearest(facts, registration, registration_field(registration, field).key);
    if (hook) PUSH(*hooks, hook);
}

static void take_options(const Facts *facts, const Registration *options, TestCase *test) {
    add_hook(facts, options, "init", &test->setups);
    add_hook(facts, options, "fini", &test->teardowns);
    test->is_disabled |= registration_field(options, "disabled").number != 0;
    test->expects_end |= registration_field(options, "signal").number != 0 ||
                         registration_field(options, "exit_code").is_number;
}

static TestCase criterion_test(const Facts *facts, const Registration *options, GHashTable *by_owner) {
    TestCase test = {.name = registration_field(options, "identifier_").text};
    const char *slash = test.name ? strchr(test.name, '/') : NULL;
    if (!slash) return test;
    const char *suite = pool_span(test.name, (size_t)(slash - test.name));
    test.body = named(facts, options, pool_format("tk_body_%s_%s", suite, slash + 1));
    if (!test.body) test.body = named(facts, options, pool_format("%s_%s_impl", suite, slash + 1));
    take_options(facts, options, &test);
    const Registration *shared = g_hash_table_lookup(by_owner, pool_format("suite_%s_extra", suite));
    if (shared) take_options(facts, shared, &test);
    return test;
}

static TestCase cmocka_test(const Facts *facts, const Registration *entry) {
    TestCase test = {.body = nearest(facts, entry, registration_field(entry, "test_func").key)};
    if (test.body) test.name = test.body->name;
    add_hook(facts, entry, "setup_func", &test.setups);
    add_hook(facts, entry, "teardown_func", &test.teardowns);
    return test;
}

static TestCase fixture_check(const Facts *facts, const Registration *entry) {
    const char *interface = registration_field(entry, "interface").text,
               *method = registration_field(entry, "detail").text,
               *name = registration_field(entry, "name").text;
    if (!interface || !method || !name) return (TestCase){0};
    return (TestCase){pool_format("%s/%s/%s", interface, method, name),
                      .body = named(facts, entry, pool_format("tk_%s_check_%s_%s", interface, method, name))};
}

TestCases facts_tests(const Facts *facts) {
    GHashTable *by_owner = pool_names(), *bodies = pool_addresses();
    EACH (entry, facts->registrations) g_hash_table_insert(by_owner, (gpointer)entry.owner->name, entry_at);
    TestCases tests = {0};
    EACH (entry, facts->registrations) {
        TestCase test = same(entry.type, "CMUnitTest")         ? cmocka_test(facts, &entry)
                        : same(entry.type, "tk_fixture_entry") ? fixture_check(facts, &entry)
                                                               : criterion_test(facts, &entry, by_owner);
        if (test.body && g_hash_table_add(bodies, (gpointer)test.body)) PUSH(tests, test);
    }
    return tests;
}
