/* A plugin's shared object: what loading it does, and what it exports. */
#include "suite/lifecycle.h"

#include "core/own.h"
#include "process/census.h"
#include "process/child.h"
#include "process/fence.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SHOWN_BYTES = 4096 };

typedef struct {
    tk_test *t;
    const tk_trial *trial;
    int output; /* stands in for standard output and standard error */
} loading;

static const char *plugin_path(tk_test *t, const tk_trial *trial) {
    tk_hook hook = {0};
    tk_life_hook(t, trial->source, "plugin", &hook);
    t->waived = !hook.name;
    if (!hook.name) TK_SKIP_CHECK(t, "the 'plugin' hook gives no path in hook->name for this subject");
    return hook.name;
}

static void *load(tk_test *t, const char *path) {
    tk_text_format(&t->journal, "    dlopen(\"%s\", RTLD_NOW);", path);
    void *library = NULL;
    {
        TK_USER_SCOPE;
        library = dlopen(path, RTLD_NOW);
    }
    tk_text_add(&t->journal, "\n");
    if (!library) TK_FAIL_CHECK(t, "the plugin cannot be loaded: %s", dlerror());
    return library;
}

static char **copy_environment(tk_test *t) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    char **copy = tk_alloc(t, (count + 1) * sizeof *copy);
    for (size_t i = 0; i < count; i++) tk_defer(t, NULL, copy[i] = tk_own_string(environ[i]));
    return copy;
}

/* Only the name is shown, since a value may be a secret. */
static void expect_among(tk_test *t, char *const *variables, char *const *others) {
    for (; *variables; variables++) {
        char *const *other = others;
        while (*other && strcmp(*other, *variables) != 0) other++;
        if (!*other)
            TK_FAIL_CHECK(t, "loading the plugin changed the environment variable %.*s",
                          (int)strcspn(*variables, "="), *variables);
    }
}

static const char *working_directory(tk_test *t) {
    const char *path = getcwd(tk_alloc(t, PATH_MAX), PATH_MAX);
    return path ? path : "one without a name";
}

static void watch_loading(tk_test *t, const void *context) {
    const loading *now = context;
    const char *path = plugin_path(t, now->trial);
    if (dlopen(path, RTLD_LAZY | RTLD_NOLOAD))
        TK_SKIP_CHECK(t, "%s is loaded before any check begins; do not link the suite with it", path);
    (void)fflush(NULL);
    dup2(now->output, STDOUT_FILENO);
    dup2(now->output, STDERR_FILENO);
    const char *obstacle = tk_fence_raise(t, TK_FENCE_NO_GAP, "loading the plugin wrote to a file");
    const char *directory = working_directory(t);
    char **variables = copy_environment(t);
    tk_census *census = tk_census_take(t);
    load(t, path);
    const char *excess = tk_census_excess(census);
    if (excess) TK_FAIL_CHECK(t, "loading the plugin left %s", excess);
    if (strcmp(working_directory(t), directory) != 0)
        TK_FAIL_CHECK(t, "loading the plugin changed the working directory to %s", working_directory(t));
    expect_among(t, variables, copy_environment(t));
    expect_among(t, copy_environment(t), variables);
    if (obstacle) TK_SKIP_CHECK(t, "nothing else was wrong, but %s", obstacle);
}

/* As a clean-up, so that the last words of a plugin that crashes are shown too. */
static void expect_silence(void *context) {
    const loading *now = context;
    char printed[SHOWN_BYTES];
    ssize_t length = pread(now->output, printed, sizeof printed, 0);
    close(now->output);
    if (length > 0)
        tk_test_record(now->t, now->t->origin, "loading the plugin printed: %.*s",
                       (int)length - (printed[length - 1] == '\n'), printed);
}

void tk_check_load(tk_test *t, const tk_trial *trial) {
    loading *now = tk_alloc(t, sizeof *now);
    *now = (loading){t, trial, memfd_create("output", MFD_CLOEXEC)};
    if (now->output < 0) TK_FAIL_CHECK(t, "cannot capture the plugin's output: %s", strerror(errno));
    tk_defer(t, expect_silence, now);
    tk_child_run(t, watch_loading, now);
}

/* dlsym also searches the libraries that the plugin depends on. */
static void find_exports(tk_test *t, const void *context) {
    const tk_trial *trial = context;
    const tk_terms *terms = trial->check->terms;
    void *library = load(t, plugin_path(t, trial));
    struct link_map *own = NULL;
    dlinfo(library, RTLD_DI_LINKMAP, &own);
    for (size_t i = 0; i < terms->count; i++) {
        const void *symbol = dlsym(library, terms->words[i]);
        struct link_map *owner = NULL;
        Dl_info place;
        if (!symbol)
            tk_test_record(t, t->origin, "the plugin does not export '%s'", terms->words[i]);
        else if (dladdr1(symbol, &place, (void **)&owner, RTLD_DL_LINKMAP) && owner != own)
            tk_test_record(t, t->origin, "the plugin does not export '%s'; that comes from %s",
                           terms->words[i], place.dli_fname);
    }
}

void tk_check_exports(tk_test *t, const tk_trial *trial) {
    TK_TRIAL_NEEDS(t, trial, "plugin");
    tk_child_run(t, find_exports, trial);
}
