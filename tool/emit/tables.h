/* Emits an interface's thunks and tables, which every generator that calls a subject shares. */
#ifndef EMIT_TABLES_H
#define EMIT_TABLES_H

#include "emit/writer.h"
#include "resolve/interface.h"

/* The identifiers of what was emitted. */
typedef struct {
    const char *interface, *methods, *subjects;
} TableNames;

TableNames emit_tables(Writer *writer, const Interface *interface, const char *label);

/* The initialiser of a tk_assertion. */
void emit_assertion(Writer *writer, const Assertion *assertion, const char *methods);

/* The members of a tk_interface that hold them. */
void emit_trace_rules(Writer *writer, const Interface *interface);

#endif
