/* Emits a builder's self-test: a way to call each function and to read each field. The runtime does the rest.
 */
#include "emit/builder.h"

static const char *emit_reach(Writer *writer, const StructBuilder *builder, const BuilderMember *member) {
    const char *name = writer_identifier(writer, "reach", builder->prefix, member->path);
    const char *field = pool_format("((const %s *)tk_object)->%s", builder->value->spelling, member->path);
    emit(writer, "static const void *%s(const void *tk_object, void *tk_scratch) {\n", name);
    if (member->field && member->field->bit_width >= 0) {
        emit(writer, "    %s tk_bits = %s;\n", member->field->value->spelling, field);
        emit(writer, "    return __builtin_memcpy(tk_scratch, &tk_bits, sizeof tk_bits);\n}\n");
    } else {
        emit(writer, "    return (const void *)&%s;\n}\n", field);
    }
    return name;
}

static const char *emit_call(Writer *writer, Unit *unit, const StructBuilder *builder,
                             const BuilderMember *member, const Setter *setter) {
    static const char *const fields[] = {
        [PASSES_KEY] = "key", [PASSES_GIVEN] = "given", [PASSES_AMOUNT] = "amount"};
    const char *name = writer_identifier(writer, "call", setter->name, NULL);
    emit(writer, "static tk_builder *%s(tk_builder *tk_self, tk_builder_arguments tk_with) {\n", name);
    emit(writer, "    return (tk_builder *)%s((%s *)tk_self", setter->name, builder->type);
    EACH (parameter, setter_parameters(unit, member, setter))
        emit(writer, ", %stk_with.%s", parameter.by_value ? pool_format("*(%s *)", parameter.by_value) : "",
             fields[parameter.role]);
    emit(writer, ");\n}\n");
    return name;
}

static void emit_life(Writer *writer, const StructBuilder *builder) {
    const char *prefix = builder->prefix, *type = builder->type;
    emit(writer,
         "static tk_builder *tk_try_new_%s(tk_test *tk_owner) { return (tk_builder *)%s(tk_owner); }\n",
         prefix, builder->make);
    if (builder->from)
        emit(writer,
             "static tk_builder *tk_try_from_%s(tk_test *tk_owner, const void *tk_object) {\n"
             "    return (tk_builder *)%s(tk_owner, tk_object);\n}\n",
             prefix, builder->from);
    emit(writer,
         "static tk_builder *tk_try_clone_%s(const tk_builder *tk_self) {\n"
         "    return (tk_builder *)%s((const %s *)tk_self);\n}\n",
         prefix, builder->clone, type);
    emit(writer,
         "static void tk_try_change_%s(%s *tk_object, void *tk_context) {\n"
         "    tk_builder_selftest_change(tk_object, tk_context);\n}\n",
         prefix, builder->value->spelling);
    emit(writer,
         "static tk_builder *tk_try_mutate_%s(tk_builder *tk_self, void *tk_context) {\n"
         "    return (tk_builder *)%s((%s *)tk_self, tk_try_change_%s, tk_context);\n}\n",
         prefix, builder->mutate, type, prefix);
    emit(writer,
         "static void *tk_try_build_%s(const tk_builder *tk_self) { return %s((const %s *)tk_self); }\n\n",
         prefix, builder->build, type);
}

/* Returns whether there are any. */
static bool emit_probes(Writer *writer, Unit *unit, const StructBuilder *builder) {
    Writer *rows = NEW(Writer, .text = pool_text());
    EACH (member, builder->members) {
        const char *reach = member->setters.count ? emit_reach(writer, builder, member) : NULL;
        EACH (setter, member->setters)
            emit(rows, "    {%q, TK_BUILDER_%s, %z, %s, %s},\n", setter->name,
                 constant_name(verb_word(setter->verb)), member->index,
                 emit_call(writer, unit, builder, member, setter), reach);
    }
    if (rows->text->len)
        emit(writer, "\nstatic const tk_builder_probe tk_probes_of_%s[] = {\n%s};\n\n", builder->prefix,
             rows->text->str);
    return rows->text->len;
}

static void emit_selftest(Writer *writer, Unit *unit, const StructBuilder *builder, const char *label) {
    const char *prefix = builder->prefix, *class_name = builder_class_name(builder);
    emit(writer, "extern const tk_builder_class %s;\n\n", class_name);
    emit_life(writer, builder);
    bool has_probes = emit_probes(writer, unit, builder);
    emit(writer, "__attribute__((__constructor__)) static void tk_register_builder_of_%s(void) {\n", prefix);
    /* The struct's own line may be in a system header, and so differ between machines. */
    emit(writer, "    static const tk_builder_selftest tk_generated = {\n        &%s, %q, {%q, __LINE__},\n",
         class_name, label ? label : builder->name, writer->name);
    if (has_probes) emit(writer, "        tk_probes_of_%s, TK_COUNT(tk_probes_of_%s),\n", prefix, prefix);
    if (builder->from) emit(writer, "        .from = tk_try_from_%s,\n", prefix);
    emit(writer, "        .make = tk_try_new_%s, .duplicate = tk_try_clone_%s,\n", prefix, prefix);
    emit(writer, "        .mutate = tk_try_mutate_%s, .build = tk_try_build_%s};\n", prefix, prefix);
    emit(writer, "    tk_builder_selftest_register(&tk_generated);\n}\n\n");
}

const GString *emit_builder_selftest(const Builders *builders, const OutputNames *names) {
    Writer *writer = writer_new(names->source, "builder", names->include);
    emit(writer, "#include \"%s\"\n\n", names->header);
    emit_tables_start(writer, builders);
    EACH (builder, builders->builders) emit_selftest(writer, builders->unit, builder, names->label);
    emit(writer, "TK_GENERATED_END\n");
    return writer->text;
}
