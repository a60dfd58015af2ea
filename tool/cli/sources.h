/* Reading the sources of a program that a command line names. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli/commands.h"
#include "resolve/program.h"

/* The operands, and the files that --search lists. None, after saying why, if that is wrong. */
ExitStatus program_paths(const Invocation *invocation, Names *paths);

/* Each is read with the build's flags for it, or else for `output`, which may be NULL, or else for the first.
 * Adds all the files that were read to `inputs`. */
ExitStatus program_read(const Invocation *invocation, Names paths, const char *output, Program *program,
                        Names *inputs);

/* Whether the operands of `explain` are a program's. */
bool names_program(const Invocation *invocation);
ExitStatus explain_sources(const Invocation *invocation);

#endif
