/* Emits the constant descriptions of types and domains. Sizes, offsets and values are left to the compiler,
 * so the same output serves every target. */
#include "emit/descriptors.h"

#include "support/words.h"

const char *emit_maker(Writer *writer, Hook maker, const Value *value) {
    const char *name = writer_identifier(writer, "make", maker.name, NULL),
               *number = maker.numbered ? "tk_number" : "";
    emit(writer, "static void %s(uint64_t tk_number, void *tk_into) {\n", name);
    if (value == &value_bytes) {
        emit(writer, "    const char *tk_text = %s(%s);\n", maker.name, number);
        emit(writer,
             "    *(tk_bytes *)tk_into = (tk_bytes){(void *)tk_text, __builtin_strlen(tk_text), 0};\n}\n\n");
    } else {
        emit(writer, "    %s tk_value = %s%s(%s);\n", value->spelling, maker.by_address ? "*" : "",
             maker.name, number);
        emit(writer, "    __builtin_memcpy(tk_into, &tk_value, sizeof tk_value);\n}\n\n");
    }
    return name;
}

static const char *hook_argument(Hook hook, const Value *value, const char *pointer) {
    return pool_format("%s(%s *)%s", hook.by_address ? "" : "*", value->spelling, pointer);
}

static const char *emit_hooks(Writer *writer, const Value *value, const char *type) {
    const TypeHooks *hooks = value->hooks;
    GString *fields = pool_text();
    if (hooks->generate.name)
        g_string_append_printf(fields, "    .generate = %s,\n", emit_maker(writer, hooks->generate, value));
    if (hooks->copy.name) {
        emit(writer, "static void %s_copy(const void *tk_value, void *tk_into) {\n    %s tk_copy = %s(%s);\n",
             type, value->spelling, hooks->copy.name, hook_argument(hooks->copy, value, "tk_value"));
        emit(writer, "    __builtin_memcpy(tk_into, &tk_copy, sizeof tk_copy);\n}\n\n");
        g_string_append_printf(fields, "    .copy = %s_copy,\n", type);
    }
    if (hooks->equal.name) {
        emit(writer,
             "static _Bool %s_equal(const void *tk_left, const void *tk_right) {\n    return %s(%s, "
             "%s);\n}\n\n",
             type, hooks->equal.name, hook_argument(hooks->equal, value, "tk_left"),
             hook_argument(hooks->equal, value, "tk_right"));
        g_string_append_printf(fields, "    .equal = %s_equal,\n", type);
    }
    if (hooks->print.name) {
        emit(writer,
             "static void %s_print(const void *tk_value, char *tk_buffer, size_t tk_size) {\n    %s(%s, "
             "tk_buffer, tk_size);\n}\n\n",
             type, hooks->print.name, hook_argument(hooks->print, value, "tk_value"));
        g_string_append_printf(fields, "    .print = %s_print,\n", type);
    }
    if (hooks->release.name) {
        emit(writer, "static void %s_release(void *tk_value) { %s(%s); }\n\n", type, hooks->release.name,
             hook_argument(hooks->release, value, "tk_value"));
        g_string_append_printf(fields, "    .release = %s_release,\n", type);
    }
    emit(writer, "static const tk_type_hooks %s_hooks = {\n%s};\n", type, fields->str);
    return pool_format("%s_hooks", type);
}

static void emit_field(Writer *writer, const Value *record, const ValueField *field, const char *type) {
    emit(writer, "    {.name = %q, .type = &%s", field->name, emit_type(writer, field->value));
    if (field->bit_width < 0) {
        emit(writer, ", .offset = offsetof(%s, %s)", record->spelling, field->name);
    } else {
        const CType *declared = ctype_resolve(field->value->type);
        bool plain_number =
            declared->kind == CTYPE_INTEGER && declared->is_signed && !ctype_is_char(declared);
        emit(writer, ", .bits = &(const %s){.%s = %s}", record->spelling, field->name,
             plain_number || (declared->kind == CTYPE_ENUM && declared->is_signed)
                 ? "-1"
                 : pool_format("0x%llx", ~0ULL >> (64 - MIN(field->bit_width, 64))));
    }
    for (size_t i = 0; field->length && i < record->fields.count; i++)
        if (record->fields.items[i] == field->length) emit(writer, ", .length = &%s_fields[%z]", type, i);
    emit(writer, "%s},\n", field->overlaps ? ", .overlaps = 1" : "");
}

static void emit_members(Writer *writer, const Value *value, const char *type) {
    if (value->fields.count) {
        emit(writer, "static const tk_field %s_fields[%z] = {\n", type, value->fields.count);
        EACH (field, value->fields) emit_field(writer, value, field, type);
        emit(writer, "};\n");
    }
    if (value->kind != VALUE_ENUM) return;
    Declarations enumerators = declaration_members(ctype_resolve(value->type)->declaration);
    emit(writer, "static const tk_enumerator %s_enumerators[] = {\n", type);
    EACH (enumerator, enumerators) emit(writer, "    {%q, %s},\n", enumerator->name, enumerator->name);
    emit(writer, "};\n");
}

const char *emit_type(Writer *writer, const Value *value) {
    static const char *const kinds[] = {"BOOL",  "INTEGER", "FLOAT",  "ENUM",  "STRING",  "TEXT",
                                        "BYTES", "ARRAY",   "STRUCT", "SLICE", "POINTER", "OPAQUE"};
    if (value->kind == VALUE_BYTES) return "tk_type_bytes";
    if (value->kind == VALUE_STRING && !value->hooks) return "tk_type_string";
    const char *type = g_hash_table_lookup(writer->descriptors, value);
    if (type) return type;
    const char *element = value->element ? emit_type(writer, value->element) : NULL;
    EACH (field, value->fields) emit_type(writer, field->value);
    bool named = ctype_is_nameable(value->type);
    type = writer_identifier(writer, "described", named ? ctype_spelling(value->type) : "unnamed", NULL);
    g_hash_table_insert(writer->descriptors, (gpointer)value, (gpointer)type);
    const char *hooks = value->hooks ? emit_hooks(writer, value, type) : NULL, *spelling = value->spelling;
    emit_members(writer, value, type);
    emit(writer, "static const tk_type %s = {\n    ", type);
    if (named) emit(writer, ".name = %q, ", ctype_spelling(value->type));
    emit(writer, ".kind = TK_KIND_%s, .size = sizeof(%s),", kinds[value->kind], spelling);
    if (value->kind == VALUE_INTEGER || value->kind == VALUE_ENUM)
        emit(writer, " .is_signed = TK_IS_SIGNED(%s),", spelling);
    if (value->kind == VALUE_STRUCT || value->kind == VALUE_OPAQUE || value->kind == VALUE_ARRAY)
        emit(writer, " .alignment = __alignof__(%s),", spelling);
    if (value->kind == VALUE_ENUM)
        emit(writer, "\n    .enumerators = %s_enumerators, .count = TK_COUNT(%s_enumerators),", type, type);
    if (value->fields.count)
        emit(writer, "\n    .fields = %s_fields, .count = %z,", type, value->fields.count);
    if (element) emit(writer, "\n    .element = &%s,", element);
    if (value->kind == VALUE_ARRAY)
        emit(writer, " .count = sizeof(%s) / sizeof(%s),", spelling, value->element->spelling);
    if (hooks) emit(writer, "\n    .hooks = &%s,", hooks);
    emit(writer, "\n};\n\n");
    return type;
}

static void emit_constraints(Writer *writer, const Domain *domain) {
    const Value *element = domain->value;
    while (element->element) element = element->element;
    emit(writer, "{");
    if (domain->field) emit(writer, ".field = %q, ", domain->field);
    if (domain->max_length)
        emit(writer, ".has_length = 1, .min_length = %s, .max_length = %s, ", domain->min_length,
             domain->max_length);
    if (domain->max)
        emit(writer, ".min = &(const %s){%s}, .max = &(const %s){%s}, ", element->spelling, domain->min,
             element->spelling, domain->max);
    if (domain->align) emit(writer, ".align = %s, ", domain->align);
    emit(writer, "%s%s", domain->ascii ? ".ascii = 1, " : "", domain->utf8 ? ".utf8 = 1, " : "");
    if (domain->oneof.count) {
        emit(writer, ".oneof_count = %z, .oneof = (%s const[]){", domain->oneof.count, element->spelling);
        EACH (choice, domain->oneof)
            emit(writer, element->kind == VALUE_BYTES ? "{%s, sizeof(%s) - 1}, " : "%s, ", choice, choice);
        emit(writer, "}, ");
    }
    if (domain->fields.count) {
        emit(writer, ".field_count = %z, .fields = (const tk_domain[]){", domain->fields.count);
        EACH (field, domain->fields) {
            emit_constraints(writer, field);
            emit(writer, ", ");
        }
        emit(writer, "}, ");
    }
    emit(writer, "}");
}

const char *emit_domain(Writer *writer, const Domain *domain, const char *owner) {
    const char *name = writer_identifier(writer, "domain", owner, NULL);
    emit_blame(writer, domain->at);
    emit(writer, "static const tk_domain %s = ", name);
    emit_constraints(writer, domain);
    emit(writer, ";\n");
    emit_unblame(writer);
    return name;
}
