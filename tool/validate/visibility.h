/* Which of the project's headers are for its users. */
#ifndef VALIDATE_VISIBILITY_H
#define VALIDATE_VISIBILITY_H

#include "validate/facts.h"

/* By `validate.public`, or else by its name and its folders. No C file is, and no file of
 * the tests. */
bool file_is_public(const Project *project, const File *file);

#endif
