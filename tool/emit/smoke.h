/* The smoke checks of a program, as tables and as an explanation. */
#ifndef EMIT_SMOKE_H
#define EMIT_SMOKE_H

#include "emit/writer.h"
#include "resolve/program.h"

const GString *emit_smoke(const Program *program, const OutputNames *names);
const GString *explain_program(const Program *program);

#endif
