/* Gathers an interface's methods, and gives each its name, its verb and its template. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

const Directive *inherited_directive(const Interface *interface, const Method *method, DirectiveId id) {
    const Directive *own = method_directive(method, id);
    return own ? own : directives_find(interface->directives, id);
}

const Method *method_named(const Interface *interface, const Argument *name) {
    return g_hash_table_lookup(interface->method_by_name, name->text);
}

/* The inherited ones and then those of the directives, each once. */
static Names requirements_of(Names inherited, Directives directives) {
    if (!directives_find(directives, DIRECTIVE_REQ)) return inherited;
    Names all = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (id, inherited)
        if (g_hash_table_add(seen, (gpointer)id)) PUSH(all, id);
    EACH (directive, directives)
        EACH (id, directive->arguments)
            if (directive->id == DIRECTIVE_REQ && g_hash_table_add(seen, (gpointer)id->text))
                PUSH(all, id->text);
    return all;
}

static void add_method(Interface *interface, Declaration *declaration, const Draft *draft) {
    Method *method = NEW(Method, .index = interface->methods.count, .declaration = declaration);
    if (draft) method->directives = draft->directives;
    const Directive *op = method_directive(method, DIRECTIVE_OP),
                    *name = method_directive(method, DIRECTIVE_NAME);
    method->at = draft ? draft->at : declaration->at;
    method->broken = draft && draft->broken;
    method->verb = op ? verb_find(directive_word(op)) : NULL;
    method->name = name                                  ? directive_word(name)
                   : op && draft && draft->named_by_verb ? directive_word(op)
                                                         : declaration->name;
    if (op && interface->model && !method_is(method, "free other") &&
        !method_is(method, interface->model->verbs))
        error_at(op->arguments.items[0]->at, "the model '%s' has no verb '%s'; it has %s, free and other",
                 interface->model->name, directive_word(op),
                 names_join(words_split(interface->model->verbs), ", "));
    if (!g_hash_table_insert(interface->method_by_name, (gpointer)method->name, method))
        error_at(method->at, "'%s' has two methods named '%s'; follow one 'op' with 'name X'",
                 interface->name, method->name);
    method->requirements = requirements_of(interface->requirements, method->directives);
    PUSH(interface->methods, method);
}

static bool takes_handle(const Layout *layout, Declaration *function) {
    EACH (parameter, ctype_function(declaration_type(function))->parameters)
        if (words_contain("$self *$self", receiver_expression(layout, parameter)) ||
            (!ctype_pointee(layout->self) && receiver_expression(layout, parameter)))
            return true;
    return false;
}

static void note_taker(const Header *header, const CType *type, Declaration *function) {
    Declarations *known = &core_uses(header, type_core(type))->functions;
    if (!known->count || known->items[known->count - 1] != function) PUSH(*known, function);
}

static void find_takers(const Header *header, SourceFile *file) {
    if (!g_hash_table_add(header->files_with_known_functions, file)) return;
    EACH (function, unit_declarations(header->unit)) {
        if (function->kind != DECLARATION_FUNCTION || function->at.file != file) continue;
        EACH (parameter, ctype_function(declaration_type(function))->parameters) {
            note_taker(header, parameter, function);
            /* A typedef of a pointer to a handle has a core of its own. */
            if (parameter->kind == CTYPE_TYPEDEF && ctype_pointee(parameter))
                note_taker(header, ctype_pointee(parameter), function);
        }
    }
}

static void add_takers(const Header *header, const Layout *layout, SourceFile *file, Declarations *found) {
    find_takers(header, file);
    EACH (function, core_uses(header, type_core(layout->self))->functions)
        if (function->at.file == file && takes_handle(layout, function) && declaration_is_external(function))
            PUSH(*found, function);
}

/* The declarations that are methods without a directive of their own. A sidecar has none. */
static Declarations implicit_methods(const Header *header, const Interface *interface) {
    const Layout *layout = &interface->layout;
    Declarations found = {0};
    if (is_sidecar(interface->at.file) || !layout->self) return found;
    if (layout->table) {
        EACH (field, declaration_fields(layout->table))
            if (ctype_function(declaration_type(field))) PUSH(found, field);
        return found;
    }
    SourceFile *main_file = unit_header(header->unit);
    if (interface->at.file != main_file) add_takers(header, layout, interface->at.file, &found);
    add_takers(header, layout, main_file, &found);
    return found;
}

/* A function that a template calls is spoken for, as a constructor is. */
static void claim_callee(GHashTable *claimed, const Draft *draft, DirectiveId opener) {
    const Directive *directive = directives_find(draft->directives, opener);
    const char *rest = directive ? directive->rest : NULL;
    const char *callee = !rest ? NULL : is_identifier(rest) ? rest : template_parse(rest)->callee.name;
    if (callee) g_hash_table_add(claimed, (gpointer)callee);
    if (draft->declaration) g_hash_table_add(claimed, (gpointer)draft->declaration->name);
}

/* Where nothing declares the interface, its bounds are a guess, so a directive may name any function. What
 * ends a lease may take only the lease. */
static void add_referenced(const Header *header, Interface *interface, GHashTable *claimed) {
    EACH (draft, interface->method_drafts)
        EACH (directive, draft->directives)
            EACH (argument, directive->arguments) {
                bool is_open = (!interface->declared && !interface->layout.table) ||
                               (directive->id == DIRECTIVE_LEASE && !method_named(interface, argument));
                Declaration *named = is_open && argument->kind == ARGUMENT_METHOD
                                         ? unit_find(header->unit, argument->text)
                                         : NULL;
                if (named && named->kind == DECLARATION_FUNCTION &&
                    g_hash_table_add(claimed, (gpointer)named->name))
                    add_method(interface, named, NULL);
            }
}

const Argument *asserted_function(const Directive *directive) {
    if (directive->id == DIRECTIVE_CROSS) return directive->arguments.items[0];
    return directive->id == DIRECTIVE_INVARIANT || directive->id == DIRECTIVE_EACH
               ? directive_keyed(directive, "fn")
               : NULL;
}

static void add_asserted(const Header *header, Interface *interface, Directives directives) {
    EACH (directive, directives) {
        const Argument *name = asserted_function(directive);
        Declaration *function =
            name && !method_named(interface, name) ? unit_find(header->unit, name->text) : NULL;
        bool is_new = function && function->kind == DECLARATION_FUNCTION;
        if (is_new) add_method(interface, function, NULL);
        Method *method = name ? g_hash_table_lookup(interface->method_by_name, name->text) : NULL;
        if (!method) continue;
        method->asserts = true;
        method->is_helper |= is_new;
    }
}

bool type_has_methods(Header *header, Declaration *type) {
    return implicit_methods(header, interface_for_type(header, type->name, declaration_type(type), type->at))
        .count;
}

static void gather(const Header *header, Interface *interface) {
    GHashTable *claimed = pool_names();
    EACH (draft, interface->subject_drafts) claim_callee(claimed, draft, DIRECTIVE_SUBJECT);
    EACH (draft, interface->method_drafts) {
        claim_callee(claimed, draft, DIRECTIVE_OP);
        add_method(interface, draft->declaration, draft);
    }
    Declarations implicit = implicit_methods(header, interface);
    EACH (declaration, implicit)
        if (g_hash_table_add(claimed, (gpointer)declaration->name)) add_method(interface, declaration, NULL);
    add_referenced(header, interface, claimed);
    add_asserted(header, interface, interface->directives);
    EACH (draft, interface->method_drafts) add_asserted(header, interface, draft->directives);
    if (interface->methods.count) return;
    if (interface->layout.self && !is_sidecar(interface->at.file))
        error_at(interface->at,
                 "'%s' has no methods: it is no struct of function pointers, and no function takes a '%s'",
                 interface->name, ctype_spelling(interface->layout.self));
    else
        error_at(interface->at, "'%s' has no methods; mark each with 'op'", interface->name);
}

static void check_references(const Interface *interface, const Method *own, Directives directives) {
    EACH (directive, directives)
        EACH (argument, directive->arguments) {
            if (argument->kind != ARGUMENT_METHOD) continue;
            const Method *named = method_named(interface, argument);
            if (named && named == own && directive->id != DIRECTIVE_CROSS &&
                directive->id != DIRECTIVE_SIDEEFFECT)
                error_at(argument->at, "'%s' must name another method than its own", directive->spec->name);
            if (named || messages_exhausted()) continue;
            Names names = {0};
            EACH (method, interface->methods) PUSH(names, method->name);
            error_at(argument->at, "'%s' has no method '%s'%s", interface->name, argument->text,
                     nearest_hint(argument->text, names));
        }
}

/* Follows `earlier`, a short cut up each chain of `order-after`, to the chain's start, and shortens it. */
static const Method *chain_start(const Method **earlier, const Method *method) {
    for (const Method *next; (next = earlier[method->index]); method = next)
        if (earlier[next->index]) earlier[method->index] = earlier[next->index];
    return method;
}

/* A start comes after the init, and a stop after whichever of the two is later. */
static const Method *phase_before(const Interface *interface, const Method *method) {
    const Method *before = NULL;
    if (!method_in_phase(method, "start") && !method_in_phase(method, "stop")) return NULL;
    EACH (other, interface->methods)
        if ((!before && method_in_phase(other, "init")) ||
            (method_in_phase(method, "stop") && method_in_phase(other, "start")))
            before = other;
    return before;
}

static void order(const Interface *interface, Method *method, const Method **earlier) {
    const Directive *directive = method_directive(method, DIRECTIVE_ORDER_AFTER);
    const Method *after =
        directive ? method_named(interface, directive->arguments.items[0]) : phase_before(interface, method);
    if (!after || after == method) return;
    if (!directive) directive = method_directive(method, DIRECTIVE_PHASE);
    if (method_is(after, "free"))
        error_at(directive->at, "nothing can come after the method that frees the subject");
    else if (chain_start(earlier, after) == method)
        error_at(directive->at, "'order-after' goes round in a circle");
    else
        method->after = earlier[method->index] = after;
}

/* A template that is only a name says what to call, and leaves the rest to inference. */
static Declaration *named_callee(Header *header, const Interface *interface, const Directive *op) {
    Declaration *callee =
        interface->layout.table ? declaration_field(interface->layout.table, op->rest) : NULL;
    if (!callee) callee = unit_find(header->unit, op->rest);
    if (callee && callee->kind != DECLARATION_TYPEDEF && ctype_function(declaration_type(callee)))
        return callee;
    if (messages_exhausted()) return NULL;
    error_at(op->rest_at, "no function '%s' is declared here%s", op->rest,
             slip_hint(op->rest, unit_names(header->unit, 1U << DECLARATION_FUNCTION)));
    return NULL;
}

/* Whether a template that assigns the new block to nothing must mean its result. */
static bool returns_block(Header *header, const Interface *interface, const char *text) {
    Call call = {.template = template_parse(text)};
    EACH (use, call.template->uses)
        if (words_contain("blk out", use->role) && (use->assigned || use->addressed)) return false;
    const CType *function = callee_type(header, interface, &call, call.template->callee);
    return !function || ctype_pointee(function->target);
}

static void find_template(Header *header, const Interface *interface, Method *method) {
    const Directive *op = method_directive(method, DIRECTIVE_OP);
    if (op && op->rest && !is_identifier(op->rest)) {
        bool result_is_output = method->verb->yields && !strstr(op->rest, "$out");
        bool result_is_block =
            method_is(method, "alloc realloc") && returns_block(header, interface, op->rest);
        const char *prefix = result_is_output ? "$out = " : result_is_block ? "$blk = " : "";
        /* Offsets into the template must still lead to their place in the directive. */
        Location at = {op->rest_at.file, op->rest_at.offset - strlen(prefix)};
        const char *text = pool_format("%s%s", prefix, op->rest);
        method->call = (Call){.template = template_parse(text), .at = at};
        return;
    }
    Declaration *callee = op && op->rest ? named_callee(header, interface, op) : method->declaration;
    const char *problem = "its directives have a mistake", *sketch = NULL;
    const char *text = callee && !method->broken
                           ? infer_template(header, interface, method, callee, &problem, &sketch)
                           : NULL;
    if (text) {
        method->call =
            (Call){.template = template_parse(text), .at = method->at, .inferred = true, .callee = callee};
        Header plain = *header;
        plain.traces_results = false;
        method->call.has_traced_result =
            header->traces_results &&
            !same(text, infer_template(&plain, interface, method, callee, &problem, &sketch));
        return;
    }
    const char *advice = pool_format("write '//testkit:op %s %s'",
                                     method->verb ? method->verb->name : "other", sketch ? sketch : "");
    method->uncallable = pool_format("cannot tell how to call '%s': %s; %s", method->name, problem, advice);
    if (sketch && method->verb && method->verb->runs) error_at(method->at, "%s", method->uncallable);
}

static void read_facts(const Interface *interface, Method *method) {
    const Directive *optional = method_directive(method, DIRECTIVE_OPTIONAL),
                    *absent = method_directive(method, DIRECTIVE_ABSENT),
                    *zeroed = method_directive(method, DIRECTIVE_ZEROED);
    const Template *template = method->call.template;
    if (absent && !method_is(method, "del") && !method->broken)
        error_at(absent->at, "'absent ok' describes a method that deletes");
    if (zeroed && !method_is(method, "alloc realloc") && !method->broken)
        error_at(zeroed->at, "'zeroed' describes a method with 'op alloc' or 'op realloc'");
    method->absent_ok = method_is(method, "del") && inherited_directive(interface, method, DIRECTIVE_ABSENT);
    if (!template) return;
    const char *member = method->declaration && method->declaration->kind == DECLARATION_FIELD
                             ? method->declaration->name
                         : template->callee.is_member ? template->callee.name
                                                      : NULL;
    if (member && interface->layout.table_path &&
        (optional || declaration_field(interface->layout.table, member)))
        method->member = pool_format("%s%s", interface->layout.table_path, member);
    else if (optional)
        error_at(optional->at, "'optional' describes a member of a struct of function pointers");
}

void resolve_methods(Header *header, Interface *interface) {
    interface->method_by_name = pool_names();
    interface->requirements = requirements_of((Names){0}, interface->directives);
    gather(header, interface);
    check_references(interface, NULL, interface->directives);
    const Method **earlier = pool_alloc(interface->methods.count * sizeof(Method *));
    EACH (method, interface->methods) {
        check_references(interface, method, method->directives);

        order(interface, method, earlier);
    }
    resolve_pairings(header, interface);
    EACH (method, interface->methods) {
        const Directive *key_field = inherited_directive(interface, method, DIRECTIVE_KEYFIELD);
        if (key_field && method_is(method, "put add")) method->key_field = directive_word(key_field);
        find_template(header, interface, method);
        read_facts(interface, method);
    }
}
