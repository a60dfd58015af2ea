/* The files that a failure leaves, in $TESTKIT_ARTIFACTS. */
#ifndef TK_ENGINE_ARTIFACTS_H
#define TK_ENGINE_ARTIFACTS_H

#include "core/test.h"
#include "engine/tape.h"

/* The path of the test's files, without an ending. `part` may be NULL. The test owns it. */
const char *tk_artifact_stem(tk_test *t, const char *part);

/* The stem with TESTKIT_SHARD in it, since shards may share a folder or have their files collected in one. */
const char *tk_artifact_shard_stem(tk_test *t, const char *stem);

/* `stem` and `ending` as a path that the test owns. */
const char *tk_artifact_path(tk_test *t, const char *stem, const char *ending);

/* Makes each folder that `path` has a slash after. False, with errno, if the last is still missing. */
bool tk_make_parents(const char *path);

/* Replaces the file whole, and adds a hint that names it as `what`, or that says why it could not. */
void tk_artifact_write(tk_test *t, const char *path, const char *what, const tk_text *text);

/* False if there is no such file. One that cannot be read, or is no reproducer, fails the test. */
bool tk_reproducer_load(tk_test *t, const char *path, tk_tape *into);
void tk_reproducer_parse(tk_test *t, const char *name, const char *text, tk_tape *into);

#endif
