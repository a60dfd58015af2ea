/* Emits the header of a builder: its functions, and the types that assertions may name. */
#include "emit/builder.h"

#include "emit/stub.h"

/* A setter that may refuse its arguments learns where it was called from. */
static bool may_refuse(const BuilderMember *member) {
    return member->list || member->sizes || member->field->bit_width >= 0 ||
           ctype_is(member->field->value->type, CTYPE_ARRAY);
}

static void emit_life(Writer *writer, Unit *unit, const StructBuilder *builder) {
    const char *type = builder->type, *built = builder->value->spelling,
               *self = parameter_name(unit, "builder");
    emit(writer, "/* Builds a %s. The builder and all that it builds end with the test. */\n", built);
    emit(writer, "typedef struct %s %s;\n\n", type, type);
    emit(writer, "%s *%s(tk_test *);\n", type, builder->make);
    if (builder->from) emit(writer, "%s *%s(tk_test *, const %s *);\n", type, builder->from, built);
    emit(writer, "%s *%s(const %s *%s);\n", type, builder->clone, type, self);
    emit(writer, "%s *%s(%s *%s, void (*)(%s *, void *context), void *context);\n", type, builder->mutate,
         type, self, built);
    emit(writer, "%s *%s(const %s *%s);\n\n", built, builder->build, type, self);
}

static void emit_builder(Writer *writer, Unit *unit, const StructBuilder *builder) {
    const char *type = builder->type, *self = parameter_name(unit, "builder");
    emit_life(writer, unit, builder);
    EACH (member, builder->members)
        EACH (setter, member->setters)
            emit(writer, "%s *%s(%s *%s, %s);\n", type, setter->name, type, self,
                 setter_declarations(setter_parameters(unit, member, setter)));
    emit(writer, "\n/* So that a failure names the caller's line. */\n%s *tk_line_of_%s(%s *, tk_origin);\n",
         type, builder->prefix, type);
    Names located = {0};
    PUSH(located, builder->mutate);
    EACH (member, builder->members)
        EACH (setter, member->setters)
            if (may_refuse(member)) PUSH(located, setter->name);
    EACH (name, located)
        emit(writer, "#define %s(tk_self, ...) %s(tk_line_of_%s(tk_self, TK_HERE), __VA_ARGS__)\n", name,
             name, builder->prefix);
    emit(writer, "\n");
}

const GString *emit_builder_header(const Builders *builders, const OutputNames *names) {
    Writer *writer = writer_new(names->header, "builder", names->include);
    emit_header_start(writer, &builders->shared, names, "builder.h");
    EACH (builder, builders->builders) emit_builder(writer, builders->unit, builder);
    emit_header_end(writer, &builders->shared);
    return writer->text;
}
