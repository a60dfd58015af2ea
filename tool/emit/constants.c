/* Emits the tables of enums and of groups of error codes. */
#include "emit/constants.h"

#include "support/words.h"

static const char *const role_names[] = {"VALUE", "UNKNOWN", "OK",           "ALIAS",   "COMBINATION",
                                         "COUNT", "LIMIT",   "LIKELY_LIMIT", "EXCEPTED"};

/* Each of these emits what a field of tk_constant_group points to, and the field itself into `fields`. */

static void emit_constants(Writer *writer, Writer *fields, const Group *group) {
    const char *name = writer_identifier(writer, "constants", group->name, NULL);
    emit(writer, "static const tk_constant %s[] = {\n", name);
    EACH (constant, group->constants)
        emit(writer, "    {%q, %s%s%s},\n", constant->declaration->name, constant->declaration->name,
             constant->role ? ", TK_CONSTANT_" : "", constant->role ? role_names[constant->role] : "");
    emit(writer, "};\n\n");
    emit(fields, "        .constants = {%s, %z},\n", name, group->constants.count);
}

static void emit_neighbours(Writer *writer, Writer *fields, const Group *group) {
    Names arrays = {0};
    EACH (neighbour, group->neighbours) {
        size_t start = writer->text->len;
        EACH (code, neighbour->codes) emit(writer, "    {%q, %s},\n", code, code);
        PUSH(arrays, emit_shared_array(writer, start, "tk_constant", "codes"));
    }
    const char *name = writer_identifier(writer, "neighbours", group->name, NULL);
    emit(writer, "static const tk_constants %s[] = {\n", name);
    for (size_t i = 0; i < arrays.count; i++)
        emit(writer, "    {%s, %z, %q},\n", arrays.items[i], group->neighbours.items[i]->codes.count,
             source_name(&(SourceFile){.path = group->neighbours.items[i]->path}));
    emit(writer, "};\n\n");
    emit(fields, "        .neighbours = %s, .neighbour_count = %z,\n", name, arrays.count);
}

/* Two values for a number: enumerators, or else two that are an errno and fit any integer but a bit-field. */
static const char *two_values(const CType *type) {
    Declarations members = ctype_is(type, CTYPE_ENUM) ? declaration_members(ctype_resolve(type)->declaration)
                                                      : (Declarations){0};
    if (members.count)
        return pool_format("%s, %s", members.items[0]->name, members.items[members.count > 1]->name);
    return ctype_is(type, CTYPE_BOOL) ? "1, 0" : "13, 2";
}

static void emit_details(Writer *writer, Writer *fields, const Group *group) {
    const ErrorStruct *error = group->error;
    const char *name = writer_identifier(writer, "details", group->name, NULL);
    size_t count = 0;
    emit(writer, "static const tk_error_detail %s[] = {\n", name);
    EACH (part, error->parts) {
        if (part.cargo != CARGO_DETAIL) continue;
        count++;
        emit(writer, "    {%q", part.name);
        if (slot_is_text(part))
            emit(writer, ", .is_text = 1");
        else
            emit(writer, ", .numbers = {%s}", two_values(part.type));
        if (ctype_is(part.type, CTYPE_ARRAY))
            emit(writer, ", .size = sizeof((%s)0)->%s", ctype_spelling(ctype_pointer_to(error->type)),
                 part.name);
        emit(writer, "%s},\n", names_contain(error->hidden, part.name) ? ", .is_hidden = 1" : "");
    }
    emit(writer, "};\n\n");
    emit(fields, "        .details = %s, .detail_count = %z,\n", name, count);
}

static void emit_error(Writer *writer, Writer *fields, const Group *group) {
    const ErrorStruct *error = group->error;
    const char *type = ctype_spelling(error->type);
    if (!group->routines[ROUTINE_WRAP])
        emit(fields, "        .wrap = &%s, .error_size = sizeof(%s), .error_alignment = __alignof__(%s),\n",
             emit_error_maker(writer, group), type, type);
    if (slots_carry(error->parts, CARGO_DETAIL)) emit_details(writer, fields, group);
    EACH (part, error->parts)
        if (part.cargo == CARGO_VALUE && names_contain(error->hidden, part.name))
            emit(fields, "        .hides_code = 1,\n");
    if (!error->code_field) return;
    const char *name = writer_identifier(writer, "code_of", group->name, NULL);
    emit(
        writer,
        "static long long %s(const tk_user_error *tk_error) {\n    return ((const %s *)tk_error)->%s;\n}\n\n",
        name, type, error->code_field);
    emit(fields, "        .code_of = %s,\n", name);
}

static void emit_checks(Writer *writer, Writer *fields, const Group *group) {
    const char *name = writer_identifier(writer, "checks", group->name, NULL);
    emit(writer, "static const tk_group_check %s[] = {\n", name);
    EACH (check, group->checks) {
        emit(writer, "    {%q, ", check->name);
        emit_origin(writer, check->at);
        if (check->skipped) emit(writer, ", .skipped = %q", check->skipped);
        emit(writer, "%s},\n", check->waived ? ", .waived = 1" : "");
    }
    emit(writer, "};\n\n");
    emit(fields, "        .checks = %s, .check_count = %z,\n", name, group->checks.count);
}

static void emit_settings(Writer *fields, const Group *group) {
    const Argument *fallback = group_key(group, "fallback"), *prefix = group_key(group, "prefix");
    if (group_has_flags(group)) emit(fields, "        .is_flags = 1,\n");
    if (fallback) emit(fields, "        .has_fallback = 1,\n");
    if (fallback && !same(fallback->text, "NULL"))
        emit(fields, "        .fallback = %q,\n", argument_text(fallback));
    if (group->name_prefix) emit(fields, "        .name_prefix = %q,\n", group->name_prefix);
    if (prefix) emit(fields, "        .message_prefix = %q,\n", argument_text(prefix));
}

static void emit_group(Writer *writer, const Group *group, const char *label) {
    Writer *fields = NEW(Writer, .text = pool_text());
    emit(fields, "        .generator = %q, .label = %q,\n", group_generator(group), label);
    emit_constants(writer, fields, group);
    emit_settings(fields, group);
    for (RoutineId id = 0; id < ROUTINE_COUNT; id++)
        if (group->routines[id])
            emit(fields, "        .%s = &%s,\n", routine_keys[id], emit_routine(writer, group, id));
    if (group->error && !group->error->obstacle) emit_error(writer, fields, group);
    if (group->neighbours.count) emit_neighbours(writer, fields, group);
    emit_checks(writer, fields, group);
    emit(writer,
         "__attribute__((__constructor__)) static void %s(void) {\n    static const tk_constant_group "
         "tk_generated = {\n%s    };\n    tk_constants_register(&tk_generated);\n}\n\n",
         writer_identifier(writer, "register", group->name, NULL), fields->text->str);
}

Generated generate_groups(GroupList groups, const OutputNames *names) {
    const char *generator = group_generator(groups.items[0]), *guard = constant_name(names->header);
    Writer *header = writer_new(names->header, generator, names->include),
           *source = writer_new(names->source, generator, names->include);
    emit(header, "#ifndef TK_%s\n#define TK_%s\n\n#include \"%s\"\n\n#endif\n", guard, guard, names->include);
    emit(source, "#include \"%s\"\n", names->include);
    GHashTable *included = pool_names();
    EACH (group, groups)
        EACH (neighbour, group->neighbours)
            if (!neighbour->is_included && g_hash_table_add(included, (gpointer)neighbour->path))
                emit(source, "#include \"%s\"\n", neighbour->include);
    emit(source, "\n#include <testkit/constant_tables.h>\n\nTK_GENERATED_BEGIN\n\n");
    EACH (group, groups)
        emit_group(source, group,
                   !names->label      ? group->name
                   : groups.count > 1 ? pool_format("%s-%s", names->label, group->name)
                                      : names->label);
    emit(source, "TK_GENERATED_END\n");
    return (Generated){source->text, header->text};
}
