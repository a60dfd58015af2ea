/* Lists an interface's tier 4 checks: a benchmark of each method, and the gates that directives ask for. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

enum { MOST_PERCENTILES = 16 };

static Check *add(Interface *interface, const Method *method, const char *name, Location at) {
    Check *check = NEW(Check, .name = name, .method = method, .at = at, .tier = 4);
    const Directive *deprecated = method ? method_directive(method, DIRECTIVE_DEPRECATED) : NULL;
    for (const Method *needed = method; needed && !check->skipped; needed = needed->after)
        check->skipped = needed->needs_model ? NULL : needed->uncallable;
    if (deprecated)
        check->skipped =
            pool_format("'%s' is deprecated; use '%s'", method->name, directive_word(deprecated));
    check->waived = deprecated;
    if (method && method->acquire) check->terms = lease_terms(method);
    PUSH(interface->benches, check);
    return check;
}

static const char *nanoseconds(const char *text) {
    guint64 duration = 0;
    duration_parse(text, &duration);
    return pool_format("%" G_GUINT64_FORMAT, duration);
}

/* p999 is the 99.9th. */
static const char *percent_of(const Argument *ceiling) {
    const char *digits = ceiling->key + 1;
    if (strlen(digits) <= 2 || same(digits, "100")) return digits;
    if (!g_str_has_prefix(digits, "99") || strlen(digits) > 6)
        error_at(ceiling->at, "'%s' is no percentile; they are p1 to p100, and p999 for 99.9, up to p999999",
                 ceiling->key);
    return pool_format("99.%s", digits + 2);
}

static void add_gate(Interface *interface, const Method *method, const Directive *directive) {
    const char *kind = directive->spec->check;
    bool is_many = directive->id == DIRECTIVE_PERCENTILES;
    Check *check =
        add(interface, method, is_many ? kind : pool_format("%s-within-%s", kind, directive_word(directive)),
            directive->at);
    Terms *terms = check->terms ? (Terms *)check->terms : NEW(Terms, .assertion = NULL);
    check->kind = kind;
    check->terms = terms;
    if (directive->arguments.count > MOST_PERCENTILES)
        error_at(directive->at, "there may be %d percentiles at most", MOST_PERCENTILES);
    EACH (argument, directive->arguments) {
        if (is_many) PUSH(terms->numbers, percent_of(argument));
        PUSH(terms->numbers,
             is_many || directive->id == DIRECTIVE_LATENCY ? nanoseconds(argument->text) : argument->text);
    }
    if (is_many) PUSH(terms->numbers, "0");
}

/* One producer and one consumer are not four threads, and a walk or a lease is not one call. */
static bool suits_crowd(const Interface *interface, const Method *method) {
    const Directive *concurrent = method_concurrency(interface, method);
    if (concurrent ? directive_has_flag(concurrent, "spsc")
                   : !method_directive(method, DIRECTIVE_CONCURRENT_READERS))
        return false;
    return !method->acquire && !method->in_transaction && !method->call.callback &&
           !method->call.handle_type &&
           (method_is(method, "put add get has del count push pop peek space skip alloc realloc release size "
                              "read write sync") ||
            method->nature == NATURE_READS || method->nature == NATURE_WRITES);
}

bool directive_is_budget(const Directive *directive) {
    return words_contain("allocs instructions latency percentiles", directive->spec->name);
}

bool method_has_budget(const Method *method) {
    EACH (directive, method->directives)
        if (directive_is_budget(directive)) return true;
    return false;
}

void plan_bench(Interface *interface) {
    Terms *mix = NEW(Terms, .assertion = NULL);
    EACH (method, interface->methods) {
        if (method->is_helper || method->asserts) continue;
        Check *hot = add(interface, method, "hot-path", method->at);
        if (!hot->skipped && method_skips(method, "smoke") && !method_has_verb(method) &&
            !method_has_budget(method)) {
            hot->skipped = "its 'smoke' is switched off, so made-up inputs may not suit it";
            hot->waived = true;
        }
        if (!hot->skipped && suits_crowd(interface, method)) {
            add(interface, method, "concurrent-4", method->at);
            if (method_concurrency(interface, method) && !method_skips(method, "concurrent-4"))
                PUSH(mix->methods, method);
        }
        EACH (directive, method->directives)
            if (directive_is_budget(directive)) add_gate(interface, method, directive);
    }
    if (mix->methods.count > 1) {
        Check *mixed = add(interface, NULL, "mixed/concurrent-4", interface->at);
        mixed->terms = mix;
    }
    if (!interface->benches.count)
        add(interface, NULL, "hot-path", interface->at)->skipped = "it has no method to measure";
}
