/* A signature as a stub sees it: what can be spelled, and what a record can copy. */
#include "resolve/stub.h"

#include "resolve/steps.h"
#include "support/words.h"

enum { MOST_PARAMETERS = 127 }; /* C's own minimum for a limit */

#define RESERVED_NAMES                                                                                      \
    "result tk formatted errno offsetof va_list va_start va_end va_arg va_copy size_t asm auto bool break " \
    "case "                                                                                                 \
    "char const constexpr continue default do double else enum extern false float for goto if inline int "  \
    "long "                                                                                                 \
    "nullptr register restrict return short signed sizeof static struct switch true typedef typeof union "  \
    "unsigned "                                                                                             \
    "void volatile while alignas alignof stdin stdout stderr assert"

const char *stub_free_name(Unit *unit, const char *name, GHashTable *taken) {
    for (;; name = pool_format("%s_", name)) {
        Declaration *declared = unit_find(unit, name), *macro = unit_find_macro(unit, name);
        bool reserved = words_contain(RESERVED_NAMES, name) || (macro && macro_hides_name(macro)) ||
                        (declared && declared->kind == DECLARATION_TYPEDEF);
        if (!reserved && g_hash_table_add(taken, (gpointer)name)) return name;
    }
}

/* `outermost` is whether an array here may leave its length out. */
static bool is_spellable(Unit *unit, const CType *type, bool outermost) {
    if (type->kind == CTYPE_RECORD || type->kind == CTYPE_ENUM)
        return type->name &&
               unit_find_tag(unit, type->declaration->name); /* not one that a prototype declares */
    if (type->name) return true;
    if (type->kind == CTYPE_ARRAY && type->length < 0 && !outermost) return false;
    EACH (parameter, type->parameters)
        if (!is_spellable(unit, parameter, true)) return false;
    return is_spellable(unit, type->target, type->kind != CTYPE_ARRAY);
}

/* The stub has its own name and only borrows the symbol, so a type that is passed alike will do. */
static const CType *spellable(Unit *unit, const CType *declared) {
    const CType *type = ctype_unqualified(ctype_decayed(declared));
    if (is_spellable(unit, type, true)) return type;
    if (ctype_is(type, CTYPE_ENUM))
        return ctype_builtin(ctype_resolve(type)->is_signed ? "int" : "unsigned int");
    const CType *pointee = ctype_pointee(type);
    return pointee ? ctype_pointer_to(ctype_qualified(ctype_builtin("void"),
                                                      ctype_is_const(pointee) ? QUALIFIER_CONST : 0))
                   : NULL;
}

static StubParameter *parameter_of(Header *header, const CType *declared) {
    const CType *type = spellable(header->unit, declared);
    if (!type || (!ctype_is_va_list(type) && !ctype_is_complete(type))) return NULL;
    const CType *pointee = ctype_pointee(type);
    StubParameter *parameter =
        NEW(StubParameter, .type = type, .writable = pointee && !ctype_is_const(pointee));
    if (!ctype_is_va_list(type)) parameter->value = value_of(header->values, type);
    return parameter;
}

/* Declared names come first, so that one made up for an unnamed parameter never displaces them. */
static void name_parameters(Unit *unit, StubParameters parameters, Names declared) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (int made_up = 0; made_up < 2; made_up++)
        for (size_t i = 0; i < parameters.count; i++) {
            const char *name = i < declared.count ? declared.items[i] + strspn(declared.items[i], "_") : "";
            bool usable = is_identifier(name) && !g_str_has_prefix(name, "tk_");
            if (usable != made_up)
                parameters.items[i]->name =
                    stub_free_name(unit, usable ? name : pool_format("arg%zu", i + 1), taken);
        }
}

static bool takes_list_instead(const CType *function, Declaration *candidate) {
    const CType *twin = candidate && candidate->kind != DECLARATION_TYPEDEF
                            ? ctype_function(declaration_type(candidate))
                            : NULL;
    size_t count = function->parameters.count;
    if (!twin || twin->parameters.count != count + 1 || !ctype_is_va_list(twin->parameters.items[count]))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!ctype_alike(twin->parameters.items[i], function->parameters.items[i])) return false;
    return ctype_alike(twin->target, function->target);
}

/* vprintf, gzvprintf, g_logv, log_va and their like. */
static Declaration *find_twin(const Stub *stub, Declaration *declaration) {
    const char *name = declaration->name;
    Names candidates = {0};
    for (size_t i = 0; i <= strlen(name); i++)
        PUSH(candidates, pool_format("%.*sv%s", (int)i, name, name + i));
    EACH (suffix, words_split("V _v _va _ap _valist _vargs _list"))
        PUSH(candidates, pool_format("%s%s", name, suffix));
    EACH (candidate, candidates) {
        Declaration *found = stub->table ? declaration_field(declaration->parent, candidate)
                                         : unit_find(stub->unit, candidate);
        if (takes_list_instead(declaration_signature(declaration), found) &&
            declaration_is_available(found) && (stub->table || declaration_is_external(found)))
            return found;
    }
    return NULL;
}

/* An argument through `...` has been promoted. */
static const CType *promoted(const CType *type) {
    if (ctype_is_integral(type) && ctype_resolve(type)->size < (long long)sizeof(int))
        return ctype_builtin("int");
    return same(ctype_resolve(type)->name, "float") ? ctype_builtin("double") : type;
}

static void read_rest(Header *header, const Stub *stub, StubMethod *method, Names *names) {
    const Directive *directive = directives_find(method->directives, DIRECTIVE_VARIADIC);
    Names known = stub->table || directive ? (Names){0} : stub_libc_extras(method->declaration->name);
    for (size_t i = 0; i < (directive ? directive->arguments.count : known.count / 2); i++) {
        const Argument *written = directive ? directive->arguments.items[i] : NULL;
        const CType *type = type_named(header->unit, directive ? written->text : known.items[2 * i],
                                       directive ? written->at : method->declaration->at);
        StubParameter *extra = type ? parameter_of(header, promoted(type)) : NULL;
        if (!extra || !extra->value) continue;
        extra->is_extra = true;
        PUSH(method->parameters, extra);
        PUSH(*names, directive ? "" : known.items[2 * i + 1]);
    }
    if (method->parameters.count > method->declared_count) return;
    static const CType list = {CTYPE_OTHER, .name = "va_list"};
    PUSH(method->parameters, NEW(StubParameter, .type = &list));
    PUSH(*names, "rest");
    method->twin = find_twin(stub, method->declaration);
    method->cannot_delegate = !method->twin;
}

static void find_format(StubMethod *method) {
    const StubParameter *last =
        method->parameters.count ? method->parameters.items[method->parameters.count - 1] : NULL;
    size_t number = method->format ? method->format : method->recorded.count;
    const StubParameter *format =
        number && number <= method->recorded.count ? method->recorded.items[number - 1] : NULL;
    bool by_name = format && words_contain("fmt format zFormat", format->name) &&
                   !strstr(method->declaration->name, "scan");
    bool fits = last && !last->value && format && format->value->kind == VALUE_STRING;
    method->format = fits && (method->format || by_name) ? (unsigned)number : 0;
}

static bool is_cookie(const CType *type) {
    return ctype_pointee(type) && ctype_is(ctype_pointee(type), CTYPE_VOID) &&
           !ctype_is_const(ctype_pointee(type));
}

static size_t cookie_position(const CType *callback, Names names) {
    size_t found = callback->parameters.count;
    for (size_t i = 0; i < callback->parameters.count; i++) {
        if (!is_cookie(callback->parameters.items[i])) continue;
        if (words_contain("ctx context ud user userdata user_data arg cookie opaque closure", names.items[i]))
            return i;
        if (found == callback->parameters.count || i + 1 == callback->parameters.count) found = i;
    }
    return found;
}

static const Visitor *find_visitor(Header *header, const StubMethod *method) {
    Visitor *visitor = NEW(Visitor, .callback = 0);
    for (size_t i = 0; i < method->recorded.count; i++) {
        const CType *type = method->recorded.items[i]->type;
        if (ctype_function(type) && visitor->callback) return NULL;
        if (ctype_function(type)) visitor->callback = (unsigned)i + 1;
        if (is_cookie(type) && i + 1 != method->receiver &&
            (!visitor->cookie || visitor->cookie < visitor->callback))
            visitor->cookie = (unsigned)i + 1;
    }
    Declaration *declared = visitor->callback && method->recorded.count == method->parameters.count
                                ? declaration_parameter(method->declaration, visitor->callback - 1)
                                : NULL;
    const CType *callback =
        declared ? ctype_function(method->recorded.items[visitor->callback - 1]->type) : NULL;
    if (!callback || callback->variadic ||
        !(ctype_is(callback->target, CTYPE_VOID) || ctype_is_integral(callback->target)))
        return NULL;
    Names all = declaration_parameter_names(declared), names = {0};
    visitor->cookie_position = visitor->cookie ? cookie_position(callback, all) : all.count;
    if (visitor->cookie_position == all.count) visitor->cookie = 0;
    visitor->result = callback->target;
    for (size_t i = 0; i < all.count; i++) {
        StubParameter *item = parameter_of(header, callback->parameters.items[i]);
        if (!item || !item->value) return NULL;
        if (i == visitor->cookie_position) continue;
        PUSH(visitor->items, item);
        PUSH(names, all.items[i]);
    }
    name_parameters(header->unit, visitor->items, names);
    return visitor->items.count ? visitor : NULL;
}

static void find_receiver(const Stub *stub, const Layout *layout, StubMethod *method) {
    for (size_t i = 0; stub->table && i < method->recorded.count && !method->receiver; i++) {
        const CType *type = method->recorded.items[i]->type, *pointee = ctype_pointee(type);
        bool receives = stub->context ? same(receiver_expression(layout, type), layout->context)
                                      : pointee && ctype_alike(pointee, stub->object);
        if (receives) method->receiver = (unsigned)i + 1;
    }
}

/* A struct without a name is known by the call that returns it. */
static const CType *unnamed_result(const StubMethod *method, const CType *type) {
    if (method->declaration->kind != DECLARATION_FUNCTION || !ctype_is(type, CTYPE_RECORD)) return type;
    Names arguments = {0};
    for (size_t i = 0; i < method->declared_count; i++)
        PUSH(arguments,
             pool_format("*(%s)0", ctype_spelling(ctype_pointer_to(method->parameters.items[i]->type))));
    return NEW(
        CType, CTYPE_TYPEDEF, .target = type, .size = type->size,
        .name = pool_format("__typeof__((%s)(%s))", method->declaration->name, names_join(arguments, ", ")));
}

bool stub_read_signature(Header *header, const Stub *stub, const Layout *layout, StubMethod *method,
                         const char **problem) {
    const CType *function = declaration_signature(method->declaration), *result = function->target;
    Names names = declaration_parameter_names(method->declaration);
    *problem = names.count > MOST_PARAMETERS ? "it has too many parameters"
                                             : "it passes a type by value that has no name or no size";
    EACH (declared, function->parameters) {
        StubParameter *parameter = parameter_of(header, declared);
        if (!parameter || names.count > MOST_PARAMETERS) return false;
        PUSH(method->parameters, parameter);
    }
    method->declared_count = names.count;
    if (!ctype_is(result, CTYPE_VOID)) {
        method->result =
            parameter_of(header, ctype_is_nameable(result) ? result : unnamed_result(method, result));
        if (!method->result || !method->result->value) return false;
        method->result->name = "result";
    }
    method->variadic = function->variadic;
    method->cannot_delegate = !function->has_prototype;
    if (method->variadic) read_rest(header, stub, method, &names);
    name_parameters(header->unit, method->parameters, names);
    EACH (parameter, method->parameters)
        if (parameter->value) PUSH(method->recorded, parameter);
    find_receiver(stub, layout, method);
    for (size_t i = 0, index = 0; i < method->declared_count; i++)
        if (method->parameters.items[i]->value)
            stub_find_extent(header, layout, method, index++, function->parameters.items[i]);
    stub_share_lengths(method);
    find_format(method);
    method->visitor = find_visitor(header, method);
    return true;
}
