/* The table of checks, and running one of them on one subject. */
#include "suite/checks.h"

#include "core/own.h"
#include "subject/fixture.h"
#include "suite/lifecycle.h"
#include "suite/world.h"

#include <string.h>

typedef enum { LEAKS_IGNORED, LEAKS_TOO, LEAKS_ONLY } leak_policy;

typedef struct {
    const char *kind;
    tk_exercise *exercise;
    leak_policy leaks;
    tk_procedure *procedure;
} row;

static const row catalogue[] = {
    {"smoke", tk_exercise_smoke, .leaks = LEAKS_TOO},
    {"leaks", tk_exercise_everything, .leaks = LEAKS_ONLY},
    {"read-after-write", .exercise = tk_check_read_after_write},
    {"overwrite", .exercise = tk_check_overwrite},
    {"add", .exercise = tk_check_add},
    {"miss", .exercise = tk_check_miss},
    {"delete-removes", .exercise = tk_check_delete_removes},
    {"count", .exercise = tk_check_count},
    {"clear", .exercise = tk_check_clear},
    {"queue-order", .exercise = tk_check_queue_order},
    {"queue-end", .exercise = tk_check_queue_end},
    {"visible", .exercise = tk_check_visible},
    {"idempotent", .procedure = tk_check_idempotent},
    {"pure", .procedure = tk_check_pure},
    {"cacheable", .procedure = tk_check_cacheable},
    {"monotonic", .exercise = tk_check_monotonic},
    {"bounded", .exercise = tk_check_bounded},
    {"sideeffect", .procedure = tk_check_sideeffect},
    {"partition", .exercise = tk_check_partition},
    {"eventually", .exercise = tk_check_eventually},
    {"invariant", .exercise = tk_check_invariant},
    {"function", .exercise = tk_check_function},
    {"crdt-merge", .procedure = tk_check_crdt_merge},
    {"errors", .procedure = tk_check_errors},
    {"wrapped-via", .exercise = tk_check_wrapped_via},
    {"atomic", .procedure = tk_check_atomic},
    {"retryable", .exercise = tk_check_retryable},
    {"retry-succeeds-on-attempt", .procedure = tk_check_retry_schedule},
    {"validates", .exercise = tk_check_validates},
    {"nilsafe", .procedure = tk_check_nilsafe},
    {"ctx", .exercise = tk_check_ctx},
    {"timeout", .procedure = tk_check_timeout},
    {"scope", .exercise = tk_check_scope},
    {"order-after", .exercise = tk_check_order_after},
    {"lifecycle-after-close", .exercise = tk_check_after_close},
    {"lease", tk_check_lease, .leaks = LEAKS_TOO},
    {"concurrent", .procedure = tk_check_concurrent},
    {"concurrent-readers", .exercise = tk_check_concurrent_readers},
    {"stream", tk_check_stream, .leaks = LEAKS_TOO},
    {"cursor", tk_exercise_cursor, .leaks = LEAKS_TOO},
    {"stream-reflects-mutations", .exercise = tk_check_stream_reflects},
    {"hooks", .exercise = tk_check_hooks},
    {"pagination", .exercise = tk_check_pagination},
    {"consumer", .procedure = tk_check_consumer},
    {"batch", tk_check_batch, .leaks = LEAKS_TOO},
    {"stable", .procedure = tk_check_stable},
    {"accepts", .procedure = tk_check_accepts},
    {"survives", .exercise = tk_check_survives},
    {"lifecycle", .exercise = tk_check_lifecycle},
    {"poison", .exercise = tk_check_poison},
    {"emptiness", .exercise = tk_check_emptiness},
    {"out-of-memory", .procedure = tk_check_out_of_memory},
    {"buffer-sizes", .procedure = tk_check_buffer_sizes},
    {"input-not-retained", .procedure = tk_check_input_not_retained},
    {"outputs-written", .procedure = tk_check_outputs_written},
    {"isolation", .procedure = tk_check_isolation},
    {"allocator-honoured", .procedure = tk_check_allocator_honoured},
    {"members", .exercise = tk_check_members},
    {"durable", .procedure = tk_check_durable},
    {"durable-kill", .procedure = tk_check_durable_kill},
    {"upgrade", .procedure = tk_check_upgrade},
    {"future-version", .procedure = tk_check_future_version},
    {"clock-recovered", .procedure = tk_check_clock_recovered},
    {"deliveries-recovered", .procedure = tk_check_deliveries_recovered},
    {"load", .procedure = tk_check_load},
    {"exports", .procedure = tk_check_exports},
    {"operations", .procedure = tk_check_operations},
    {"connection", .procedure = tk_check_connection},
    {"connection-names", .procedure = tk_check_connection_names},
    {"bad-config", .procedure = tk_check_bad_config},
    {"bad-seed", .procedure = tk_check_bad_seed},
    {"bad-input", .procedure = tk_check_bad_input},
    {"valid-outputs", .procedure = tk_check_valid_outputs},
    {"failed-create", .procedure = tk_check_failed_create},
    {"clean-failure", .procedure = tk_check_clean_failure},
    {"phases", .procedure = tk_check_phases},
    {"resets", .procedure = tk_check_resets},
    {"confined", .procedure = tk_check_confined},
    {"own-files", .procedure = tk_check_own_files},
    {"background", .procedure = tk_check_background},
};

const char *tk_hook_names(void) {
    return "seed observe break heal stall advance provoke poison cancel enter_scope leave_scope page "
           "laws compare allocator scenario produce equivalent " TK_LIFECYCLE_HOOKS;
}

bool tk_is_hook_name(const char *name) {
    size_t length = strlen(name);
    for (const char *at = tk_hook_names(); (at = strstr(at, name)); at++)
        if ((at == tk_hook_names() || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
    return false;
}

static void run_once(tk_test *t, const tk_trial *trial, tk_exercise *exercise) {
    tk_instance *instance = tk_instance_open(t, trial->source);
    exercise(instance, trial->check);
    tk_instance_close(instance);
}

void tk_run_exercise(tk_test *t, const tk_trial *trial, tk_exercise *exercise) {
    if (!trial->watches_leaks || tk_expect_no_leak(t, trial, exercise)) run_once(t, trial, exercise);
}

static void run_own_check(tk_test *t, const tk_trial *trial) {
    tk_instance *instance = tk_instance_open(t, trial->source);
    tk_instance_hook(instance, "seed", NULL);
    tk_instance_run_entry(instance, trial->own, &(tk_hook){.method = trial->own->detail});
    tk_instance_close(instance);
}

static void run_row(tk_test *t, const tk_trial *trial, const row *found) {
    const char *obstacle = NULL;
    if (found->procedure)
        found->procedure(t, trial);
    else if (found->leaks == LEAKS_IGNORED)
        run_once(t, trial, found->exercise);
    else if (found->leaks == LEAKS_TOO)
        tk_run_exercise(t, trial, found->exercise);
    else if ((obstacle = tk_expect_no_leak(t, trial, found->exercise)))
        TK_SKIP_CHECK(t, "%s", obstacle);
}

/* Without a hook to move time on, every write would have to be waited for. */
static void require_settling(tk_test *t, const tk_trial *trial, const char *kind) {
    const tk_interface *interface = trial->source.interface;
    bool reads_its_writes = strcmp(kind, "smoke") != 0 && strcmp(kind, "leaks") != 0 &&
                            strcmp(kind, "eventually") != 0 && strcmp(kind, "members") != 0 &&
                            strcmp(kind, "linearizable") != 0;
    if (interface->settles_in && reads_its_writes && trial->check->tier != 4)
        tk_require_hooks(t, interface, (const char *const[]){"advance", NULL});
}

/* A check of the way to a running subject has to go that way itself. */
static bool starts_by_itself(const tk_check *check) {
    const tk_method *method = check->method;
    return method && (method->phase == TK_PHASE_INIT || method->phase == TK_PHASE_START ||
                      (method->after && method->after->phase && strcmp(check->name, "order-after") == 0));
}

const char *tk_trial_begin(tk_test *t, const tk_trial *trial) {
    const tk_check *check = trial->check;
    const char *kind = check->kind ? check->kind : check->name;
    if (trial->waiver || check->skipped) {
        t->waived = trial->waiver || check->waived;
        TK_SKIP_CHECK(t, "%s", trial->waiver ? trial->waiver : check->skipped);
    }
    tk_world_begin(t);
    if (!trial->own) require_settling(t, trial, kind);
    return kind;
}

void tk_trial_refuse(tk_test *t, const char *kind) {
    TK_FAIL_CHECK(t, "this runtime has no check '%s'; it is older than the testkit that generated the suite",
                  kind);
}

void tk_trial_run(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const tk_trial *trial = context;
    const char *kind = tk_trial_begin(t, trial);
    const row *found = catalogue;
    while (found < catalogue + TK_COUNT(catalogue) && strcmp(found->kind, kind) != 0) found++;
    tk_trial fitted = *trial;
    fitted.source.unstarted = starts_by_itself(trial->check);
    if (trial->own)
        run_own_check(t, trial);
    else if (found < catalogue + TK_COUNT(catalogue))
        run_row(t, &fitted, found);
    else
        tk_trial_refuse(t, kind);
}

const tk_check *tk_trial_law(const tk_trial *trial, const tk_method *method, const char *name) {
    const tk_suite *suite = trial->suite;
    for (size_t i = 0; i < suite->law_count; i++) {
        const tk_check *law = &suite->laws[i];
        if (law->method == method && trial->holds_law[i] &&
            strcmp(law->kind ? law->kind : law->name, name) == 0)
            return law;
    }
    return NULL;
}
