/* Compares output with golden files, and rewrites those on request. */
#include "core/own.h"
#include "core/test.h"
#include "primitives/diff.h"
#include "primitives/disk.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <testkit/golden.h>
#include <unistd.h>

typedef void differ(tk_span got, tk_span want, tk_text *into);

static bool try_directory(const char *directory, const char *source, tk_text *found) {
    tk_text_truncate(found, 0);
    tk_text_format(found, "%s/%s", directory, source);
    return access(found->data, F_OK) == 0;
}

/* A relative __FILE__ starts where the compiler ran. That is where the test was started, or else a directory
 * above the program. */
static bool find_source(const char *source, tk_text *found) {
    if (*source == '/') {
        tk_text_add(found, source);
        return true;
    }
    const char *started_in = getenv("PWD");
    if (try_directory(".", source, found) || (started_in && try_directory(started_in, source, found)))
        return true;
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) return false;
    for (char *slash; (slash = strrchr(program, '/'));) {
        *slash = '\0';
        if (try_directory(program, source, found)) return true;
    }
    return false;
}

static bool locate(const char *source, const char *path, tk_text *located) {
    if (*path != '/') {
        if (!find_source(source, located)) return false;
        tk_text_truncate(located, (size_t)(strrchr(located->data, '/') - located->data) + 1);
    }
    tk_text_add(located, path);
    return true;
}

/* Leaves `problem` empty if the file holds `got` in the end. */
static void reconcile(const char *path, tk_span got, differ *diff, bool update, tk_text *problem) {
    tk_text golden = {0};
    int error = tk_disk_read(path, &golden);
    tk_span want = {tk_text_string(&golden), golden.length};
    bool stale = error || !tk_diff_is_empty(got, want);
    if (error && error != ENOENT) {
        tk_text_format(problem, "cannot read %s: %s", path, strerror(error));
    } else if (stale && update) {
        error = tk_disk_replace(path, got.start, got.length);
        if (error) tk_text_format(problem, "cannot write %s: %s", path, strerror(error));
    } else if (error) {
        tk_text_format(problem, "%s does not exist; run the test with TESTKIT_UPDATE=1 to make it", path);
    } else if (stale) {
        tk_text_format(problem, "%s: ", path);
        diff(got, want, problem);
        tk_text_add(problem, "\nnote: if the change is intended, run the test with TESTKIT_UPDATE=1");
    }
    tk_text_free(&golden);
}

static bool compare(tk_test *t, tk_origin origin, const char *path, tk_span got, differ *diff) {
    const char *setting = getenv("TESTKIT_UPDATE");
    bool update = setting && strcmp(setting, "1") == 0;
    tk_text located = {0}, problem = {0};
    if (!update && setting && *setting && strcmp(setting, "0") != 0)
        tk_text_format(&problem, "TESTKIT_UPDATE must be 1 or 0, not '%s'", setting);
    else if (!path || !*path)
        tk_text_add(&problem, "a golden file needs a path");
    else if (!got.start)
        tk_text_format(&problem, "%s: got NULL", path);
    else if (!locate(origin.file, path, &located))
        tk_text_format(&problem, "cannot find this source file, where %s starts; give an absolute path",
                       path);
    else /* under tk_rejects the output is wrong on purpose */
        reconcile(located.data, got, diff, update && !t->parent, &problem);
    tk_text_free(&located);
    return !problem.length || tk_test_fail_with(t, origin, &problem);
}

bool tk_golden_at(tk_test *t, tk_origin origin, const char *path, const char *text) {
    TK_RUNTIME_SCOPE;
    return compare(t, origin, path, (tk_span){text, text ? strlen(text) : 0}, tk_diff_lines);
}

bool tk_golden_bytes_at(tk_test *t, tk_origin origin, const char *path, const void *bytes, size_t size) {
    TK_RUNTIME_SCOPE;
    return compare(t, origin, path, (tk_span){size ? bytes : "", size}, tk_diff_bytes);
}
