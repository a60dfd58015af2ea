/* The tier 1 checks. Each is a function here and a row in the table of catalogue.c. */
#ifndef TK_SUITE_CHECKS_H
#define TK_SUITE_CHECKS_H

#include "subject/instance.h"

/* One check on one subject. */
typedef struct tk_trial {
    tk_source source;
    const tk_check *check;
    const tk_fixture_entry *own; /* the user's check */
    const char *waiver;          /* why the user has switched it off */
    bool watches_leaks;          /* `leaks` has not been switched off */
    const tk_suite *suite;
    const bool *holds_law;        /* by the suite's laws: it has not been switched off */
    tk_source first;              /* the interface's first subject */
    const struct tk_tape *pinned; /* the one case that a search is to run */
} tk_trial;

/* What a check does with one fresh instance. */
typedef void tk_exercise(tk_instance *instance, const tk_check *check);

/* A check that opens its own. */
typedef void tk_procedure(tk_test *t, const tk_trial *trial);

/* Lists each check of the suite on each subject, as <generator>/<interface>/... */
typedef struct tk_listing {
    const tk_suite *suite;
    const char *generator;
    tk_test_body *run;                                                 /* takes a tk_trial */
    const char *label;                                                 /* in place of the tier's */
    bool (*has)(const tk_interface *interface, const tk_check *check); /* if set, only those checks exist */
    bool is_joint; /* a check is of all subjects at once, and its trial has the first */
} tk_listing;

void tk_listing_register(tk_listing listing);

/* Skips a trial that cannot run, and otherwise returns the kind of its check. */
const char *tk_trial_begin(tk_test *t, const tk_trial *trial);
void tk_trial_refuse(tk_test *t, const char *kind); /* as unknown */

/* The method's tier 1 check of this name or kind, unless it lacks one or that is switched off. */
const tk_check *tk_trial_law(const tk_trial *trial, const tk_method *method, const char *name);

/* Runs a trial, as a tk_test_body. */
void tk_trial_run(tk_test *t, const void *context);

/* Whether the runtime itself calls a hook of this name. */
bool tk_is_hook_name(const char *name);
const char *tk_hook_names(void);

tk_exercise tk_exercise_cursor, tk_exercise_smoke, tk_exercise_everything;
tk_exercise tk_check_read_after_write, tk_check_overwrite, tk_check_add, tk_check_miss,
    tk_check_delete_removes, tk_check_count, tk_check_clear;
tk_exercise tk_check_queue_order, tk_check_queue_end;

/* Effects */
tk_exercise tk_check_monotonic, tk_check_bounded, tk_check_visible, tk_check_partition, tk_check_eventually,
    tk_check_invariant, tk_check_function;
tk_procedure tk_check_idempotent, tk_check_pure, tk_check_cacheable, tk_check_sideeffect, tk_check_crdt_merge;

/* Failures */
tk_exercise tk_check_wrapped_via, tk_check_retryable, tk_check_validates, tk_check_ctx, tk_check_scope,
    tk_check_order_after, tk_check_after_close, tk_check_lease;
tk_procedure tk_check_errors, tk_check_atomic, tk_check_retry_schedule, tk_check_nilsafe, tk_check_timeout;

/* Threads */
tk_procedure tk_check_concurrent;
tk_exercise tk_check_concurrent_readers;

/* Shapes */
tk_exercise tk_check_stream, tk_check_stream_reflects, tk_check_hooks, tk_check_pagination, tk_check_batch,
    tk_check_poison, tk_check_lifecycle, tk_check_survives, tk_check_emptiness;
tk_procedure tk_check_stable, tk_check_accepts, tk_check_consumer;

/* C's own contracts */
tk_procedure tk_check_out_of_memory, tk_check_buffer_sizes, tk_check_input_not_retained,
    tk_check_outputs_written, tk_check_isolation, tk_check_allocator_honoured;
tk_exercise tk_check_members;

/* Fails each allocation of the method in turn. With `atomic`, a failure must also leave the state as it was,
 * and the result says whether there was one. */
bool tk_sweep_allocations(tk_test *t, const tk_trial *trial, bool atomic);

/* Runs the exercise on fresh instances, and fails the test if each leaves more behind. Where that cannot be
 * told, it runs nothing and returns why. */
const char *tk_expect_no_leak(tk_test *t, const tk_trial *trial, tk_exercise *exercise);

/* The same, but where leaks cannot be told it runs the exercise once. */
void tk_run_exercise(tk_test *t, const tk_trial *trial, tk_exercise *exercise);

#endif
