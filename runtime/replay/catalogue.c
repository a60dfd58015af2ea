/* Which checks a replay and a rollout have, and where their traces come from. */
#include "replay/checks.h"

#include "core/own.h"
#include "engine/artifacts.h"
#include "process/child.h"
#include "subject/fixture.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* TRACES defines it. */
extern const char tk_traces_root[] __attribute__((weak));

/* There is one standard input, so one check follows it for all the rollouts of the program. */
static const tk_suite **rollouts;
static size_t rollout_count;

static const char *given_traces(void) {
    const char *path = getenv("TESTKIT_TRACES");
    return path && *path ? path : tk_traces_root;
}

static bool is_shadow(void) {
    const char *setting = getenv("TESTKIT_SHADOW");
    return setting && strcmp(setting, "1") == 0;
}

static int is_trace(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return *entry->d_name != '.' && ending && strcasecmp(ending, ".jsonl") == 0;
}

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strverscmp((*left)->d_name, (*right)->d_name);
}

static tk_traces traces_at(tk_test *t, const char *path) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_trace, by_name);
    if (count < 0 && errno != ENOTDIR)
        tk_fail_at(t, (tk_origin){0}, "cannot read the traces in %s: %s", path, strerror(errno));
    tk_reading *readings = tk_alloc(t, (size_t)(count > 0 ? count : 1) * sizeof *readings);
    readings->path = path;
    for (int i = 0; i < count; i++) {
        readings[i].path = tk_artifact_path(t, tk_artifact_path(t, path, "/"), entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (!count) tk_fail_at(t, (tk_origin){0}, "%s has no trace: no name in it ends in .jsonl", path);
    return (tk_traces){readings, (size_t)(count > 0 ? count : 1)};
}

static tk_traces traces_for(tk_test *t, const tk_trial *trial) {
    const tk_interface *interface = trial->source.interface;
    if (strcmp(trial->check->name, "generated") == 0) return (tk_traces){0};
    if (strcmp(trial->check->name, "produced") == 0) {
        tk_hook hook = {.subject = "", .directory = tk_tmpdir(t)};
        void *self = tk_alloc(t, interface->self_size);
        {
            TK_USER_SCOPE;
            tk_fixture_hook(interface, "produce")->run(t, self, &hook);
        }
        return traces_at(t, hook.directory);
    }
    if (!given_traces())
        tk_fail_at(t, trial->check->origin,
                   "there is nothing to replay: give TRACES in CMake, set TESTKIT_TRACES, or add the hook "
                   "'produce'");
    return traces_at(t, given_traces());
}

static void begin(tk_test *t, const tk_trial *trial) {
    tk_trial_begin(t, trial);
    if (tk_child_can_have_threads()) return;
    t->waived = true;
    tk_skip(t, "it needs a fork, in which ThreadSanitizer allows no thread");
}

static void run_replay(tk_test *t, const void *trial) {
    TK_RUNTIME_SCOPE;
    begin(t, trial);
    tk_check_replay(t, trial, traces_for(t, trial));
}

static void run_rollout(tk_test *t, const void *trial) {
    TK_RUNTIME_SCOPE;
    begin(t, trial);
    if (is_shadow())
        tk_check_shadow(t, rollouts, rollout_count);
    else
        tk_check_rollout(t, trial, traces_for(t, trial));
}

static bool replay_has(const tk_interface *interface, const tk_check *check) {
    return strcmp(check->name, "traces") != 0 || given_traces() || !tk_fixture_hook(interface, "produce");
}

static bool rollout_has(const tk_interface *interface, const tk_check *check) {
    if (is_shadow()) return strcmp(check->name, "live") == 0 && interface == rollouts[0]->interface;
    return strcmp(check->name, "live") != 0 && (strcmp(check->name, "traces") != 0 || given_traces());
}

void tk_replay_register(const tk_suite *replay) {
    tk_listing_register((tk_listing){replay, "replay", .run = run_replay, .has = replay_has});
}

void tk_rollout_register(const tk_suite *rollout) {
    rollouts = tk_own_resize(rollouts, (rollout_count + 1) * sizeof(const tk_suite *));
    rollouts[rollout_count++] = rollout;
    tk_listing_register(
        (tk_listing){rollout, "rollout", .run = run_rollout, .has = rollout_has, .is_joint = true});
}
