/* Emits the source of a builder: its defaults, its tables, and one line for each function. */
#include "emit/builder.h"

#include "emit/descriptors.h"
#include "emit/stub.h"

static bool has_member_defaults(const StructBuilder *builder) {
    EACH (member, builder->members)
        if (member->default_value || member->defaults.name) return true;
    return false;
}

/* An expression that points to the defaults, after any statements that it needs. */
static const char *emit_defaults_call(Writer *writer, DefaultsFunction defaults, const Value *value,
                                      const char *variable) {
    if (defaults.form == DEFAULTS_POINTED_TO) return pool_format("%s()", defaults.name);
    if (defaults.form == DEFAULTS_RETURNED)
        emit(writer, "    %s %s = %s();\n", value->spelling, variable, defaults.name);
    else
        emit(writer, "    %s %s = {0};\n    %s(&%s);\n", value->spelling, variable, defaults.name, variable);
    return pool_format("&%s", variable);
}

/* A list takes a string, or its elements in braces. */
static const char *default_call(const BuilderMember *member, const char *text) {
    const Setter *whole = member->setters.items[0], *from_string = member_setter(member, SETS_STRING);
    if (member->list && *text == '{') {
        const char *items = pool_format("(%s[])%s", member->list->element->spelling, text);
        return pool_format("%s(tk_self, %s, sizeof(%s) / sizeof(%s))",
                           member_setter(member, SETS_ITEMS)->name, items, items,
                           member->list->element->spelling);
    }
    if (from_string && (whole->verb != SETS_VALUE || *text == '"'))
        return pool_format("%s(tk_self, %s)", from_string->name, text);
    return pool_format("%s(tk_self, %s%s)", whole->name,
                       *text == '{' ? pool_format("(%s)", member->field->value->spelling) : "", text);
}

/* This comes first in the file, where the user's macros are all still defined. */
static void emit_member_defaults(Writer *writer, const StructBuilder *builder) {
    emit(writer, "TK_GENERATED_BEGIN\nstatic %s *tk_defaults_of_%s(%s *tk_self) {\n", builder->type,
         builder->prefix, builder->type);
    EACH (member, builder->members) {
        if (member->defaults.name) {
            const char *defaults = emit_defaults_call(writer, member->defaults, member->field->value,
                                                      pool_format("tk_defaults_%zu", member->index));
            emit(writer, "    %s(tk_self, %s%s);\n", member->setters.items[0]->name,
                 *defaults == '&' ? "" : "*", defaults + (*defaults == '&'));
        } else if (member->default_value) {
            emit_blame(writer, member->default_value->at);
            emit(writer, "    %s;\n", default_call(member, directive_word(member->default_value)));
            emit_unblame(writer);
        }
    }
    emit(writer, "    return tk_self;\n}\nTK_GENERATED_END\n\n");
}

/* `, .length = &tk_described_Brush_fields[7]`, or nothing without a field. */
static void emit_reference(Writer *writer, const char *designator, const Value *owner,
                           const ValueField *field) {
    for (size_t i = 0; field && i < owner->fields.count; i++)
        if (owner->fields.items[i] == field)
            emit(writer, ", .%s = &%s_fields[%z]", designator, emit_type(writer, owner), i);
}

static void emit_lists(Writer *writer, const StructBuilder *builder) {
    static const char *const storages[] = {"INLINE", "APART", "FLEXIBLY"};
    emit(writer, "static const tk_builder_list tk_lists_of_%s[] = {\n", builder->prefix);
    EACH (list, builder->lists) {
        emit(writer, "    {TK_STORED_%s, .offset = offsetof(%s, %s), .element = &%s", storages[list->storage],
             list->owner->spelling, list->name, emit_type(writer, list->element));
        emit_reference(writer, "field", list->owner, list->field);
        emit_reference(writer, "length", list->owner, list->length);
        emit_reference(writer, "capacity", list->owner, list->capacity);
        emit_reference(writer, "key", list->element, list->key);
        emit_reference(writer, "value", list->element, list->value);
        bool terminated = list->storage != STORED_INLINE && ctype_is_char(list->element->type);
        emit(writer, "%s},\n", terminated ? ", .terminated = 1" : "");
    }
    emit(writer, "};\n\n");
}

static void emit_members(Writer *writer, const StructBuilder *builder) {
    const char *prefix = builder->prefix;
    emit(writer, "static const tk_builder_member tk_settable_in_%s[] = {\n", prefix);
    EACH (member, builder->members) {
        emit(writer, "    {%q, &%s", member->path, emit_type(writer, member->owner));
        if (member->owner_path)
            emit(writer, ", offsetof(%s, %s)", builder->value->spelling, member->owner_path);
        emit_reference(writer, "field", member->owner, member->field);
        if (member->list) emit(writer, ", .list = &tk_lists_of_%s[%z]", prefix, member->list->index);
        if (member->sizes) emit(writer, ", .sizes = &tk_lists_of_%s[%z]", prefix, member->sizes->index);
        emit(writer, "%s},\n", member->in_union ? ", .in_union = 1" : "");
    }
    emit(writer, "};\n\n");
}

static void emit_class(Writer *writer, const StructBuilder *builder) {
    const char *type = emit_type(writer, builder->value), *prefix = builder->prefix;
    EACH (list, builder->lists) emit_type(writer, list->element);
    if (builder->lists.count) emit_lists(writer, builder);
    if (builder->members.count) emit_members(writer, builder);
    emit(writer, "const tk_builder_class %s = {&%s", builder_class_name(builder), type);
    if (builder->members.count) emit(writer, ", tk_settable_in_%s, %z", prefix, builder->members.count);
    if (builder->lists.count)
        emit(writer, ", .lists = tk_lists_of_%s, .list_count = %z", prefix, builder->lists.count);
    emit(writer, "};\n\n");
}

static void emit_constructors(Writer *writer, const StructBuilder *builder) {
    const char *type = builder->type,
               *fresh = pool_format("tk_builder_new(tk_owner, &%s)", builder_class_name(builder));
    emit(writer, "%s *%s(tk_test *tk_owner) {\n", type, builder->make);
    if (builder->defaults.name) {
        const char *defaults = emit_defaults_call(writer, builder->defaults, builder->value, "tk_defaults");
        emit(writer, "    return (%s *)tk_builder_load(%s, %s, %u);\n}\n", type, fresh, defaults,
             builder->defaults.form == DEFAULTS_POINTED_TO);
    } else if (has_member_defaults(builder)) {
        emit(writer, "    return tk_defaults_of_%s((%s *)%s);\n}\n", builder->prefix, type, fresh);
    } else {
        emit(writer, "    return (%s *)%s;\n}\n", type, fresh);
    }
    if (builder->from)
        emit(
            writer,
            "%s *%s(tk_test *tk_owner, const %s *tk_value) {\n    return (%s *)tk_builder_load(%s, tk_value, "
            "1);\n}\n",
            type, builder->from, builder->value->spelling, type, fresh);
}

static void emit_life(Writer *writer, const StructBuilder *builder) {
    const char *type = builder->type, *built = builder->value->spelling;
    emit_constructors(writer, builder);
    emit(writer,
         "%s *%s(const %s *tk_self) { return (%s *)tk_builder_clone((const tk_builder *)tk_self); }\n", type,
         builder->clone, type, type);
    emit(writer, "%s *(%s)(%s *tk_self, void (*tk_change)(%s *, void *), void *tk_context) {\n", type,
         builder->mutate, type, built);
    emit(writer, "    tk_change(tk_builder_open((tk_builder *)tk_self), tk_context);\n");
    emit(writer, "    return (%s *)tk_builder_close((tk_builder *)tk_self);\n}\n", type);
    emit(writer, "%s *%s(const %s *tk_self) { return tk_builder_build((const tk_builder *)tk_self); }\n",
         built, builder->build, type);
    emit(writer, "%s *tk_line_of_%s(%s *tk_self, tk_origin tk_line) {\n", type, builder->prefix, type);
    emit(writer, "    return (%s *)tk_builder_from_line((tk_builder *)tk_self, tk_line);\n}\n\n", type);
}

/* The name is in brackets because it may be a macro too. */
static void emit_setter(Writer *writer, Unit *unit, const StructBuilder *builder, const BuilderMember *member,
                        const Setter *setter) {
    SetterParameters parameters = setter_parameters(unit, member, setter);
    emit(writer, "%s *(%s)(%s *tk_self, %s) {\n    return (%s *)tk_builder_%s((tk_builder *)tk_self, %z",
         builder->type, setter->name, builder->type, setter_declarations(parameters), builder->type,
         verb_word(setter->verb), member->index);
    EACH (parameter, parameters) emit(writer, ", %s%s", parameter.by_value ? "&" : "", parameter.name);
    emit(writer, ");\n}\n");
}

const GString *emit_builder_source(const Builders *builders, const OutputNames *names) {
    Writer *writer = writer_new(names->source, "builder", names->include);
    emit(writer, "#include \"%s\"\n\n", names->header);
    EACH (builder, builders->builders)
        if (has_member_defaults(builder)) emit_member_defaults(writer, builder);
    emit_tables_start(writer, builders);
    emit_described(writer, &builders->shared);
    EACH (builder, builders->builders) {
        emit_class(writer, builder);
        emit_life(writer, builder);
        EACH (member, builder->members)
            EACH (setter, member->setters) emit_setter(writer, builders->unit, builder, member, setter);
        emit(writer, "\n");
    }
    emit(writer, "TK_GENERATED_END\n");
    return writer->text;
}
