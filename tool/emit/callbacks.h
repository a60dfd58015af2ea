/* Emits the function that a thunk passes for $cb. */
#ifndef EMIT_CALLBACKS_H
#define EMIT_CALLBACKS_H

#include "emit/writer.h"
#include "resolve/interface.h"

/* Defines <thunk>_function, and its description <thunk>_callback. */
void emit_callback(Writer *writer, const char *thunk, const Callback *callback);

#endif
