/* Memory that ends at a page which cannot be touched, so that going past it crashes without a sanitizer. */
#ifndef TK_CODEC_FENCE_H
#define TK_CODEC_FENCE_H

#include "core/test.h"

/* Each holds one block at a time. Inputs use those from TK_FENCE_INPUT on. */
enum { TK_FENCE_OUTPUT, TK_FENCE_INPUT, TK_FENCES = 33 };

/* `size` bytes that lie against the end of the fence, or else against its start. NULL if there is no such
 * fence or no memory for it. */
char *tk_fence_place(size_t fence, size_t size, bool at_start);

/* Until the test unwinds, a crash on a fence leaves a hint that says so. */
void tk_fence_explain_crashes(tk_test *t);

#endif
