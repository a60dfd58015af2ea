/* The files of a builder, and what their emitters share. */
#ifndef EMIT_BUILDER_H
#define EMIT_BUILDER_H

#include "emit/writer.h"
#include "resolve/builder.h"

const GString *emit_builder_header(const Builders *builders, const OutputNames *names);
const GString *emit_builder_source(const Builders *builders, const OutputNames *names);
const GString *emit_builder_selftest(const Builders *builders, const OutputNames *names);

/* What `testkit explain` says of them. */
const GString *explain_builders(const Builders *builders);

/* builder_signature.c */

typedef enum { PASSES_KEY, PASSES_GIVEN, PASSES_AMOUNT } ParameterRole;

/* A parameter of a setter, after the builder. */
typedef struct {
    ParameterRole role;
    const char *name, *declaration;
    const char *by_value; /* its type, if the runtime takes its address; otherwise NULL */
} SetterParameter;

typedef LIST(SetterParameter) SetterParameters;

SetterParameters setter_parameters(Unit *unit, const BuilderMember *member, const Setter *setter);
const char *setter_declarations(SetterParameters parameters); /* with commas between them */

/* `name`, unless a parameter of that name would hide a type. */
const char *parameter_name(Unit *unit, const char *name);

/* The part of the name that the runtime's function and its verb have in common, such as set_items. */
const char *verb_word(SetterVerb verb);

const char *builder_class_name(const StructBuilder *builder);

/* Includes the runtime's tables, which the user's macros must not touch. */
void emit_tables_start(Writer *writer, const Builders *builders);

#endif
