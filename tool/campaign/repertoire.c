/* Decides which methods and subjects cases may use. One that no call of is sure to be sound is left out. */
#include "campaign/composer.h"

#include "support/diagnostic.h"
#include "support/words.h"

#include <math.h>

static bool is_usable(const Repertoire *repertoire, const Method *method) {
    EACH (usable, repertoire->usable)
        if (usable == method) return true;
    return false;
}

const Method *usable_with_verb(const Repertoire *repertoire, const char *verbs, const Method *kin) {
    EACH (method, repertoire->usable)
        if (method_is(method, verbs) && (!kin || kin->group == method->group)) return method;
    return NULL;
}

static bool skips_campaign(Directives directives) {
    EACH (directive, directives)
        if (directive->id == DIRECTIVE_SKIP && same(directive_word(directive), "campaign")) return true;
    return false;
}

static const char *role_problem(const Method *method, const Role *role) {
    if (same(role->name, "ctx")) return "only a fixture makes its $ctx";
    if (role->passing != PASS_INPUT) return NULL;
    const Value *value = role->value;
    bool is_made_by_user = role->sample.name || (value->hooks && value->hooks->generate.name);
    if (role->taken && value->type && is_made_by_user && value->holds_pointer)
        return pool_format("it takes a $%s that a function of yours makes", role->name);
    if (words_contain("n off", role->name) && !role->domain && !method_is(method, "alloc realloc bound"))
        return pool_format("no 'domain' says which $%s is valid", role->name);
    return NULL;
}

static const char *verb_problem(const Method *method) {
    const Call *call = &method->call;
    if (method_is(method, "read write erase truncate skip feed finish") ||
        (method_is(method, "size") && call->block) ||
        (method_is(method, "pop peek") && (call_role(call, "n") || call_role(call, "off"))))
        return "only a model knows which of its calls are valid, and what they may give";
    EACH (role, call->roles)
        if (method_is(method, "push pop peek") && role_has_parts(role) && !call_can_fail(call))
            return "it cannot fail, and nothing says how many bytes are too many";
    if (call->callback && call->callback->buffer) return "its callback is a source of bytes";
    if (method_is(method, "first next seek") &&
        (method->shares_handle || method_directive(method, DIRECTIVE_OPTIONAL)))
        return "its cursor is not always there";
    return NULL;
}

/* Why it cannot be called at all; NULL if it can. */
static const char *call_problem(const Repertoire *repertoire, const Method *method) {
    if (method->uncallable && !method->needs_model) return method->uncallable;
    if (skips_campaign(method->directives) || method_skips(method, "model") ||
        (!method->verb && method_skips(method, "smoke")))
        return "it is switched off";
    if (names_contain(repertoire->recipe.lacks, pool_format(CALL_FEATURE "%s", method->name)))
        return "the clone lacks it";
    EACH (directive, method->directives)
        if (words_contain("deprecated integration-only scope eventually", directive->spec->name))
            return pool_format("it has the directive '%s'", directive->spec->name);
    if (method->is_helper || method->registers || method->acquire || method->nature == NATURE_BATCHES ||
        template_uses(method->call.template, "other"))
        return "only its own checks know how to call it";
    const char *problem = verb_problem(method);
    EACH (role, method->call.roles) problem = problem ? problem : role_problem(method, role);
    return problem;
}

/* Why a case cannot pick it at any time; NULL if it can. */
static const char *move_problem(const Repertoire *repertoire, const Method *method) {
    for (const Method *before = method->after; before; before = before->after)
        if (!is_usable(repertoire, before) || before->needs_model || before->call.handle_type)
            return pool_format("it comes after '%s', which cannot be called first", before->name);
    if (method->in_transaction &&
        (!usable_with_verb(repertoire, "begin", NULL) || !usable_with_verb(repertoire, "commit abort", NULL)))
        return "it needs a transaction";
    if (method_is(method, "first seek") && !usable_with_verb(repertoire, "next", method))
        return "it needs a 'next'";
    if (method_has_verb(method) || method->call.callback) return NULL;
    bool may_repeat = method_is_compared(method) || same(method->shape, "PointerReader") ||
                      method_declares(method, "flushes idempotent");
    return may_repeat && !method_declares(method, "phase lifecycle-after-close")
               ? NULL
               : "it may start or end something; mark it 'pure', 'idempotent' or 'mutator' if it does not";
}

static void add_expressions(const Domain *domain, Names *expressions) {
    if (!domain) return;
    const char *bounds[] = {domain->min, domain->max, domain->min_length, domain->max_length, domain->align};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (bounds[i]) PUSH(*expressions, bounds[i]);
    const Value *element = domain->value;
    while (element->element) element = element->element;
    EACH (choice, domain->oneof)
        if (value_is_number(element)) PUSH(*expressions, choice);
    EACH (field, domain->fields) add_expressions(field, expressions);
}

/* The tool works bounds out, since one such as LONG_MAX would give each side other inputs. */
static bool evaluate_constants(Repertoire *repertoire) {
    const Interface *interface = repertoire->interface;
    const Directive *search = directives_find(interface->directives, DIRECTIVE_SEARCH);
    const Argument *capacity = search ? directive_keyed(search, "capacity") : NULL;
    Names expressions = {0};
    if (capacity) PUSH(expressions, capacity->text);
    EACH (method, repertoire->usable)
        EACH (role, method->call.roles) add_expressions(role->domain, &expressions);
    long double *values = unit_evaluate(interface->values->unit, expressions);
    for (size_t i = 0; i < expressions.count; i++) {
        if (isnan(values[i])) {
            error_at(interface->at, "a campaign needs the value of '%s', which is not a constant",
                     expressions.items[i]);
            return false;
        }
        g_hash_table_insert(repertoire->constants, (gpointer)expressions.items[i], &values[i]);
    }
    repertoire->capacity = capacity ? (size_t)CLAMP(values[0], 1, MAX_CALLS) : MAX_CALLS;
    return true;
}

/* It allows no feature that it can avoid, so its tags are those that every such call has. */
static Composer plainest(const Repertoire *repertoire) {
    return (Composer){.repertoire = repertoire, .functions = pool_text(), .body = pool_text()};
}

static void leave_out(Repertoire *repertoire, const char *name, const char *why) {
    PUSH(repertoire->left_out, pool_format("%s: %s", name, why));
}

static const char *lack_problem(const Repertoire *repertoire, Features needs) {
    Names lacked = feature_names(needs & repertoire->lacks);
    return lacked.count ? pool_format("the clone lacks '%s'", names_join(lacked, "', '")) : NULL;
}

static void drop_lacked(Repertoire *repertoire) {
    Methods kept = {0};
    EACH (method, repertoire->usable) {
        Composer composer = plainest(repertoire);
        write_step(&composer, (Step){method, method->name, .call = &method->call});
        const char *problem = lack_problem(repertoire, composer.tags);
        if (problem) leave_out(repertoire, method->name, problem);
        if (!problem) PUSH(kept, method);
    }
    repertoire->usable = kept;
}

static bool is_prerequisite(const Repertoire *repertoire, const Method *method) {
    EACH (other, repertoire->usable)
        if (other->after == method) return true;
    return method_declares(method, "phase");
}

static void find_moves(Repertoire *repertoire) {
    EACH (method, repertoire->usable) {
        if (method_is(method, "free next begin commit abort realloc release decode")) continue;
        const char *problem = move_problem(repertoire, method);
        Composer composer = plainest(repertoire);
        if (!problem) write_move(&composer, method);
        Features needs = composer.tags | (method->in_transaction ? FEATURE_TRANSACTION : 0);
        if (!problem) problem = lack_problem(repertoire, needs);
        if (!problem)
            PUSH(repertoire->moves, ((Move){method, needs}));
        else if (!is_prerequisite(repertoire, method))
            leave_out(repertoire, method->name, problem);
    }
}

static bool find_subjects(Repertoire *repertoire) {
    const Interface *interface = repertoire->interface;
    const char *wanted = repertoire->recipe.subject;
    Names names = {0};
    EACH (subject, interface->subjects) {
        PUSH(names, subject->name);
        if (wanted && !same(wanted, subject->name)) continue;
        Composer composer = plainest(repertoire);
        write_step(&composer, (Step){.name = subject->name, .call = &subject->call});
        const char *problem = skips_campaign(subject->directives) ? "it is switched off"
                                                                  : lack_problem(repertoire, composer.tags);
        if (problem) leave_out(repertoire, subject->name, problem);
        if (!problem) PUSH(repertoire->subjects, subject);
    }
    if (wanted && !names_contain(names, wanted))
        error_at(NOWHERE, "'%s' has no subject '%s'%s", interface->name, wanted, nearest_hint(wanted, names));
    else if (!names.count && interface->layout.self)
        error_at(interface->at, "a case has no fixture, so '%s' needs a 'subject' directive",
                 interface->name);
    else
        return true;
    return false;
}

static bool check_features(const Repertoire *repertoire) {
    Names known = feature_names(FEATURES_ALL & ~FEATURE_FINGERPRINT),
          showable = feature_names(FEATURES_WITH_FINGERPRINT);
    EACH (method, repertoire->interface->methods) PUSH(known, pool_format(CALL_FEATURE "%s", method->name));
    unsigned errors = error_count();
    EACH (name, repertoire->recipe.lacks)
        if (!names_contain(known, name))
            error_at(NOWHERE, "unknown feature '%s'%s", name, nearest_hint(name, known));
    EACH (name, repertoire->recipe.cannot_show)
        if (!names_contain(showable, name))
            error_at(NOWHERE, "'%s' has no fingerprint; these do: %s", name, names_join(showable, ", "));
    return errors == error_count();
}

const Repertoire *repertoire_new(const Interface *interface, const Recipe *recipe) {
    Repertoire *repertoire = NEW(Repertoire, interface, *recipe, features_named(recipe->lacks),
                                 features_named(recipe->cannot_show), .constants = pool_names());
    if (!check_features(repertoire)) return NULL;
    EACH (method, interface->methods) {
        const char *problem = call_problem(repertoire, method);
        if (!problem)
            PUSH(repertoire->usable, method);
        else if (!method->is_helper)
            leave_out(repertoire, method->name, problem);
    }
    if (!evaluate_constants(repertoire) || !find_subjects(repertoire)) return NULL;
    drop_lacked(repertoire);
    find_moves(repertoire);
    if (repertoire->moves.count && (repertoire->subjects.count || !interface->subjects.count))
        return repertoire;
    error_at(interface->at, "'%s' has nothing that a case can call", interface->name);
    EACH (reason, repertoire->left_out) note_at(NOWHERE, "%s", reason);
    return NULL;
}

Names repertoire_features(const Repertoire *repertoire) {
    Names names = feature_names(FEATURES_ALL);
    EACH (method, repertoire->interface->methods)
        if (!method->is_helper) PUSH(names, pool_format(CALL_FEATURE "%s", method->name));
    return names;
}

Names repertoire_left_out(const Repertoire *repertoire) { return repertoire->left_out; }
