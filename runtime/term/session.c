/* Finds a session's processes and threads in /proc. */
#include "term/session.h"

#include "primitives/disk.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A walk over a directory of /proc whose entries are numbers. It starts zeroed. */
typedef struct {
    DIR *directory;
    pid_t id;
    tk_text status;
} walk;

static const char *field(const walk *at, const char *name) {
    const char *found = strstr(tk_text_string(&at->status), name);
    return found ? found + strlen(name) : "";
}

static bool is_dead(const walk *at) { return strchr("ZX", *field(at, "\nState:\t")); }

/* Goes to the next entry, in `session` unless that is zero. At the end it frees the walk. */
static bool step(walk *at, const char *path, pid_t session) {
    if (!at->directory && !(at->directory = opendir(path))) return false;
    for (const struct dirent *entry; (entry = readdir(at->directory));) {
        at->id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (at->id <= 0 || (session && getsid(at->id) != session)) continue;
        tk_text file = {0};
        tk_text_format(&file, "%s/%d/status", path, at->id);
        tk_text_truncate(&at->status, 0);
        (void)tk_disk_read(file.data, &at->status); /* one that has gone has no state, and counts as dead */
        tk_text_free(&file);
        return true;
    }
    closedir(at->directory);
    tk_text_free(&at->status);
    return false;
}

/* A process whose first thread has ended looks dead while the others run. */
static bool next_process(walk *at, pid_t session) {
    while (step(at, "/proc", session))
        if (!is_dead(at) || strtol(field(at, "\nThreads:\t"), NULL, 10) > 1) return true;
    return false;
}

bool tk_session_is_empty(pid_t session) {
    bool empty = true;
    for (walk process = {0}; next_process(&process, session);) empty = false;
    return empty;
}

void tk_session_signal(pid_t session, int number) {
    kill(-session, number);
    for (walk process = {0}; next_process(&process, session);)
        if (getpgid(process.id) != session) kill(process.id, number);
}

void tk_session_print(pid_t session, tk_text *into) {
    const char *separator = "";
    for (walk process = {0}; next_process(&process, session); separator = ", ") {
        const char *name = field(&process, "Name:\t");
        tk_text_format(into, "%s%.*s (%d)", separator, (int)strcspn(name, "\n"), name, process.id);
    }
}

bool tk_session_is_asleep(pid_t session, uint64_t *activity) {
    bool asleep = true;
    *activity = 0;
    for (walk process = {0}; next_process(&process, session);) {
        tk_text threads = {0};
        tk_text_format(&threads, "/proc/%d/task", process.id);
        for (walk thread = {0}; step(&thread, threads.data, 0);) {
            asleep &= is_dead(&thread) || strchr("ST", *field(&thread, "\nState:\t"));
            *activity = *activity * 1000003 + (uint64_t)thread.id +
                        strtoull(field(&thread, "\nvoluntary_ctxt_switches:\t"), NULL, 10) +
                        strtoull(field(&thread, "\nnonvoluntary_ctxt_switches:\t"), NULL, 10);
        }
        tk_text_free(&threads);
    }
    return asleep;
}
