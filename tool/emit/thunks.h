/* Emits the small function through which the runtime makes one call. */
#ifndef EMIT_THUNKS_H
#define EMIT_THUNKS_H

#include "emit/writer.h"
#include "resolve/interface.h"

void emit_thunk(Writer *writer, const char *name, const Layout *layout, const Call *call);

/* The same call for many frames, with nothing but the call and its status in the loop. Returns its name. */
const char *emit_loop(Writer *writer, const char *thunk, const Layout *layout, const Method *method);

/* A function that says whether an optional member is there. */
void emit_presence_test(Writer *writer, const char *name, const Layout *layout, const Method *method);

/* The pieces of a thunk that a proxy has too. They expect each role as a pointer tk_<role>, and tk_ret. */
void emit_expression(Writer *writer, const Call *call, const char *text);
void emit_classification(Writer *writer, const Call *call); /* declares tk_class */
bool shows_result(const Call *call);
bool has_parts(const Role *role);

#endif
