/* Emits each call as plain C in strings, from which the runtime writes regression tests. */
#ifndef EMIT_PLAIN_CALLS_H
#define EMIT_PLAIN_CALLS_H

#include "emit/writer.h"
#include "resolve/interface.h"

/* A tk_plain_call for each method, and then for each subject. Returns the name of the array. */
const char *emit_plain_calls(Writer *writer, const Interface *interface);

#endif
