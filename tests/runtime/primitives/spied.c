/* Linked with --wrap for each function below, as a stub is: no call that Testkit makes may count. */
#include "core/own.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <testkit/criterion.h>
#include <unistd.h>

static atomic_bool armed;
static atomic_int seen;

#define SPY(Result, name, parameters, arguments)                                                \
    Result __real_##name parameters;                                                            \
    Result __wrap_##name parameters;                                                            \
    Result __wrap_##name parameters {                                                           \
        if (armed && !tk_inside_runtime) seen += dprintf(STDERR_FILENO, "saw %s\n", #name) > 0; \
        return __real_##name arguments;                                                         \
    }

SPY(void *, calloc, (size_t count, size_t size), (count, size))
SPY(void *, realloc, (void *block, size_t size), (block, size))
SPY(ssize_t, read, (int file, void *into, size_t size), (file, into, size))
SPY(ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, size))
SPY(int, close, (int file), (file))
SPY(int, munmap, (void *start, size_t size), (start, size))
SPY(size_t, strlen, (const char *text), (text))
SPY(pid_t, getpid, (void), ())
SPY(int, fflush, (FILE * file), (file))

static void work(tk_test *t, unsigned index, void *context) { tk_equal(t, context, "a\nb", "%u", index); }

static void fail(tk_test *t, void *context) { tk_concurrently(t, work, .threads = 2, .context = context); }

/* Stays armed to the end of the process, so that the runner's last steps are watched too. */
TK_TEST(spied, sees_only_the_tests_own_call) {
    armed = true;
    tk_forbid_thread_leaks(t, TK_MINUTES(1));
    tk_golden(t, tk_write_file(t, tk_path(t, tk_tmpdir(t), "a"), "text"), "text");
    tk_rejects(t, fail, NULL, "got NULL");
    tk_equal_status(t, close(-1), -1);
    tk_equal(t, seen, 1);
}
