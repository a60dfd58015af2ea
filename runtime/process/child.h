/* Runs part of a test in a process of its own. */
#ifndef TK_PROCESS_CHILD_H
#define TK_PROCESS_CHILD_H

#include "core/test.h"

#include <sys/types.h>

/* Zeroed memory that the test owns, and that it shares with the children it starts from now on. */
void *tk_child_share(tk_test *t, size_t size);

/* Forks a child that leads a process group and dies with its parent. It has `temporary` as its $TMPDIR, since
 * one that dies cannot remove its own files. */
pid_t tk_child_fork(tk_test *t, const char *temporary);

/* Its two halves, for many forks in a row: prepare once, and print nothing in between. */
void tk_child_prepare(tk_test *t);
pid_t tk_child_fork_again(tk_test *t, const char *temporary);

/* False under ThreadSanitizer. */
bool tk_child_can_have_threads(void);

/* For a child: discards its output; and saves the counts of a build with coverage, which _exit would lose. */
void tk_child_silence(void);
void tk_child_save_coverage(void);

/* Forks, runs `body` and its clean-ups there, and waits. The child's calls, verdict and clock become the
 * test's, and its crash fails the test. Whatever it has started ends with it. */
void tk_child_run(tk_test *t, tk_test_body *body, const void *context);

/* In such a body: the process dies of SIGKILL at once, as it is meant to. */
void tk_child_kill(tk_test *t);

#endif
