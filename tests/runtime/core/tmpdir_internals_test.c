/* Temporary directories. */
#include "core/test.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static tk_test *outer, *inner;
static const char *parent;

static void start(void) {
    outer = tk_test_new("outer", 0);
    inner = tk_test_new("inner", 0);
    parent = tk_tmpdir(outer);
    cr_assert_eq(chdir(parent), 0);
    parent = realpath(".", tk_alloc(outer, PATH_MAX));
}

static void stop(void) {
    tk_test_free(inner);
    tk_test_free(outer);
}

TestSuite(tmpdir, .init = start, .fini = stop);

Test(tmpdir, the_tree_goes_but_not_what_it_links_to) {
    cr_assert(mkdir("kept", 0700) == 0 && close(creat("kept/file", 0600)) == 0);
    setenv("TMPDIR", ".", 1);
    const char *path = tk_tmpdir(inner);
    cr_expect_str_neq(path, tk_tmpdir(inner));
    int directory = open(path, O_RDONLY);
    cr_assert(mkdirat(directory, "deep", 0700) == 0 && symlinkat("../../kept", directory, "deep/link") == 0);
    cr_assert(faccessat(directory, "deep/link/file", F_OK, 0) == 0 && close(directory) == 0);
    tk_test_finish(inner);
    cr_expect(unlink("kept/file") == 0 && rmdir("kept") == 0);
    cr_expect_eq(rmdir(parent), 0, "something is left");
}

static void make_directory(tk_test *t, const void *context) {
    (void)context;
    tk_tmpdir(t);
}

Test(tmpdir, a_missing_parent_fails_the_test) {
    setenv("TMPDIR", "missing", 1);
    cr_expect_not(tk_test_execute(inner, make_directory, NULL));
    cr_expect_str_eq(inner->messages.data,
                     "cannot make a temporary directory in missing: No such file or directory\n");
}
