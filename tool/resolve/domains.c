/* The `domain` directive: which inputs are valid. */
#include "resolve/steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

static const Value *element_of(const Value *value) {
    while (value->element) value = value->element;
    return value;
}

static bool is_textual(const Value *value) {
    return value->kind >= VALUE_STRING && value->kind <= VALUE_BYTES;
}

static void report_no_field(const Value *record, const char *name, Location at) {
    if (messages_exhausted()) return;
    Names names = {0};
    EACH (field, record->fields) PUSH(names, field->name);
    error_at(at, "'%s' has no field '%s'%s", record->type ? ctype_spelling(record->type) : record->spelling,
             name, nearest_hint(name, names));
}

static Domain *field_domain(Domain *outer, const ValueField *field, Location at) {
    if (!outer->field_by_name) outer->field_by_name = pool_names();
    Domain *inner = g_hash_table_lookup(outer->field_by_name, field->name);
    if (inner) return inner;
    inner = NEW(Domain, .value = field->value, .field = field->name, .at = at);
    g_hash_table_insert(outer->field_by_name, (gpointer)field->name, inner);
    PUSH(outer->fields, inner);
    return inner;
}

static Domain *descend(Domain *domain, const char *path, Location at) {
    while (*path == '.') {
        const char *name = pool_span(path + 1, identifier_length(path + 1));
        const ValueField *field = value_field(element_of(domain->value), name);
        if (!field) {
            report_no_field(element_of(domain->value), name, at);
            return NULL;
        }
        path += 1 + strlen(name);
        domain = field_domain(domain, field, at);
    }
    if (*path) error_at(at, "unexpected '%s' after the name of a field", path);
    return *path ? NULL : domain;
}

/* A bound that the type cannot hold would wrap round in silence. */
static void check_bound(const Argument *argument, const char *bound, const CType *type) {
    char *end = NULL;
    double number = g_ascii_strtod(bound, &end);
    type = ctype_resolve(type);
    if (*end || type->kind != CTYPE_INTEGER || type->size > 8) return;
    double span = (double)(1ULL << (type->size * 8 - 1));
    if (number < (type->is_signed ? -span : 0) || number > (type->is_signed ? span - 1 : span * 2 - 1))
        error_at(argument->at, "%s does not fit the type '%s'", bound, ctype_spelling(type));
}

static bool apply_argument(Domain *domain, const Argument *argument) {
    const Value *element = element_of(domain->value);
    const char *what = argument->key ? argument->key : argument->text;
    if (same(what, "len") && (is_textual(domain->value) || domain->value->kind == VALUE_SLICE)) {
        range_split(argument->text, &domain->min_length, &domain->max_length);
        check_bound(argument, domain->min_length, ctype_builtin("size_t"));
    } else if (same(what, "range") && value_is_number(element)) {
        range_split(argument->text, &domain->min, &domain->max);
        check_bound(argument, domain->min, element->type);
        check_bound(argument, domain->max, element->type);
    } else if (words_contain("ascii utf8", what) && is_textual(element)) {
        *(same(what, "ascii") ? &domain->ascii : &domain->utf8) = true;
    } else if (same(what, "align") && (element->kind == VALUE_INTEGER || element->kind == VALUE_BYTES)) {
        domain->align = argument->text;
    } else if (same(what, "oneof") && (value_is_number(element) || is_textual(element))) {
        bool bare_word = is_textual(element) && !strchr("\"(", *argument->text);
        PUSH(domain->oneof, bare_word ? pool_format("\"%s\"", pool_take(g_strescape(argument->text, NULL)))
                                      : argument->text);
    } else {
        return false;
    }
    return true;
}

static const char *role_of(const Directive *directive) {
    const char *path = argument_role(directive->arguments.items[0]);
    return pool_span(path, identifier_length(path));
}

static void apply(Role *role, const Directive *directive) {
    const Argument *path = directive->arguments.items[0];
    if (!role->domain) role->domain = NEW(Domain, .value = role->value, .at = directive->at);
    Domain *domain = descend(role->domain, argument_role(path) + strlen(role->name), path->at);
    if (!domain) return;
    if (directive->arguments.count == 1)
        error_at(directive->at, "'domain' says nothing; write 'domain %s'", directive->spec->usage);
    if (directive_keyed(directive, "oneof")) domain->oneof = (Names){0};
    const Value *value = domain->value;
    EACH (argument, directive->arguments)
        if (argument != path && !apply_argument(domain, argument))
            error_at(argument->key_at, "'%s' does not apply to %s, which is %s",
                     argument->key ? argument->key : argument->text, argument_role(path),
                     value->type                   ? pool_format("of type '%s'", ctype_spelling(value->type))
                     : value->kind == VALUE_STRING ? "a string"
                                                   : "bytes");
}

static bool apply_to_method(const Method *method, const Directive *directive) {
    const char *name = role_of(directive);
    Role *role = role_is_block(method, name) ? method->call.block : call_role(&method->call, name);
    if (role && role->passing == PASS_INPUT) apply(role, directive);
    return role && role->passing == PASS_INPUT;
}

/* The keys and values that one method is given are given to the others of its group too. */
static bool apply_to_group(const Interface *interface, const Method *owner, const Directive *directive) {
    if (!owner->verb || !words_contain("key val", role_of(directive)))
        return apply_to_method(owner, directive);
    bool any = false;
    EACH (method, interface->methods)
        if (method->verb && method->group == owner->group) any |= apply_to_method(method, directive);
    return any;
}

static void bound_length(Role *role, const char *longest, Location at) {
    if (!role || (role->domain && role->domain->max_length)) return;
    if (!role->domain) role->domain = NEW(Domain, .value = role->value, .at = at);
    role->domain->min_length = "0";
    role->domain->max_length = longest;
}

/* A length passed as a char cannot say that the bytes are many. `done` has the groups' roles that know. */
static void fit_length_type(const Interface *interface, const Method *method, Role *role, GHashTable *done) {
    const CType *type = role->length_type ? ctype_resolve(role->length_type) : NULL;
    if (!type || type->size != 1 || role->passing != PASS_INPUT) return;
    const char *longest = type->is_signed ? "127" : "255";
    bound_length(role, longest, method->at);
    if (!method->verb || !g_hash_table_add(done, (gpointer)pool_format("%u %s", method->group, role->name)))
        return;
    EACH (other, interface->methods)
        if (other->verb && other->group == method->group)
            bound_length(call_role(&other->call, role->name), longest, method->at);
}

void resolve_domains(Interface *interface) {
    bool all_understood = true;
    EACH (method, interface->methods) all_understood &= !method->uncallable;
    EACH (directive, interface->directives) {
        if (directive->id != DIRECTIVE_DOMAIN) continue;
        bool used = false;
        EACH (method, interface->methods) used |= apply_to_method(method, directive);
        if (!used && all_understood)
            error_at(directive->arguments.items[0]->at, "no method of '%s' has the input $%s",
                     interface->name, role_of(directive));
    }
    EACH (method, interface->methods)
        EACH (directive, method->directives)
            if (directive->id == DIRECTIVE_DOMAIN && !apply_to_group(interface, method, directive) &&
                !method->uncallable)
                error_at(directive->arguments.items[0]->at, "'%s' has no input $%s; its call is '%s'",
                         method->name, role_of(directive), method->call.template->text);
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (method, interface->methods)
        EACH (role, method->call.roles) fit_length_type(interface, method, role, done);
}
