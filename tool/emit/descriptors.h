/* Emits the constant descriptions of types and domains. Each function writes what is not there yet, at file
 * scope, and returns the name to refer to it by. */
#ifndef EMIT_DESCRIPTORS_H
#define EMIT_DESCRIPTORS_H

#include "emit/writer.h"
#include "resolve/interface.h"

const char *emit_type(Writer *writer, const Value *value);
const char *emit_domain(Writer *writer, const Domain *domain, const char *owner);

/* A `void (uint64_t number, void *into)` around a function of the user's that makes a value. */
const char *emit_maker(Writer *writer, Hook maker, const Value *value);

#endif
