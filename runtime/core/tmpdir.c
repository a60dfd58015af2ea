/* Temporary directories that end with their test. */
#include "core/own.h"
#include "core/test.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_DIRECTORIES = 16 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path); /* what cannot be removed must not keep the rest */
    return 0;
}

static void remove_tree(void *path) {
    TK_RUNTIME_SCOPE;
    nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int remove_inner_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    return walk->level ? remove_entry(path, status, kind, walk) : 0;
}

void tk_tmpdir_empty(const char *path) {
    TK_RUNTIME_SCOPE;
    nftw(path, remove_inner_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

const char *tk_tmpdir(tk_test *t) {
    TK_RUNTIME_SCOPE;
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    tk_text path = {0};
    tk_text_format(&path, "%s/testkit-XXXXXX", parent);
    tk_defer(t, NULL, path.data);
    if (mkdtemp(path.data))
        tk_defer(t, remove_tree, path.data);
    else
        tk_fail_at(t, t->origin, "cannot make a temporary directory in %s: %s", parent, strerror(errno));
    return path.data;
}
