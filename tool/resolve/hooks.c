/* The `bytes`, `length` and `type` directives: how to treat a type that its declaration does not explain. */
#include "resolve/values.h"

#include "support/diagnostic.h"
#include "support/words.h"

/* A typedef of a number or a pointer is told from what it stands for; one of a struct is not. */
static bool describes(const CType *declared, const CType *type) {
    if (declared->kind == CTYPE_TYPEDEF && !ctype_is(declared, CTYPE_RECORD))
        return ctype_has_typedef(type, declared->name);
    return ctype_alike(declared, type);
}

const Carrier *values_carrier(const Values *values, const CType *type) {
    EACH (carrier, values->carriers)
        if (describes(carrier->type, type)) return carrier;
    return NULL;
}

const TypeHooks *values_hooks(const Values *values, const CType *type) {
    EACH (hooks, values->hooks)
        if (describes(hooks->type, type)) return hooks;
    return NULL;
}

static const CType *function_named(Unit *unit, const Argument *name) {
    Declaration *found = unit_find(unit, name->text);
    if (found && found->kind == DECLARATION_FUNCTION) return ctype_function(declaration_type(found));
    if (messages_exhausted()) return NULL;
    error_at(name->at, "no function '%s' is declared here%s", name->text,
             slip_hint(name->text, unit_names(unit, 1U << DECLARATION_FUNCTION)));
    return NULL;
}

Hook hook_maker(Unit *unit, const Argument *name, const CType *type) {
    const CType *function = name ? function_named(unit, name) : NULL;
    if (!function) return (Hook){0};
    bool numbered = function->parameters.count == 1 && ctype_is(function->parameters.items[0], CTYPE_INTEGER);
    bool fits = ctype_alike(function->target, type) ||
                (ctype_is_integral(function->target) && ctype_is_integral(type));
    if (fits && (numbered || !function->parameters.count))
        return (Hook){name->text, .numbered = numbered, .at = name->at};
    error_at(name->at, "'%s' must be declared as '%s', or without the parameter", name->text,
             ctype_declare(type, pool_format("%s(unsigned long number)", name->text)));
    return (Hook){0};
}

/* A function whose first parameter is the value, or a pointer to it. */
static Hook taker(Unit *unit, const Argument *name, const CType *type, size_t parameters, const char *form) {
    const CType *function = name ? function_named(unit, name) : NULL;
    if (!function) return (Hook){0};
    if (function->parameters.count == parameters) {
        const CType *first = ctype_decayed(function->parameters.items[0]), *pointee = ctype_pointee(first);
        bool untyped = pointee && ctype_is(pointee, CTYPE_VOID);
        if (ctype_alike(first, type) || (untyped && ctype_pointee(type)))
            return (Hook){name->text, .at = name->at};
        if (untyped || (pointee && ctype_alike(pointee, type)))
            return (Hook){name->text, .by_address = true, .at = name->at};
    }
    error_at(name->at, "'%s' must have the form '%s', where T is '%s' or a pointer to it", name->text, form,
             ctype_spelling(type));
    return (Hook){0};
}

static void add_hooks(Values *values, const Directive *directive, const CType *type) {
    if (directive->arguments.count == 1)
        error_at(directive->at, "'type' names no function; write 'type %s'", directive->spec->usage);
    if (!ctype_is_complete(type)) {
        error_at(directive->arguments.items[0]->at, "'%s' has no size; name a pointer to it",
                 ctype_spelling(type));
        return;
    }
    Unit *unit = values->unit;
    TypeHooks *hooks = NEW(TypeHooks, .type = type);
    hooks->generate = hook_maker(unit, directive_keyed(directive, "gen"), type);
    hooks->equal = taker(unit, directive_keyed(directive, "eq"), type, 2, "bool f(T, T)");
    hooks->print =
        taker(unit, directive_keyed(directive, "print"), type, 3, "void f(T, char *buffer, size_t size)");
    hooks->release = taker(unit, directive_keyed(directive, "free"), type, 1, "void f(T)");
    hooks->copy = taker(unit, directive_keyed(directive, "copy"), type, 1,
                        pool_format("%s", ctype_declare(type, "f(T)")));
    PUSH(values->hooks, hooks);
}

static bool is_byte_pointer(Declaration *field) {
    const CType *pointee = ctype_pointee(declaration_type(field));
    return pointee && ctype_is_byte(pointee);
}

static bool is_integer(Declaration *field) { return ctype_is(declaration_type(field), CTYPE_INTEGER); }

static Declaration *field_named(const CType *type, const Argument *name, bool (*fits)(Declaration *),
                                const char *needed) {
    Declaration *record = ctype_resolve(type)->declaration, *field = declaration_field(record, name->text);
    if (!field) {
        Names names = {0};
        Declarations fields = declaration_fields(record);
        EACH (other, fields) PUSH(names, other->name);
        error_at(name->at, "'%s' has no field '%s'%s", ctype_spelling(type), name->text,
                 nearest_hint(name->text, names));
        return NULL;
    }
    if (fits(field)) return field;
    error_at(name->at, "'%s' is of type '%s', and not %s", name->text,
             ctype_spelling(declaration_type(field)), needed);
    return NULL;
}

static bool require_fields(const Directive *directive, const CType *type) {
    if (ctype_is(type, CTYPE_RECORD) && ctype_is_complete(type)) return true;
    error_at(directive->arguments.items[0]->at, "'%s' needs a struct with its fields, and '%s' is not one",
             directive->spec->name, ctype_spelling(type));
    return false;
}

static void add_carrier(Values *values, const Directive *directive, const CType *type) {
    if (!require_fields(directive, type)) return;
    Carrier *carrier = NEW(Carrier, .type = type);
    carrier->pointer =
        field_named(type, directive_keyed(directive, "ptr"), is_byte_pointer, "a pointer to bytes");
    carrier->length = field_named(type, directive_keyed(directive, "len"), is_integer, "an integer");
    if (carrier->pointer && carrier->length) PUSH(values->carriers, carrier);
}

static void add_length(Values *values, const Directive *directive, const CType *type) {
    if (!require_fields(directive, type)) return;
    const Argument *length = directive_keyed(directive, "len");
    bool has_length = !same(length->text, "none");
    DeclaredLength *declared =
        NEW(DeclaredLength, .items = field_named(type, directive_keyed(directive, "ptr"), may_have_length,
                                                 "an array or a pointer to elements"));
    if (has_length) declared->length = field_named(type, length, is_integer, "an integer");
    if (!declared->items || (has_length && !declared->length)) return;
    const Carrier *carrier = values_carrier(values, type);
    bool is_taken = carrier && (carrier->pointer == declared->items || carrier->length == declared->length);
    EACH (other, values->declared_lengths)
        is_taken |= other->items == declared->items || (has_length && other->length == declared->length);
    if (is_taken)
        error_at(directive->at,
                 "another directive already pairs '%s' or '%s'; a field is in one pair at most",
                 declared->items->name, length->text);
    else
        PUSH(values->declared_lengths, declared);
}

Values *values_new(Unit *unit, Directives directives) {
    Values *values = NEW(Values, .unit = unit, .known = pool_names(), .lengths = pool_addresses());
    EACH (directive, directives) {
        const Argument *name = directive->arguments.items[0];
        const CType *type = directive->id == DIRECTIVE_LENGTH ? NULL : type_named(unit, name->text, name->at);
        if (!type) continue;
        if (values_carrier(values, type) || values_hooks(values, type))
            error_at(directive->at, "'%s' already has a 'bytes' or a 'type' directive", ctype_spelling(type));
        else if (directive->id == DIRECTIVE_BYTES)
            add_carrier(values, directive, ctype_unqualified(type));
        else
            add_hooks(values, directive, ctype_unqualified(type));
    }
    EACH (directive, directives) { /* after the carriers, whose fields they may not take */
        const Argument *name = directive->arguments.items[0];
        const CType *type = directive->id == DIRECTIVE_LENGTH ? type_named(unit, name->text, name->at) : NULL;
        if (type) add_length(values, directive, type);
    }
    return values;
}
