/* Recognises the templates that have no value, where no signature says so. */
#ifndef RESOLVE_VOIDS_H
#define RESOLVE_VOIDS_H

#include "scan/unit.h"

/* Whether it is a statement, or ends in a cast to void or in a call of a void function, also through macros.
 */
bool text_is_void(Unit *unit, const char *text);

#endif
