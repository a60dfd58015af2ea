/* Lists an interface's tier 2 and tier 3 checks, and finds the methods that only a model can call. */
#include "resolve/planner.h"

#include "resolve/codec.h"
#include "resolve/steps.h"
#include "support/words.h"

static const Method *first_with(const Interface *interface, const char *verbs) {
    EACH (method, interface->methods)
        if (method_is(method, verbs) && (!method->uncallable || method->needs_model)) return method;
    return NULL;
}

void resolve_model_methods(Interface *interface) {
    const Method *opener = first_with(interface, "begin");
    const CType *transaction = opener ? opener->call.handle_type : NULL;
    EACH (method, interface->methods) {
        method->watches = method_declares(method, "monotonic") && !method_declares(method, "sideeffect") &&
                          has_const_receiver(interface, method);
        if (method->uncallable || !method_has_verb(method)) continue;
        const CType *handle = method->call.handle_type;
        bool ends = method_is(method, "begin commit abort");
        method->shares_handle = !ends && transaction && handle && ctype_alike(handle, transaction);
        method->in_transaction = !ends && opener && (method->shares_handle || method->after == opener);
        if (opener && method->after == opener) method->after = NULL; /* the model opens one each time */
        method->needs_model = method->verb->needs_model || method->in_transaction ||
                              (method_is(method, "pop peek") &&
                               (call_role(&method->call, "n") || call_role(&method->call, "off")));
        if (method_is(method, CODEC_VERBS))
            method->uncallable = "it is part of a codec, so testkit_add_codec checks it";
        else if (method->needs_model)
            method->uncallable = "only a model knows when it may be called, so testkit_add_model checks it";
        else if (handle && !method->acquire && !method_is(method, "first next"))
            method->uncallable = "nothing makes its $h; mark the method that does with 'op begin'";
    }
}

bool method_is_left_out(const Method *method) {
    return method->is_helper || method->asserts || method_is(method, CODEC_VERBS) ||
           method_skips(method, "model") || method_declares(method, "deprecated");
}

/* A method that starts or ends something may not be one to repeat. */
bool method_is_compared(const Method *method) {
    if (method->uncallable || method_has_verb(method) || method->acquire || method->call.callback ||
        template_uses(method->call.template, "other") || method->nature == NATURE_BATCHES)
        return false;
    return method->nature != NATURE_UNKNOWN ||
           (!words_contain("Lifecycle VoidLifecycle", method->shape) && !method_skips(method, "smoke") &&
            !method_declares(method, "lifecycle-after-close") &&
            !words_contain("PointerReader", method->shape));
}

static Check *add(Interface *interface, const char *name, unsigned tier) {
    Check *check = NEW(Check, .name = name, .at = interface->at, .tier = tier);
    PUSH(interface->searches, check);
    return check;
}

/* Its terms are the methods that threads call, each with the words of its directive. */
static void plan_linearizable(Interface *interface) {
    Terms *terms = pool_alloc(sizeof *terms);
    Location at = interface->at;
    EACH (method, interface->methods) {
        const Directive *directive = method_concurrency(interface, method);
        if (!directive || method_is_left_out(method) || method_skips(method, "concurrent") ||
            method_skips(method, "linearizable"))
            continue;
        Names words = {0};
        EACH (flag, directive->arguments) PUSH(words, flag->text);
        if (!terms->methods.count) at = directive->at;
        PUSH(terms->methods, method);
        PUSH(terms->words, names_join(words, " "));
    }
    if (!terms->methods.count) return;
    Check *check = add(interface, "linearizable", 3);
    check->at = at;
    check->terms = terms;
}

static bool is_fuzzed(const Interface *interface) {
    EACH (method, interface->methods)
        if (method_directive(method, DIRECTIVE_FUZZ)) return true;
    return directives_find(interface->directives, DIRECTIVE_FUZZ);
}

/* Then a search would have nothing to call. */
static bool is_only_codec(const Interface *interface) {
    EACH (method, interface->methods)
        if (!method_is_left_out(method) && !method_is(method, "free")) return false;
    return first_with(interface, CODEC_VERBS);
}

void plan_model(Interface *interface) {
    bool has_reference = first_with(interface, "put add push alloc write"), has_unknown_writer = false;
    EACH (method, interface->methods)
        has_unknown_writer |= (method->nature == NATURE_WRITES ||
                               (method->nature == NATURE_UNKNOWN && !method_has_verb(method) &&
                                method_declares(method, "bounded"))) &&
                              !method->uncallable && !method_is_left_out(method);
    if (has_reference) add(interface, "sequences", 2);
    if (has_reference) add(interface, "exhaustive", 2);
    if (!has_reference || has_unknown_writer) add(interface, "laws", 2);
    if (!has_reference && !interface->singleton) add(interface, "agrees", 2);
    if (is_fuzzed(interface)) add(interface, "corpus", 2)->kind = has_reference ? NULL : "lawful-corpus";
    if (is_fuzzed(interface) && has_reference && has_unknown_writer) add(interface, "lawful-corpus", 2);
    add(interface, "workload", 3)->kind = has_reference ? NULL : "lawful-workload";
    plan_linearizable(interface);
    if (is_only_codec(interface))
        EACH (check, interface->searches) check->skipped = "it is a codec, so testkit_add_codec checks it";
}

bool method_keeps_laws(const Method *method) {
    return method->needs_model && method_is(method, "alloc realloc read write truncate");
}

/* These hold after any history, so a search holds every step to them. */
bool check_is_law(const Check *check) {
    const Method *method = check->method;
    bool is_left_to_model = method && method_keeps_laws(method) && check->skipped == method->uncallable;
    return (!check->skipped || is_left_to_model) &&
           words_contain("leaks pure idempotent monotonic bounded atomic out-of-memory emptiness",
                         check->kind ? check->kind : check->name);
}
