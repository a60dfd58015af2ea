/* Asking the real git. */
#ifndef VALIDATE_GIT_H
#define VALIDATE_GIT_H

#include "validate/program.h"

/* The real path of the work tree that holds `directory`. NULL, after saying why, without one or without git.
 */
const char *git_root(const char *directory);

/* A command in which paths are relative to `root`, and hold no wildcards. */
Names git_command(const char *root, Names arguments);

/* What `git ls-files` lists. Reports a failure. */
Names git_files(const char *root, Names arguments);

/* `git diff --exit-code` between the index and one file: its diff, or NULL if there is none. */
const char *git_unstaged(const char *root, const char *path);

/* Shows on standard error how `text` differs from the file at `path`, called `name`. */
void git_show_difference(const char *path, const char *name, const GString *text);

#endif
