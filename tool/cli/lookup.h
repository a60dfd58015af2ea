/* Finding the header to read, and the name by which generated code includes it. */
#ifndef CLI_LOOKUP_H
#define CLI_LOOKUP_H

#include "support/pool.h"

/* `written` itself or, if it is relative and not there, where the include path has it. */
const char *header_on_path(const char *written, Names flags);

/* The one header that declares all `names`, among those that the file `list` names. NULL, after saying where
 * it looked, if there is none or more than one. */
const char *header_search(const char *list, Names names, Names flags);

/* The shortest spelling by which the include path finds the header, or else its base name. */
const char *header_include_name(const char *path, Names flags);

#endif
