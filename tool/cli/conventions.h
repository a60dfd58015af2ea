/* Applies a project's conventions, from .testkit.yaml, to what the generators make. */
#ifndef CLI_CONVENTIONS_H
#define CLI_CONVENTIONS_H

#include "config/config.h"
#include "resolve/stub.h"

/* The generated `text` of the file `name`, with `output.comment` below its banner. */
const GString *with_comment(const Config *config, const GString *text, const char *name);

/* Follows `naming.stub-type`. A name that is taken is an error. */
void name_stubs(const Config *config, const Stubs *stubs);

#endif
