/* The lifecycle and durability checks. Each is there only when its directive or its hook is. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

/* The fixture is not known here, so the runtime leaves these out unless it has the hook. For `durable` it
 * asks whether the subject is a TK_DURABLE_SUBJECT. */
static const struct {
    const char *hook, *checks;
} by_hook[] = {
    {"durable", "durable durable-kill"},
    {"read_clock", "clock-recovered"},
    {"schedule", "deliveries-recovered"},
    {"plugin", "load"},
    {"connection", "connection connection-names"},
    {"bad_config", "bad-config"},
    {"bad_seed", "bad-seed"},
    {"bad_input", "bad-input"},
    {"check_output", "valid-outputs"},
    {"break_create", "failed-create"},
};

static Check *add(Planner *planner, const char *name, Location at) {
    Check *check = NEW(Check, .name = name, .at = at);
    PUSH(planner->interface->checks, check);
    return check;
}

static void add_latent(Planner *planner, const char *name, const char *hook) {
    Check *check = add(planner, name, planner->interface->at);
    check->only_with = hook;
    check->latent = true;
}

/* Where a version is a macro, the runtime compares instead. */
static void expect_below(const Argument *low, const Argument *high) {
    gint64 left = 0, right = 0;
    if (g_ascii_string_to_signed(low->text, 10, G_MININT64, G_MAXINT64, &left, NULL) &&
        g_ascii_string_to_signed(high->text, 10, G_MININT64, G_MAXINT64, &right, NULL) && left >= right)
        error_at(low->at, "'versions' needs old < current < future, but %s=%s and %s=%s", low->key, low->text,
                 high->key, high->text);
}

static const Terms *version_terms(const Planner *planner, const Directive *directive) {
    const Argument *current = directive_keyed(directive, "current"),
                   *future = directive_keyed(directive, "future");
    Terms *terms = NEW(Terms, .assertion = NULL);
    PUSH(terms->numbers, current->text);
    PUSH(terms->numbers, future->text);
    expect_below(current, future);
    EACH (argument, directive->arguments) {
        check_constant(planner->header->unit, argument);
        if (!same(argument->key, "old")) continue;
        expect_below(argument, current);
        PUSH(terms->numbers, argument->text);
    }
    return terms;
}

static const Terms *export_terms(const Planner *planner, const Directive *directive) {
    (void)planner;
    Terms *terms = NEW(Terms, .assertion = NULL);
    EACH (symbol, directive->arguments) {
        if (names_contain(terms->words, symbol->text))
            error_at(symbol->at, "'%s' is named twice", symbol->text);
        PUSH(terms->words, symbol->text);
    }
    return terms;
}

/* Directives of a subject, or of the interface and so of all its subjects. */
static const struct {
    DirectiveId id;
    const char *checks;
    const Terms *(*terms)(const Planner *planner, const Directive *directive);
} by_directive[] = {
    {DIRECTIVE_DURABLE, "durable durable-kill", NULL},
    {DIRECTIVE_VERSIONS, "upgrade future-version", version_terms},
    {DIRECTIVE_EXPORTS, "exports", export_terms},
    {DIRECTIVE_CONFINED, "confined own-files", NULL},
    {DIRECTIVE_BACKGROUND, "background", NULL},
};

static void plan_promises(Planner *planner, const Subject *subject) {
    Directives shared = planner->interface->directives;
    for (size_t i = 0; i < G_N_ELEMENTS(by_directive); i++) {
        const Directive *directive =
            directives_find(subject ? subject->directives : shared, by_directive[i].id);
        if (!directive) continue;
        if (subject && directives_find(shared, directive->id))
            error_at(directive->at, "'%s' stands on the interface already, and so holds for every subject",
                     directive->spec->name);
        const Terms *terms = by_directive[i].terms ? by_directive[i].terms(planner, directive) : NULL;
        EACH (name, words_split(by_directive[i].checks)) {
            Check *check = add(planner, name, directive->at);
            check->subject = subject;
            check->terms = terms;
            if (!planner->frees && words_contain("background own-files", name))
                check->skipped = "it needs the method that frees the subject: mark it with 'op free'";
        }
    }
}

static void plan_operations(Planner *planner) {
    Terms *terms = NEW(Terms, .assertion = NULL);
    GHashTable *owners = pool_names();
    EACH (method, planner->interface->methods) {
        const Directive *directive = method_directive(method, DIRECTIVE_OPERATION);
        if (!directive) continue;
        const char *name =
            directive->arguments.count ? argument_text(directive->arguments.items[0]) : method->name;
        const char *owner = g_hash_table_lookup(owners, name);
        if (owner) error_at(directive->at, "'%s' is the operation '%s' already", owner, name);
        g_hash_table_insert(owners, (gpointer)name, (gpointer)method->name);
        if (!terms->methods.count) add(planner, "operations", directive->at)->terms = terms;
        PUSH(terms->methods, method);
        PUSH(terms->words, name);
    }
    if (!terms->methods.count) add_latent(planner, "operations", "operations");
}

/* The methods that refuse a call before the start must refuse one after the stop. */
static const Terms *guarded_terms(const Interface *interface) {
    Terms *terms = NEW(Terms, .assertion = NULL);
    EACH (method, interface->methods)
        if (method->after && method_in_phase(method->after, "start") &&
            !method_directive(method, DIRECTIVE_PHASE) &&
            directive_keyed(method_directive(method, DIRECTIVE_ORDER_AFTER), "else"))
            PUSH(terms->methods, method);
    return terms->methods.count ? terms : NULL;
}

static void plan_phases(Planner *planner) {
    Check *check = NULL;
    GHashTable *owners = pool_names();
    EACH (method, planner->interface->methods) {
        const Directive *directive = method_directive(method, DIRECTIVE_PHASE);
        if (!directive) continue;
        const char *phase = directive_word(directive), *owner = g_hash_table_lookup(owners, phase);
        if (owner) error_at(directive->at, "'%s' is the phase '%s' already", owner, phase);
        if (method_has_verb(method))
            error_at(directive->at, "'%s' has the verb '%s', so it cannot be a phase", method->name,
                     method->verb->name);
        g_hash_table_insert(owners, (gpointer)phase, (gpointer)method->name);
        if (!check) check = add(planner, "phases", directive->at);
        if (method->uncallable) check->skipped = method->uncallable;
    }
    if (check) check->terms = guarded_terms(planner->interface);
}

void plan_lifecycle(Planner *planner) {
    plan_phases(planner);
    plan_operations(planner);
    plan_promises(planner, NULL);
    EACH (subject, planner->interface->subjects) plan_promises(planner, subject);
    for (size_t i = 0; i < G_N_ELEMENTS(by_hook); i++)
        EACH (name, words_split(by_hook[i].checks)) add_latent(planner, name, by_hook[i].hook);
}
