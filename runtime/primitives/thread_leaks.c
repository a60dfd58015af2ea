/* Finds the threads that outlive a test. The kernel's list also has those that libraries start. */
#include "core/own.h"
#include "core/test.h"
#include "primitives/disk.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <testkit/concurrent.h>
#include <testkit/poll.h>

static const char TASKS[] = "/proc/self/task";

typedef struct census {
    tk_test *t;
    tk_origin origin;
    tk_time grace;
    tk_text before; /* thread ids, each between slashes */
    tk_text leaked; /* their names, as of the last look */
    int error;
} census;

static void each_thread(census *state, void (*visit)(census *state, const char *id)) {
    DIR *tasks = opendir(TASKS);
    state->error = tasks ? 0 : errno;
    if (!tasks) return;
    for (const struct dirent *entry; (entry = readdir(tasks));)
        if (entry->d_name[0] != '.') visit(state, entry->d_name);
    closedir(tasks);
}

static void remember(census *state, const char *id) { tk_text_format(&state->before, "/%s/", id); }

static void name_if_new(census *state, const char *id) {
    tk_text path = {0}, name = {0};
    tk_text_format(&path, "/%s/", id);
    bool is_new = !strstr(tk_text_string(&state->before), path.data);
    tk_text_truncate(&path, 0);
    tk_text_format(&path, "%s/%s/comm", TASKS, id);
    if (is_new && tk_disk_read(path.data, &name) != ENOENT) {
        const char *shown = tk_text_string(&name);
        tk_text_format(&state->leaked, "%s\"%.*s\"", state->leaked.length ? ", " : "",
                       (int)strcspn(shown, "\n"), shown);
    }
    tk_text_free(&path);
    tk_text_free(&name);
}

static bool none_leaked(void *given) {
    TK_RUNTIME_SCOPE;
    census *state = given;
    tk_text_truncate(&state->leaked, 0);
    each_thread(state, name_if_new);
    return !state->leaked.length;
}

static void verify(void *given) {
    TK_RUNTIME_SCOPE;
    census *state = given;
    if (!state->error && !tk_poll(state->t, state->grace, none_leaked, state)) {
        tk_test_pin(state->t);
        tk_test_record(state->t, state->origin, "threads started after this line outlive the test: %s",
                       state->leaked.data);
    }
    if (state->error)
        tk_test_record(state->t, state->origin, "cannot list %s: %s", TASKS, strerror(state->error));
    tk_text_free(&state->before);
    tk_text_free(&state->leaked);
}

static void *do_nothing(void *unused) { return unused; }

/* ThreadSanitizer starts a thread of its own along with the program's first. */
static void start_first_thread(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, do_nothing, NULL) == 0) pthread_join(thread, NULL);
}

void tk_forbid_thread_leaks_at(tk_test *t, tk_origin origin, tk_time grace) {
    TK_RUNTIME_SCOPE;
    census *state = tk_alloc(t, sizeof *state);
    *state = (census){.t = t, .origin = origin, .grace = grace};
    start_first_thread();
    each_thread(state, remember);
    tk_defer(t, verify, state);
}
