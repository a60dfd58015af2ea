/* The text of a suggested sidecar. */
#ifndef EMIT_SIDECAR_H
#define EMIT_SIDECAR_H

#include "suggest/suggestion.h"

/* `name` is the interface's, and `include` has its quotes or angle brackets. */
const GString *emit_sidecar(const Suggestion *suggestion, const char *name, const char *include);

#endif
