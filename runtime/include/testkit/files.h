/* Files for a test, usually in a tk_tmpdir. The test owns every result. An error fails it as an assertion
 * does, and on another thread the result is then NULL. */
#ifndef TESTKIT_FILES_H
#define TESTKIT_FILES_H

#include <testkit/test.h>

/* `directory`, a slash, and a printf-style name. */
const char *tk_path(tk_test *t, const char *directory, const char *format, ...) TK_PRINTF(3, 4);

/* Makes or replaces the file, with any missing directories above it, and returns `path`. */
#define tk_write_file(t, path, text) tk_write_file_at(t, TK_HERE, path, text)
#define tk_write_bytes(t, path, bytes, size) tk_write_bytes_at(t, TK_HERE, path, bytes, size)
const char *tk_write_file_at(tk_test *t, tk_origin origin, const char *path, const char *text);
const char *tk_write_bytes_at(tk_test *t, tk_origin origin, const char *path, const void *bytes, size_t size);

/* The whole file, followed by a NUL that `*size` does not count. `size` may be NULL. */
#define tk_read_file(t, path, size) tk_read_file_at(t, TK_HERE, path, size)
char *tk_read_file_at(tk_test *t, tk_origin origin, const char *path, size_t *size);

#endif
