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

#endif
