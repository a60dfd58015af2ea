/* What the project's files say in words: directives, and the names in text that no compiler has read. */
#ifndef VALIDATE_ANNOTATIONS_H
#define VALIDATE_ANNOTATIONS_H

#include "directive/directive.h"
#include "validate/findings.h"
#include "validate/validator.h"

/* Those of all the project's headers and C files, in order, without those under `#if 0`. */
Directives project_directives(const Project *project);

Spot directive_spot(const Directive *directive);

/* NULL if it cannot be read. */
SourceFile *source_file_read(const char *path);

#endif
