/* The `skip` directive: finds the checks that each switches off, and reports one that has none. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

#define MODEL_CHECKS \
    "smoke read-after-write overwrite miss add delete-removes count clear leaks order end stream"
/* Whether these exist depends on much, so a needless skip of one is no mistake. */
#define IMPLICIT_CHECKS                                                                            \
    "out-of-memory buffer-sizes outputs-written isolation allocator-honoured members model shape " \
    "sequences exhaustive laws agrees corpus workload linearizable"

/* `skip latency` covers `latency-within-1ms`, and `skip each` covers `each/RED`. */
static const char *kind_of(const Check *check) {
    const char *budget = strstr(check->name, "-within-");
    if (g_str_has_prefix(check->name, "cross-")) return "cross";
    if (!budget) budget = strchr(check->name, '/');
    return budget ? pool_span(check->name, (size_t)(budget - check->name)) : check->name;
}

static Names known_checks(void) {
    Names names = words_split(MODEL_CHECKS " " IMPLICIT_CHECKS);
    for (size_t i = 0; i < DIRECTIVE_COUNT; i++)
        if (vocabulary[i].check) PUSH(names, vocabulary[i].check);
    return names;
}

static void report_idle_skip(const Interface *interface, const Method *method, const Argument *name) {
    if (messages_exhausted() || words_contain(IMPLICIT_CHECKS, name->text) ||
        (method && (method->broken || same(name->text, "leaks"))))
        return;
    Names known = known_checks();
    if (!names_contain(known, name->text)) {
        error_at(name->at, "unknown check '%s'%s", name->text, nearest_hint(name->text, known));
        return;
    }
    Names owners = {0};
    EACH (check, interface->checks)
        if (check->method && same(kind_of(check), name->text)) PUSH(owners, check->method->name);
    error_at(name->at, "'%s' has no check '%s' to skip%s%s", method ? method->name : interface->name,
             name->text, owners.count ? "; it is a check of " : "", names_join(owners, " and "));
}

typedef struct {
    Check **items;
    size_t count;
} CheckRange;

static GHashTable *skippable_names(CheckRange checks) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (check, checks) {
        g_hash_table_add(names, (gpointer)check->name);
        g_hash_table_add(names, (gpointer)kind_of(check));
    }
    return names;
}

static void report_idle_skips(const Interface *interface, const Method *method, Directives directives,
                              GHashTable *skippable) {
    EACH (directive, directives)
        if (directive->id == DIRECTIVE_SKIP && !g_hash_table_contains(skippable, directive_word(directive)))
            report_idle_skip(interface, method, directive->arguments.items[0]);
}

static void apply_skips(const Interface *interface, const Method *method, Directives directives,
                        CheckRange checks) {
    if (!directives_find(directives, DIRECTIVE_SKIP)) return;
    g_autoptr(GHashTable) skippable = skippable_names(checks);
    if (checks.items != interface->searches.items)
        report_idle_skips(interface, method, directives, skippable);
    g_autoptr(GHashTable) skips = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (directive, directives)
        if (directive->id == DIRECTIVE_SKIP)
            g_hash_table_insert(skips, (gpointer)directive_word(directive), (gpointer)directive);
    EACH (check, checks) {
        const Directive *skip = g_hash_table_lookup(skips, check->name);
        if (!skip) skip = g_hash_table_lookup(skips, kind_of(check));
        if (!skip) continue;
        check->skipped = pool_format("switched off: %s", argument_text(skip->arguments.items[1]));
        check->waived = true;
    }
}

/* A subject's skips are only checked here; the runtime applies them. */
static void check_subject_skips(const Interface *interface, CheckRange checks) {
    g_autoptr(GHashTable) skippable = NULL;
    EACH (subject, interface->subjects) {
        if (!directives_find(subject->directives, DIRECTIVE_SKIP)) continue;
        if (!skippable) skippable = skippable_names(checks);
        report_idle_skips(interface, NULL, subject->directives, skippable);
    }
}

void plan_skips(const Interface *interface) {
    CheckRange all = {interface->checks.items, interface->checks.count};
    apply_skips(interface, NULL, interface->directives, all);
    apply_skips(interface, NULL, interface->directives,
                (CheckRange){interface->searches.items, interface->searches.count});
    size_t end = 0;
    EACH (method, interface->methods) {
        size_t first = end;
        while (end < all.count && all.items[end]->method == method) end++;
        apply_skips(interface, method, method->directives, (CheckRange){all.items + first, end - first});
    }
    check_subject_skips(interface, all);
}
