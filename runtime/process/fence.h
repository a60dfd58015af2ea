/* Refuses and notes writes to the file system, from any library, thread or child process. */
#ifndef TK_PROCESS_FENCE_H
#define TK_PROCESS_FENCE_H

#include "core/test.h"

typedef enum tk_fence_gap { TK_FENCE_NO_GAP, TK_FENCE_TEST_DIRECTORIES } tk_fence_gap;

/* From now on, a write outside the gap is refused, and fails the test as it ends: `culprit` begins that
 * message. A fence cannot be taken down, so this is for a body that tk_child_run runs, once. Returns NULL, or
 * why there can be no fence here. */
const char *tk_fence_raise(tk_test *t, tk_fence_gap gap, const char *culprit);

#endif
