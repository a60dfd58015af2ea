/* The files of a stub, and what their emitters share. */
#ifndef EMIT_STUB_H
#define EMIT_STUB_H

#include "emit/writer.h"
#include "resolve/stub.h"

const GString *emit_stub_header(const Stubs *stubs, const OutputNames *names);
const GString *emit_stub_source(const Stubs *stubs, const OutputNames *names, bool wrap);
const GString *emit_stub_selftest(const Stubs *stubs, const OutputNames *names);

/* The linker's options for --wrap, as a response file. */
const GString *emit_wrap_options(const Stubs *stubs);

/* A hand-written fake to fill in. */
const GString *emit_stub_scaffold(const Stubs *stubs, const OutputNames *names);

/* The tk_stub_rules of a method, and what they point to; NULL if it needs none. */
const char *emit_stub_rules(Writer *writer, const StubMethod *method);

/* The identifier of a stub's tk_stub_class, which has external linkage. */
const char *stub_class_name(const Stub *stub);

/* `int name(int a, va_list rest)`: a function of the type that the method's overrides have. */
const char *override_declaration(const StubMethod *method, const char *name);

/* The same as callers see it, under an alias if one is given. */
const char *entry_declaration(const StubMethod *method, const Alias *alias, const char *name);

bool method_has_extras(const StubMethod *method);

/* Declares `tk_call` from the parameters, reading those that come through `...` first. */
void emit_call_struct(Writer *writer, const StubMethod *method);

/* `target = value;`, also for a struct with const members. `value` is written by the caller between the two.
 */
void emit_assignment_start(Writer *writer, const StubMethod *method, const char *target);
void emit_assignment_end(Writer *writer, const StubMethod *method, const char *target);

/* The includes of a .c file, in which the macros and the packing of the user's header no longer apply. */
void emit_source_start(Writer *writer, const Stubs *stubs, const OutputNames *names);

/* What stands around the declarations of a generated header, which needs <testkit/`runtime`>. The end
 * declares the types that assertions may name. */
void emit_header_start(Writer *writer, const Stubs *stubs, const OutputNames *names, const char *runtime);
void emit_header_end(Writer *writer, const Stubs *stubs);

/* Defines those types, weakly: several stubs and builders may describe one. */
void emit_described(Writer *writer, const Stubs *stubs);

#endif
