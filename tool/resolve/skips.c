/* The `skip` directive: finds the checks that each switches off, and reports one that has none. */
#include "resolve/planner.h"

#include "resolve/codec.h"
#include "support/diagnostic.h"
#include "support/words.h"

#define MODEL_CHECKS \
    "smoke read-after-write overwrite miss add delete-removes count clear leaks order end stream"
/* Whether these exist depends on much, so a needless skip of one is no mistake. */
#define IMPLICIT_CHECKS                                                                            \
    "out-of-memory buffer-sizes outputs-written isolation allocator-honoured members model shape " \
    "sequences exhaustive laws agrees corpus workload linearizable hot-path concurrent-4 "         \
    "schedules scenario recovery campaign traces produced generated rollout"

/* `skip latency` covers `latency-within-1ms`, and `skip each` covers `each/RED`. */
static const char *kind_of(const Check *check) {
    const char *budget = strstr(check->name, "-within-");
    if (g_str_has_prefix(check->name, "cross-")) return "cross";
    if (!budget) budget = strchr(check->name, '/');
    return budget ? pool_span(check->name, (size_t)(budget - check->name)) : check->name;
}

static Names known_checks(void) {
    Names names = words_split(MODEL_CHECKS " " CODEC_CHECKS " " IMPLICIT_CHECKS);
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

/* The checks of tier 1, of tiers 2 and 3, of tier 4, of a codec, and the three kinds of tier 5. */
typedef struct {
    CheckRange tiers[7];
} Scope;

static GHashTable *skippable_names(Scope scope) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(scope.tiers); i++)
        EACH (check, scope.tiers[i]) {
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

static void switch_off(Check *check, GHashTable *skips) {
    const Directive *skip = g_hash_table_lookup(skips, check->name);
    if (!skip) skip = g_hash_table_lookup(skips, kind_of(check));
    if (!skip && g_str_has_prefix(check->name, "mixed/")) skip = g_hash_table_lookup(skips, "concurrent-4");
    if (!skip && same(check->name, "schedules")) skip = g_hash_table_lookup(skips, "linearizable");
    if (!skip && same(check->name, "recovery")) skip = g_hash_table_lookup(skips, "durable-kill");
    if (!skip) return;
    check->skipped = pool_format("switched off: %s", argument_text(skip->arguments.items[1]));
    check->waived = true;
}

static void apply_skips(const Interface *interface, const Method *method, Directives directives,
                        Scope scope) {
    if (!directives_find(directives, DIRECTIVE_SKIP)) return;
    g_autoptr(GHashTable) skippable = skippable_names(scope);
    report_idle_skips(interface, method, directives, skippable);
    g_autoptr(GHashTable) skips = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (directive, directives)
        if (directive->id == DIRECTIVE_SKIP)
            g_hash_table_insert(skips, (gpointer)directive_word(directive), (gpointer)directive);
    for (size_t i = 0; i < G_N_ELEMENTS(scope.tiers); i++)
        EACH (check, scope.tiers[i]) switch_off(check, skips);
}

/* A subject's skips are only checked here; the runtime applies them. */
static void check_subject_skips(const Interface *interface, Scope scope) {
    g_autoptr(GHashTable) skippable = NULL;
    EACH (subject, interface->subjects) {
        if (!directives_find(subject->directives, DIRECTIVE_SKIP)) continue;
        if (!skippable) skippable = skippable_names(scope);
        report_idle_skips(interface, NULL, subject->directives, skippable);
    }
}

/* Takes the method's checks off the front of `rest`. */
static CheckRange take_own(CheckRange *rest, const Method *method) {
    CheckRange own = {rest->items, 0};
    for (; rest->count && (*rest->items)->method == method; rest->items++, rest->count--) own.count++;
    return own;
}

void plan_skips(const Interface *interface) {
    Scope all = {{{interface->checks.items, interface->checks.count},
                  {interface->searches.items, interface->searches.count},
                  {interface->benches.items, interface->benches.count},
                  {interface->codec_checks.items, interface->codec_checks.count},
                  {interface->simulations.items, interface->simulations.count},
                  {interface->replays.items, interface->replays.count},
                  {interface->rollouts.items, interface->rollouts.count}}},
          rest = all;
    apply_skips(interface, NULL, interface->directives, all);
    EACH (method, interface->methods)
        apply_skips(interface, method, method->directives,
                    (Scope){{take_own(&rest.tiers[0], method),
                             {0},
                             take_own(&rest.tiers[2], method),
                             take_own(&rest.tiers[3], method)}});
    check_subject_skips(interface, all);
}
