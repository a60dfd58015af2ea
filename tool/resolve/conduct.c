/* What checks may assume of each method: whether its result is a status, and when it may be called. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

#define FAILURE_CONTRACTS                                                                       \
    "errors wrapped-via atomic ctx retryable validates scope lifecycle-after-close crdt-merge " \
    "read-after-write phase flushes resets clean-failure"
#define STATUS_SHAPES                                                                                     \
    "Reader ReaderWithBool Lookup MultiReader BatchReader Writer CompositeWriter MultiArgWriter Deleter " \
    "StreamConsumer MultiAggregator Lifecycle PoisonAccessor"

const Assertion *assertion_of(const Interface *interface, const Directive *directive) {
    const Argument *name = asserted_function(directive);
    if (!name) return NULL;
    Names words = {0};
    EACH (argument, directive->arguments)
        if (argument->kind == ARGUMENT_TEXT) PUSH(words, argument_text(argument));
    const Method *function = method_named(interface, name);
    if (function && function->uncallable && !function->broken) error_at(name->at, "%s", function->uncallable);
    return NEW(Assertion, name->text, words.count ? names_join(words, " ") : NULL, directive->at, function);
}

static size_t count_roles(const Method *method, bool inputs) {
    size_t count = 0;
    EACH (role, method->call.roles) count += (role->passing == PASS_INPUT) == inputs;
    return count;
}

/* Where every declared error is negative, a positive result may be a count. */
static const char *success_of(const Interface *interface, const Method *method) {
    if (method->nature == NATURE_BATCHES)
        return pool_format("$ret == 0 || $ret == $in.len / sizeof(%s)",
                           ctype_spelling(ctype_pointee(plain_parameters(interface, method).items[0])));
    bool negative = false;
    EACH (directive, method->directives)
        EACH (argument, directive->arguments) {
            if (directive->id != DIRECTIVE_ERRORS) continue;
            if (*argument->text != '-') return NULL;
            negative = true;
        }
    return negative ? "$ret >= 0" : NULL;
}

static void judge_result(const Interface *interface, Method *method) {
    const Directive *order = method_directive(method, DIRECTIVE_ORDER_AFTER);
    bool gives_outputs = count_roles(method, false) > 0;
    if (method->asserts || method->acquire || method_declares(method, FAILURE_CONTRACTS) ||
        directive_keyed(order, "else") || method_has_shape(method, STATUS_SHAPES) ||
        (gives_outputs && method_has_shape(method, "Aggregator")) ||
        (method->is_read_back && (gives_outputs || method->call.result == RESULT_BOOL)))
        assume_status(method, success_of(interface, method));
}

static bool has_domain(const Method *method) {
    EACH (role, method->call.roles)
        if (role->domain || role->sample.name) return true;
    return false;
}

bool method_skips(const Method *method, const char *check) {
    EACH (directive, method->directives)
        if (directive->id == DIRECTIVE_SKIP && same(directive_word(directive), check)) return true;
    return false;
}

/* `wants_workload`: some contract means nothing unless the state moves. A method that nothing describes then
 * joins in if it can refuse, or if its valid inputs are known. */
static Nature nature_of(const Method *method, bool wants_workload) {
    const Template *template = method->call.template;
    if (method->asserts || method->acquire || method->is_helper || template_uses(template, "other") ||
        method_skips(method, "smoke") || method_declares(method, "lifecycle-after-close phase resets"))
        return NATURE_UNKNOWN;
    if (method_declares(method, "pure cacheable concurrent-readers")) return NATURE_READS;
    bool moves = method_declares(method, "monotonic sideeffect");
    if (!moves && method_has_shape(method, READER_SHAPES " " GETTER_SHAPES " StreamReader"))
        return NATURE_READS;
    if (moves || method_has_shape(method, WRITER_SHAPES)) return NATURE_WRITES;
    if (method->is_read_back) return NATURE_READS;
    if (!count_roles(method, true)) return NATURE_UNKNOWN;
    if (method_declares(method,
                        "idempotent read-after-write atomic clean-failure validates concurrent copied"))
        return NATURE_WRITES;
    return wants_workload && (method->call.result != RESULT_VOID || has_domain(method)) ? NATURE_WRITES
                                                                                        : NATURE_UNKNOWN;
}

static void mark_partition(Header *header, const Interface *interface, const Method *method) {
    EACH (name, interface->partitions) {
        Role *role = NULL;
        argument_named(header, interface, method, name, &role);
        if (role && method->verb && role->passing == PASS_INPUT && !words_contain("key val", role->name))
            role->partitions = true;
    }
}

static void read_directives(Interface *interface, Directives directives) {
    EACH (directive, directives) {
        guint64 duration = 0;
        if (directive->id == DIRECTIVE_EVENTUALLY && duration_parse(directive_word(directive), &duration))
            interface->settles_in = MAX(interface->settles_in, duration);
        if (directive->id == DIRECTIVE_INVARIANT && asserted_function(directive))
            PUSH(interface->invariants, assertion_of(interface, directive));
    }
}

/* A member that is only reached through $self has nowhere to keep an instance's state. */
static bool takes_receiver(const Interface *interface, const Method *method) {
    size_t uses = 0;
    EACH (use, method->call.template->uses) uses += same(use->role, "self");
    return uses > (interface->layout.table && method->call.template->callee.is_member);
}

void resolve_conduct(Header *header, Interface *interface) {
    bool has_receiver = false, wants_workload = directives_find(interface->directives, DIRECTIVE_INVARIANT);
    read_directives(interface, interface->directives);
    EACH (method, interface->methods) {
        const Directive *close = method_directive(method, DIRECTIVE_LIFECYCLE_AFTER_CLOSE);
        Method *reader = close ? g_hash_table_lookup(interface->method_by_name, directive_word(close)) : NULL;
        if (reader && !reader->uncallable && !method_has_verb(reader))
            assume_status(reader, success_of(interface, reader));
        wants_workload |= method_declares(method, "monotonic bounded invariant crdt-merge");
        read_directives(interface, method->directives);
    }
    EACH (method, interface->methods) {
        if (method->uncallable) continue;
        has_receiver |= takes_receiver(interface, method);
        mark_partition(header, interface, method);
        method->call.cause = directive_keyed(method_directive(method, DIRECTIVE_WRAPPED_VIA), "cause");
        if (method_has_verb(method)) continue;
        judge_result(interface, method);
        if (method->nature != NATURE_BATCHES) method->nature = nature_of(method, wants_workload);
    }
    interface->singleton = !has_receiver || directives_find(interface->directives, DIRECTIVE_SINGLETON);
}
