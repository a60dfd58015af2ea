/* The checks that contract directives ask for, with the arguments that each needs. */
#include "resolve/planner.h"

#include "support/diagnostic.h"
#include "support/words.h"

typedef struct {
    Planner *planner;
    const Interface *interface;
    Method *method;
    const Directive *directive;
} Contract;

/* Returns why the check cannot run, or NULL. */
typedef const char *Reader(const Contract *contract, Check *check, Terms *terms);

static const Method *named_method(const Contract *contract) {
    return method_named(contract->interface, contract->directive->arguments.items[0]);
}

static const char *read_nothing(const Contract *contract, Check *check, Terms *terms) {
    (void)contract, (void)check, (void)terms;
    return NULL;
}

static const char *read_status(const Contract *contract, Check *check, Terms *terms) {
    (void)check, (void)terms;
    return call_can_fail(&contract->method->call)
               ? NULL
               : "nothing tells its failure from its success; add a 'status'";
}

static const char *add_error(const Contract *contract, const Argument *error, Terms *terms) {
    const char *name = error->text + (*error->text == '-');
    Declaration *declared = is_identifier(name) ? unit_find(contract->planner->header->unit, name) : NULL;
    check_constant(contract->planner->header->unit, error);
    if (same(name, "NULL") || strpbrk(name, "&*\"$") ||
        (declared && declared->kind != DECLARATION_ENUMERATOR))
        return pool_format("'%s' is not an integer constant", error->text);
    PUSH(terms->numbers, same(name, "false") ? "0" : error->text);
    PUSH(terms->words, error->text);
    return read_status(contract, NULL, NULL);
}

static const char *read_errors(const Contract *contract, Check *check, Terms *terms) {
    (void)check;
    const char *obstacle = NULL;
    EACH (error, contract->directive->arguments)
        if (!error->key && !obstacle) obstacle = add_error(contract, error, terms);
    return obstacle;
}

static const char *read_order(const Contract *contract, Check *check, Terms *terms) {
    const Argument *error = directive_keyed(contract->directive, "else");
    if (!error) check->terms = NULL;
    return error ? add_error(contract, error, terms) : NULL;
}

static const char *read_number(const Contract *contract, Check *check, Terms *terms) {
    (void)check;
    const char *word = directive_word(contract->directive), *low = NULL, *high = NULL;
    guint64 nanoseconds = 0;
    if (contract->directive->id == DIRECTIVE_BOUNDED && range_split(word, &low, &high)) {
        PUSH(terms->numbers, low);
        PUSH(terms->numbers, high);
    } else {
        bool is_duration = contract->directive->arguments.items[0]->kind == ARGUMENT_DURATION &&
                           duration_parse(word, &nanoseconds);
        PUSH(terms->numbers, is_duration ? pool_format("%" G_GUINT64_FORMAT "ULL", nanoseconds) : word);
    }
    return NULL;
}

static const char *read_methods(const Contract *contract, Check *check, Terms *terms) {
    (void)check;
    EACH (argument, contract->directive->arguments) {
        const Method *named = method_named(contract->interface, argument);
        if (!named)
            return pool_format("'%s' is no method of '%s'", argument->text, contract->interface->name);
        if (named->uncallable) return named->uncallable;
        if (contract->directive->id == DIRECTIVE_HOOKS && !named->call.callback)
            return pool_format("'%s' takes no callback", named->name);
        PUSH(terms->methods, named);
    }
    return NULL;
}

static const char *read_partner(const Contract *contract, Check *check, Terms *terms) {
    (void)terms;
    check->partner = named_method(contract);
    return check->partner ? check->partner->uncallable : NULL;
}

static const char *read_after_close(const Contract *contract, Check *check, Terms *terms) {
    const char *obstacle = read_partner(contract, check, terms);
    return obstacle || !check->partner || call_can_fail(&check->partner->call)
               ? obstacle
               : pool_format("nothing tells a failure of '%s' from its success; add 'status closed=...'",
                             check->partner->name);
}

static const char *read_visible(const Contract *contract, Check *check, Terms *terms) {
    check->kind = "visible";
    return read_partner(contract, check, terms);
}

static const char *read_keyless_delete(const Contract *contract, Check *check, Terms *terms) {
    (void)check, (void)terms;
    return pool_format("'%s' does not delete by key; mark it 'op del', or 'op clear'",
                       contract->method->name);
}

static const char *read_stream(const Contract *contract, Check *check, Terms *terms) {
    const Method *stream = check->partner = named_method(contract);
    (void)terms;
    if (!stream || !method_is(contract->method, "put add del clear"))
        return "nothing says what it changes; mark it with 'op put', 'op add', 'op del' or 'op clear'";
    if (!method_is(stream, "each first next"))
        return pool_format("'%s' is no stream: its verb is not each, first or next", stream->name);
    check->terms = method_is(stream, "each") ? NULL : cursor_terms(contract->planner, stream);
    return walk_obstacle(contract->planner, stream);
}

Terms *lease_terms(const Method *method) {
    Terms *terms = NEW(Terms, .assertion = NULL);
    PUSH(terms->methods, method->acquire);
    PUSH(terms->methods, method->release);
    return terms;
}

static const char *read_lease(const Contract *contract, Check *check, Terms *terms) {
    if (contract->method->acquire) check->terms = lease_terms(contract->method);
    return read_partner(contract, check, terms);
}

static const char *read_eventually(const Contract *contract, Check *check, Terms *terms) {
    const Method *method = contract->method, *writer = NULL, *reader = NULL;
    const Group *group = &contract->planner->groups[method->group];
    if (method_is(method, "put add")) writer = method, reader = group->reader;
    if (method_is(method, "get has")) writer = group->writer, reader = method;
    EACH (other, contract->interface->methods) {
        const Directive *pairing = method_directive(other, DIRECTIVE_READ_AFTER_WRITE);
        const Method *named = pairing ? method_named(contract->interface, pairing->arguments.items[0]) : NULL;
        if (named && (other == method || (named == method && !writer))) writer = other, reader = named;
    }
    if (!writer || !reader)
        return "nothing says what should appear; put 'read-after-write READER' on the writer";
    read_number(contract, check, terms);
    PUSH(terms->methods, writer);
    check->partner = reader;
    return writer->uncallable ? writer->uncallable : reader->uncallable;
}

static const char *read_concurrent(const Contract *contract, Check *check, Terms *terms) {
    (void)check;
    EACH (flag, contract->directive->arguments) PUSH(terms->words, flag->text);
    return NULL;
}

static const char *read_ctx(const Contract *contract, Check *check, Terms *terms) {
    return call_role(&contract->method->call, "ctx") ? read_status(contract, check, terms)
                                                     : "its call has no $ctx; write the template after 'op'";
}

static const char *read_merge(const Contract *contract, Check *check, Terms *terms) {
    (void)check, (void)terms;
    return template_uses(contract->method->call.template, "other")
               ? NULL
               : "its call has no $other; write the template after 'op'";
}

static void report_unknown(const Contract *contract, const Argument *name, Names known) {
    error_at(name->at, "'%s' has no %s '%s'%s", contract->method->name,
             contract->directive->id == DIRECTIVE_NILSAFE ? "pointer parameter" : "input or field",
             name->text, nearest_hint(name->text, known));
}

/* The input that a parameter, a role or a field is or belongs to. `*field` is "" or a path such as ".port".
 */
static Role *input_named(const Contract *contract, const char **field) {
    const Argument *argument = contract->directive->arguments.items[0];
    const char *text = argument->text;
    size_t length = strcspn(text, ".");
    Role *role = NULL;
    argument_named(contract->planner->header, contract->interface, contract->method, pool_span(text, length),
                   &role);
    *field = text + length;
    if (role && role->passing == PASS_INPUT) return role;
    Names known = {0};
    EACH (name, argument_names(contract->planner->header, contract->interface, contract->method))
        PUSH(known, name);
    *field = pool_format(".%s", text);
    EACH (input, contract->method->call.roles)
        EACH (member, input->value->fields) {
            if (input->passing == PASS_INPUT && same(member->name, text)) return input;
            PUSH(known, member->name);
        }
    report_unknown(contract, argument, known);
    return NULL;
}

static const char *read_partition(const Contract *contract, Check *check, Terms *terms) {
    (void)check;
    const char *field = "";
    const Role *role = input_named(contract, &field);
    const Group *group = &contract->planner->groups[contract->method->group];
    if (!role || !method_is(contract->method, "put add get has del") || !group->writer || !group->reader)
        return "it needs a writer and a reader by key: add 'read-after-write READER', or 'op put' and 'op "
               "get'";
    if (*field ? !same(role->name, "key") || !value_field(role->value, field + 1) : same(role->name, "val"))
        return "a partition is a parameter of its own, the key, or a field of the key";
    PUSH(terms->words, field + (*field == '.'));
    return NULL;
}

static const char *read_validates(const Contract *contract, Check *check, Terms *terms) {
    const char *field = "";
    const Role *role = input_named(contract, &field);
    if (!role) return NULL;
    const char *path = pool_format("%s%s", role->name, field);
    const Domain *domain = role->domain;
    for (const char *at = field; domain && *at; at += 1 + strcspn(at + 1, "."))
        domain = domain->field_by_name
                     ? g_hash_table_lookup(domain->field_by_name, pool_span(at + 1, strcspn(at + 1, ".")))
                     : NULL;
    if (!domain) return pool_format("nothing says which values are valid; add 'domain %s ...'", path);
    size_t index = 0;
    while (contract->method->call.roles.items[index] != role) index++;
    PUSH(terms->numbers, pool_format("%zu", index));
    PUSH(terms->words, path);
    return read_status(contract, check, terms);
}

static const char *read_nilsafe(const Contract *contract, Check *check, Terms *terms) {
    (void)check;
    Header *header = contract->planner->header;
    Call *call = &contract->method->call;
    const CType *function = callee_type(header, contract->interface, call, call->template->callee);
    Names names = argument_names(header, contract->interface, contract->method), pointers = {0},
          arguments = template_arguments(call->template);
    bool *chosen = pool_alloc(arguments.count + 1);
    for (size_t i = 0; i < names.count && i < arguments.count; i++) {
        if (!ctype_pointee(ctype_decayed(function->parameters.items[i]))) continue;
        PUSH(pointers, names.items[i]);
        chosen[i] = !contract->directive->arguments.count;
    }
    EACH (name, contract->directive->arguments) {
        Role *role = NULL;
        size_t number = argument_named(header, contract->interface, contract->method, name->text, &role);
        if (!number || number > arguments.count ||
            (number <= names.count && !ctype_pointee(ctype_decayed(function->parameters.items[number - 1]))))
            report_unknown(contract, name, pointers);
        else
            chosen[number - 1] = true;
    }
    for (size_t i = 0; i < arguments.count; i++) {
        if (!chosen[i]) continue;
        PUSH(terms->numbers, pool_format("%zu", i + 1));
        PUSH(terms->words, i < names.count && *names.items[i] ? names.items[i] : arguments.items[i]);
        arguments.items[i] = pool_format("TK_NULLABLE(%zu, %s)", i + 1, arguments.items[i]);
    }
    if (!terms->words.count)
        return function ? "it takes no pointer"
                        : "nothing says which arguments are pointers; name their roles after 'nilsafe'";
    call->nullable = template_with_arguments(call->template, arguments);
    return NULL;
}

static Reader *const readers[DIRECTIVE_COUNT] = {
    [DIRECTIVE_ERRORS] = read_errors,
    [DIRECTIVE_WRAPPED_VIA] = read_errors,
    [DIRECTIVE_IDEMPOTENT] = read_nothing,
    [DIRECTIVE_PURE] = read_nothing,
    [DIRECTIVE_CACHEABLE] = read_nothing,
    [DIRECTIVE_MONOTONIC] = read_nothing,
    [DIRECTIVE_CONCURRENT] = read_concurrent,
    [DIRECTIVE_CONCURRENT_READERS] = read_nothing,
    [DIRECTIVE_NILSAFE] = read_nilsafe,
    [DIRECTIVE_ATOMIC] = read_status,
    [DIRECTIVE_CTX] = read_ctx,
    [DIRECTIVE_TIMEOUT] = read_number,
    [DIRECTIVE_LEASE] = read_lease,
    [DIRECTIVE_RETRYABLE] = read_status,
    [DIRECTIVE_RETRY_SUCCEEDS_ON_ATTEMPT] = read_number,
    [DIRECTIVE_SIDEEFFECT] = read_methods,
    [DIRECTIVE_ORDER_AFTER] = read_order,
    [DIRECTIVE_PARTITION] = read_partition,
    [DIRECTIVE_VALIDATES] = read_validates,
    [DIRECTIVE_BOUNDED] = read_number,
    [DIRECTIVE_HOOKS] = read_methods,
    [DIRECTIVE_EVENTUALLY] = read_eventually,
    [DIRECTIVE_SCOPE] = read_status,
    [DIRECTIVE_PAGINATION] = read_nothing,
    [DIRECTIVE_READ_AFTER_WRITE] = read_visible,
    [DIRECTIVE_DELETE_REMOVES] = read_keyless_delete,
    [DIRECTIVE_STREAM_REFLECTS_MUTATIONS] = read_stream,
    [DIRECTIVE_LIFECYCLE_AFTER_CLOSE] = read_after_close,
    [DIRECTIVE_CRDT_MERGE] = read_merge,
    [DIRECTIVE_RESETS] = read_nothing,
    [DIRECTIVE_CLEAN_FAILURE] = read_status,
};

static void plan_contract(const Contract *contract) {
    const Directive *directive = contract->directive;
    const char *name = directive->spec->check;
    Reader *read = readers[directive->id];

    size_t before = contract->interface->checks.count;
    Check *check = plan_add(contract->planner, contract->method, name, directive->at, NULL);
    if (before == contract->interface->checks.count && !directive->spec->repeats)
        return; /* its verb has that check */
    Terms *terms = check->terms ? (Terms *)check->terms : NEW(Terms, .assertion = NULL);
    if (read != read_nothing && read != read_status) check->terms = terms;
    const char *obstacle =
        contract->method && contract->method->uncallable ? NULL : read(contract, check, terms);
    if (!check->skipped) check->skipped = obstacle;
    if (directive->id == DIRECTIVE_CACHEABLE)
        plan_add(contract->planner, contract->method, "pure", directive->at, NULL);
}

static Terms *plan_function(const Contract *contract, const char *name, const char *kind,
                            const Assertion *assertion) {
    Check *check = plan_add(contract->planner, contract->method, name, contract->directive->at, NULL);
    Terms *terms = NEW(Terms, .assertion = assertion);
    check->kind = kind;
    check->terms = terms;
    return terms;
}

static void plan_each(const Contract *contract, const Assertion *assertion) {
    const Argument *name = contract->directive->arguments.items[0];
    const CType *type = type_named(contract->planner->header->unit, name->text, name->at);
    if (type && !ctype_is(type, CTYPE_ENUM)) error_at(name->at, "'%s' is not an enum", ctype_spelling(type));
    if (!type || !ctype_is(type, CTYPE_ENUM)) return;
    const Method *function = assertion->function;
    const Role *input = function ? call_role(&function->call, "in") : NULL;
    if (function && !function->uncallable && !(input && input->local && ctype_is_integral(input->local)))
        error_at(contract->directive->at, "'%s' must take one '%s', beside the subject", function->name,
                 ctype_spelling(type));
    size_t owned = 0;
    EACH (directive, contract->method ? contract->method->directives : contract->interface->directives)
        owned += directive->id == DIRECTIVE_EACH;
    EACH (enumerator, declaration_members(ctype_resolve(type)->declaration)) {
        const char *check = owned > 1 ? pool_format("each/%s/%s", assertion->name, enumerator->name)
                                      : pool_format("each/%s", enumerator->name);
        Terms *terms = plan_function(contract, check, "function", assertion);
        PUSH(terms->numbers, enumerator->name);
        PUSH(terms->words, enumerator->name);
    }
}

static void plan_assertion(const Contract *contract) {
    const Directive *directive = contract->directive;
    const Assertion *assertion = assertion_of(contract->interface, directive);
    if (!assertion) {
        plan_add(contract->planner, contract->method, "invariant", directive->at,
                 "it only documents; 'fn=' names a function that checks it")
            ->waived = true;
    } else if (directive->id == DIRECTIVE_INVARIANT) {
        plan_function(contract, pool_format("invariant/%s", assertion->name), "invariant", assertion);
    } else if (directive->id == DIRECTIVE_EACH) {
        plan_each(contract, assertion);
    } else {
        Terms *terms =
            plan_function(contract, pool_format("cross-%s", assertion->name), "function", assertion);
        EACH (argument, directive->arguments) {
            const Method *named =
                argument->kind == ARGUMENT_METHOD ? method_named(contract->interface, argument) : NULL;
            if (named && !named->uncallable) PUSH(terms->methods, named);
        }
    }
}

void plan_contracts(Planner *planner, const Method *method) {
    const Interface *interface = planner->interface;
    Contract contract = {planner, interface, method ? interface->methods.items[method->index] : NULL, NULL};
    EACH (directive, method ? method->directives : interface->directives) {
        contract.directive = directive;
        if (words_contain("invariant cross each", directive->spec->name))
            plan_assertion(&contract);
        else if (readers[directive->id] && (method || directive->id != DIRECTIVE_CONCURRENT))
            plan_contract(&contract);
    }
    contract.directive = method ? method_concurrency(interface, method) : NULL;
    if (contract.directive && !method_directive(method, DIRECTIVE_CONCURRENT)) plan_contract(&contract);
}
