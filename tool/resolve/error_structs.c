/* Works out how to make an error struct: its code, its cause, and the details that a message shows. */
#include "resolve/constants.h"

#include "support/diagnostic.h"
#include "support/words.h"

Declaration *error_code_field(const Group *group, Declaration *record) {
    const Argument *named = group_key(group, "code");
    Declaration *by_name = NULL, *any_enum = NULL;
    if (named) return declaration_field(record, named->text);
    size_t enums = 0;
    EACH (field, declaration_fields(record)) {
        const CType *type = declaration_type(field);
        if (group->enumeration && ctype_alike(type, group->enumeration)) return field;
        if (ctype_is(type, CTYPE_ENUM) && !enums++) any_enum = field;
        if (ctype_is_integral(type) &&
            (same(field->name, "code") || (!by_name && words_contain("kind status err error", field->name))))
            by_name = field;
    }
    bool finds_enum = !group->constants.count && enums == 1;
    return by_name && !(finds_enum && !same(by_name->name, "code")) ? by_name : finds_enum ? any_enum : NULL;
}

static void obstruct(ErrorStruct *error, const char *why) {
    if (!error->obstacle) error->obstacle = why;
}

static bool holds_pointer(const CType *type) {
    type = ctype_resolve(type);
    if (type->kind == CTYPE_ARRAY) return holds_pointer(type->target);
    if (type->kind != CTYPE_RECORD) return type->kind == CTYPE_POINTER;
    EACH (field, declaration_fields(type->declaration))
        if (holds_pointer(declaration_type(field))) return true;
    return false;
}

static bool is_cause(const Group *group, const ErrorStruct *error, const Slot *part) {
    const Argument *named = group_key(group, "cause");
    const CType *pointee = ctype_pointee(part->type);
    if (named ? !same(named->text, part->name) : slots_carry(error->parts, CARGO_OTHER)) return false;
    return pointee && (ctype_alike(pointee, error->type) || (named && ctype_is(pointee, CTYPE_VOID)));
}

/* `seen` gets each path, for `hidden=` to be checked against. */
static void take_fields(const Group *group, ErrorStruct *error, Declaration *record, const char *path,
                        Names *seen) {
    EACH (field, declaration_members(record)) {
        const CType *type = ctype_resolve(declaration_type(field));
        Slot part = {CARGO_DETAIL, declaration_type(field), .name = pool_format("%s%s", path, field->name)};
        bool is_hidden = names_contain(error->hidden, part.name);
        bool is_struct = type->kind == CTYPE_RECORD && type->declaration->kind == DECLARATION_STRUCT;
        bool is_flexible = type->kind == CTYPE_ARRAY && type->length < 2;
        PUSH(*seen, part.name);
        if (same(part.name, error->code_field)) part.cargo = CARGO_VALUE;
        if (is_cause(group, error, &part)) part.cargo = CARGO_OTHER;
        if (is_struct && !is_hidden)
            take_fields(group, error, type->declaration, *field->name ? pool_format("%s.", part.name) : path,
                        seen);
        else if (part.cargo != CARGO_DETAIL || (slot_is_text(part) && !is_flexible) ||
                 (*field->name && !is_hidden && (ctype_is_integral(type) || type->kind == CTYPE_FLOAT)))
            PUSH(error->parts, part);
        else if (is_flexible || (!is_hidden && holds_pointer(type)))
            obstruct(error, pool_format("nothing says what the field '%s' holds; add wrap=FN%s",
                                        *field->name ? part.name : "(anonymous)",
                                        is_flexible || !*field->name
                                            ? ""
                                            : pool_format(", or hidden=%s if it may be zero", part.name)));
    }
}

static void check_field_key(const Group *group, const ErrorStruct *error, const char *key, bool is_found,
                            const char *wanted) {
    const Argument *named = group_key(group, key);
    if (named && !is_found)
        error_at(named->at, "'%s=' needs a field of '%s' that is %s, not '%s'", key,
                 ctype_spelling(error->type), wanted, named->text);
}

static void report_idle_keys(const Group *group) {
    EACH (key, words_split("code cause hidden"))
        if (group_key(group, key))
            error_at(group_key(group, key)->key_at,
                     "'%s=' is about an error struct; add is=, unwrap= or format=", key);
}

void resolve_error_struct(Group *group, const CType *type) {
    if (!type) {
        report_idle_keys(group);
        return;
    }
    ErrorStruct *error = NEW(ErrorStruct, .type = ctype_unqualified(type));
    Declaration *record = ctype_resolve(type)->declaration, *code = error_code_field(group, record);
    const Routine *wrap = group->routines[ROUTINE_WRAP];
    Names seen = {0};
    EACH (argument, group->declared->arguments)
        if (same(argument->key, "hidden")) PUSH(error->hidden, argument->text);
    if (code && ctype_is_integral(declaration_type(code))) error->code_field = code->name;
    if (wrap) {
        error->parts = wrap->parameters;
        EACH (part, error->parts) PUSH(seen, part.name);
    } else if (!ctype_is_complete(type) || record->kind != DECLARATION_STRUCT) {
        obstruct(error,
                 pool_format("'%s' is not a struct whose fields can be seen; add wrap=FN, which makes one",
                             ctype_spelling(error->type)));
    } else {
        take_fields(group, error, record, "", &seen);
        if (!slots_carry(error->parts, CARGO_VALUE))
            obstruct(error, "no field is known to hold the code; add code=FIELD");
    }
    check_field_key(group, error, "code", error->code_field, "an integer or an enum");
    check_field_key(group, error, "cause", !wrap && slots_carry(error->parts, CARGO_OTHER),
                    "a pointer to another such error, and no wrap=");
    EACH (argument, group->declared->arguments)
        if (same(argument->key, "hidden") && !names_contain(seen, argument->text))
            error_at(argument->at, "'%s' has no %s '%s'%s",
                     wrap ? wrap->named->text : ctype_spelling(error->type), wrap ? "parameter" : "field",
                     argument->text, nearest_hint(argument->text, seen));
    group->error = error;
}
