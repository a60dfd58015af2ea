/* The project as git has it at an earlier revision. */
#ifndef VALIDATE_HISTORY_H
#define VALIDATE_HISTORY_H

#include "validate/validator.h"

/* The nearest tag that HEAD descends from. NULL without one, without a repository or without git. */
const char *history_last_tag(const Project *project);
bool history_has_commit(const Project *project);

/* A temporary stand-in for the source directory, with the files of `revision` whose names end in one of
 * `endings`. NULL, after saying why, on failure. */
const char *history_checkout(const Project *project, const char *revision, Names endings);

#endif
