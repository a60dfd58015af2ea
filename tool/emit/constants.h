/* The enum and sentinel generators. */
#ifndef EMIT_CONSTANTS_H
#define EMIT_CONSTANTS_H

#include "emit/generators.h"
#include "resolve/constants.h"

Generated generate_groups(GroupList groups, const OutputNames *names);

/* Emits a routine's thunk and its tk_routine, whose name it returns. */
const char *emit_routine(Writer *writer, const Group *group, RoutineId id);

/* The same for a routine that fills in an error struct, where no function makes one. */
const char *emit_error_maker(Writer *writer, const Group *group);

/* What was understood of each group. */
const char *explain_groups(GroupList groups);

#endif
