/* Assertions against golden files. A relative path starts at the directory of the calling source file.
 *
 * A missing file is a failure. With TESTKIT_UPDATE=1 the file is written instead, except under tk_rejects. */
#ifndef TESTKIT_GOLDEN_H
#define TESTKIT_GOLDEN_H

#include <testkit/test.h>

#define tk_golden(t, path, text) tk_golden_at(t, TK_HERE, path, text)
#define tk_golden_bytes(t, path, bytes, size) tk_golden_bytes_at(t, TK_HERE, path, bytes, size)
_Bool tk_golden_at(tk_test *t, tk_origin origin, const char *path, const char *text);
_Bool tk_golden_bytes_at(tk_test *t, tk_origin origin, const char *path, const void *bytes, size_t size);

#endif
