/* The running test: its verdict, and the memory, files and clean-ups that end with it.
 *
 * Every function that takes a tk_test may be called from any thread. Public headers spell `_Bool` and leave
 * <stdbool.h> alone, because the code under test may define its own `bool`. */
#ifndef TESTKIT_TEST_H
#define TESTKIT_TEST_H

#include <stddef.h>

#define TK_PRINTF(format_index, first_index) \
    __attribute__((__format__(__printf__, format_index, first_index)))

typedef struct tk_test tk_test;

/* A place in the user's source. */
typedef struct tk_origin {
    const char *file;
    unsigned line;
} tk_origin;

#define TK_HERE ((tk_origin){__FILE__, __LINE__})

typedef enum tk_verdict { TK_PASSED, TK_FAILED, TK_SKIPPED } tk_verdict;

/* Fails the test with a printf-style message. On the test's own thread it does not return. On any other
 * thread it records the failure and returns. */
#define tk_fail(t, ...) tk_fail_at(t, TK_HERE, __VA_ARGS__)
void tk_fail_at(tk_test *t, tk_origin origin, const char *format, ...) TK_PRINTF(3, 4);

/* Ends the test as skipped, unless it has already failed. Returns only on another thread than the test's. */
void tk_skip(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

/* Zeroed memory that the test owns and frees when it ends. Never NULL. */
void *tk_alloc(tk_test *t, size_t size);

/* Calls `cleanup(context)` exactly once when the test ends, however it ends; the last one added runs first.
 */
void tk_defer(tk_test *t, void (*cleanup)(void *context), void *context);

/* Makes a new empty directory under $TMPDIR. The test owns the path, and removes the tree when it ends. */
const char *tk_tmpdir(tk_test *t);

/* For other frameworks: runs `body(t, context)` as a test, ends it, and then calls `report`, which may
 * longjmp. `text` lasts until then, and is empty after a pass. A NULL `report` prints it to standard error.
 *
 * If the framework jumps out of `body`, the clean-ups run at the thread's next tk_run, or at exit. So calls
 * do not nest. */
#define tk_run(name, body, context, report) tk_run_at(TK_HERE, name, body, context, report)
tk_verdict tk_run_at(tk_origin origin, const char *name, void (*body)(tk_test *t, void *context),
                     void *context, void (*report)(tk_verdict verdict, const char *text, void *context));

#endif
