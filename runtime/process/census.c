/* Lists what the process holds, from /proc. Each list is a text of lines, with a newline before the first. */
#include "process/census.h"

#include "core/own.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <testkit/poll.h>
#include <unistd.h>

static const tk_time GRACE = TK_SECONDS(3);

struct tk_census {
    tk_test *t;
    tk_text held, excess;
};

static DIR *open_listing(tk_test *t, const char *path) {
    DIR *listing = opendir(path);
    if (!listing) tk_skip(t, "cannot list %s: %s", path, strerror(errno));
    return listing;
}

static void list_threads(tk_test *t, tk_text *into) {
    DIR *listing = open_listing(t, "/proc/self/task");
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.') tk_text_format(into, "a thread (%s)\n", entry->d_name);
    closedir(listing);
}

static void list_descriptors(tk_test *t, tk_text *into) {
    DIR *listing = open_listing(t, "/proc/self/fd");
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char target[PATH_MAX];
        ssize_t length = readlinkat(dirfd(listing), entry->d_name, target, sizeof target);
        if (length > 0 && strtol(entry->d_name, NULL, 10) != dirfd(listing))
            tk_text_format(into, "a descriptor (%s, for %.*s)\n", entry->d_name, (int)length, target);
    }
    closedir(listing);
}

/* Not every kernel lists a process's children, but waitid knows its own. */
static bool is_child(idtype_t kind, id_t process) {
    siginfo_t end;
    return waitid(kind, process, &end, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void list_children(tk_test *t, tk_text *into) {
    DIR *listing = open_listing(t, "/proc");
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (isdigit((unsigned char)entry->d_name[0]) &&
            is_child(P_PID, (id_t)strtol(entry->d_name, NULL, 10)))
            tk_text_format(into, "a child process (%s)\n", entry->d_name);
    closedir(listing);
}

static void list_all(tk_test *t, tk_text *into) {
    tk_text_add(into, "\n");
    list_threads(t, into);
    list_descriptors(t, into);
    if (is_child(P_ALL, 0)) list_children(t, into);
}

static void release(void *context) {
    tk_census *census = context;
    tk_text_free(&census->held);
    tk_text_free(&census->excess);
}

tk_census *tk_census_take(tk_test *t) {
    TK_RUNTIME_SCOPE;
    tk_census *census = tk_alloc(t, sizeof *census);
    census->t = t;
    tk_defer(t, release, census);
    list_all(t, &census->held);
    return census;
}

static bool has_no_excess(void *context) {
    TK_RUNTIME_SCOPE;
    tk_census *census = context;
    tk_text now = {0};
    list_all(census->t, &now);
    tk_text_truncate(&census->excess, 0);
    for (const char *line = now.data; line[1] && !census->excess.length; line = strchr(line + 1, '\n')) {
        size_t length = strcspn(line + 1, "\n");
        if (!memmem(census->held.data, census->held.length, line, length + 2))
            tk_text_add_span(&census->excess, line + 1, length);
    }
    tk_text_free(&now);
    return !census->excess.length;
}

const char *tk_census_excess(tk_census *before) {
    return tk_poll(before->t, GRACE, has_no_excess, before) ? NULL : before->excess.data;
}
