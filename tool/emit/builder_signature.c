/* What the files of a builder have in common: the parameters of its setters, and some names. */
#include "emit/builder.h"

#include "support/words.h"

const char *parameter_name(Unit *unit, const char *name) {
    const Declaration *found = unit_find(unit, name);
    return found && found->kind == DECLARATION_TYPEDEF ? pool_format("tk_%s", name) : name;
}

static SetterParameter string(ParameterRole role, const char *name) {
    return (SetterParameter){role, name, pool_format("const char *%s", name), NULL};
}

static SetterParameter one(ParameterRole role, const char *name, const Value *value) {
    SetterParameter parameter = string(role, name);
    if (value->kind == VALUE_SLICE || (value->kind == VALUE_TEXT && !value->hooks)) return parameter;
    if (value->kind == VALUE_STRING && !value->hooks) {
        parameter.by_value = "const char *";
    } else if (ctype_is(value->type, CTYPE_ARRAY)) {
        parameter.declaration = pool_format("%s const %s", value->spelling, name);
    } else {
        parameter.by_value = value->spelling;
        parameter.declaration = ctype_is_nameable(value->type) ? ctype_declare(value->type, name)
                                                               : pool_format("%s %s", value->spelling, name);
    }
    return parameter;
}

static SetterParameter many(const char *name, const BuilderList *list) {
    const CType *type = list->is_untyped ? ctype_builtin("void") : list->element->type;
    bool is_plain = ctype_is_nameable(type) && ctype_unqualified(type)->kind != CTYPE_ARRAY;
    return (SetterParameter){
        PASSES_GIVEN, name,
        is_plain ? ctype_declare(ctype_pointer_to(ctype_qualified(type, QUALIFIER_CONST)), name)
                 : pool_format("%s const *%s", list->element->spelling, name),
        NULL};
}

static SetterParameter amount(const char *name) {
    return (SetterParameter){PASSES_AMOUNT, name, pool_format("size_t %s", name), NULL};
}

SetterParameters setter_parameters(Unit *unit, const BuilderMember *member, const Setter *setter) {
    SetterParameters all = {0};
    const BuilderList *list = member->list;
    const char *value = parameter_name(unit, "value");
    switch (setter->verb) {
    case SETS_VALUE: PUSH(all, one(PASSES_GIVEN, value, member->field->value)); break;
    case SETS_STRING: PUSH(all, string(PASSES_GIVEN, parameter_name(unit, "text"))); break;
    case SETS_ITEMS:
    case SETS_ENTRIES:
        PUSH(all, many(parameter_name(unit, "items"), list));
        PUSH(all, amount(parameter_name(unit, "count")));
        break;
    case SETS_AT:
        PUSH(all, amount(parameter_name(unit, "position")));
        PUSH(all, one(PASSES_GIVEN, value, list->element));
        break;
    case APPENDS: PUSH(all, one(PASSES_GIVEN, value, list->element)); break;
    case SETS_ENTRY:
        PUSH(all, one(PASSES_KEY, parameter_name(unit, "key"), list->key->value));
        PUSH(all, one(PASSES_GIVEN, value, list->value->value));
        break;
    }
    return all;
}

const char *setter_declarations(SetterParameters parameters) {
    Names declarations = {0};
    EACH (parameter, parameters) PUSH(declarations, parameter.declaration);
    return names_join(declarations, ", ");
}

const char *verb_word(SetterVerb verb) {
    static const char *const words[] = {
        [SETS_VALUE] = "set", [SETS_ITEMS] = "set_items", [SETS_STRING] = "set_string",  [SETS_AT] = "set_at",
        [APPENDS] = "append", [SETS_ENTRY] = "set_entry", [SETS_ENTRIES] = "set_entries"};
    return words[verb];
}

const char *builder_class_name(const StructBuilder *builder) {
    return pool_format("tk_builder_of_%s", builder->prefix);
}

void emit_tables_start(Writer *writer, const Builders *builders) {
    const Stubs *shared = &builders->shared;
    emit(writer, "#pragma pack()\n");
    EACH (name, shared->shielded) emit(writer, "#undef %s\n", name);
    emit(writer, "#include <testkit/builder_tables.h>\n");
    EACH (name, shared->hidden)
        if (!names_contain(shared->shielded, name)) emit(writer, "#undef %s\n", name);
    emit(writer, "\nTK_GENERATED_BEGIN\n\n");
}
