/* The lifecycle and durability checks, and the steps in a subject's life that they share. */
#ifndef TK_SUITE_LIFECYCLE_H
#define TK_SUITE_LIFECYCLE_H

#include "suite/world.h"

tk_procedure tk_check_durable, tk_check_durable_kill, tk_check_upgrade, tk_check_future_version,
    tk_check_clock_recovered, tk_check_deliveries_recovered;
tk_procedure tk_check_load, tk_check_exports, tk_check_operations, tk_check_connection,
    tk_check_connection_names;
tk_procedure tk_check_bad_config, tk_check_failed_create, tk_check_bad_seed, tk_check_bad_input,
    tk_check_clean_failure, tk_check_valid_outputs;
tk_procedure tk_check_phases, tk_check_resets, tk_check_confined, tk_check_own_files, tk_check_background;

#define TK_LIFECYCLE_HOOKS                                                                             \
    "plugin operations connection bad_config bad_seed bad_input check_output break_create unfinished " \
    "write_version read_version read_clock schedule delivered"

#define TK_TRIAL_NEEDS(t, trial, ...) \
    tk_require_hooks(t, (trial)->source.interface, (const char *const[]){__VA_ARGS__, NULL})

/* The trial's source over a new directory, which lasts as long as the test. */
tk_source tk_life_home(tk_test *t, const tk_trial *trial);

/* Constructs, and goes through the phases `init` and `start`. False if one of them refuses. */
bool tk_life_try(tk_test *t, tk_source source, tk_instance **instance);

/* The same, where a refusal fails the test. `when` ends the message. */
tk_world *tk_life_begin(tk_test *t, tk_source source, const char *when);

/* tk_life_begin in a new directory. */
tk_world *tk_life_fresh(tk_test *t, const tk_trial *trial);

/* Goes through the phase `stop`, and frees the subject. What the instance was given lasts until it is closed.
 */
void tk_life_end(tk_instance *instance);

/* Seeds the subject, and keeps it busy for a while. */
void tk_life_work(tk_world *world);

/* Calls each method that may be called by itself, on a seeded instance of its own. `visit` may be NULL. */
typedef void tk_visit(tk_instance *instance, const tk_method *method, tk_outcome outcome);
void tk_life_tour(tk_test *t, const tk_trial *trial, tk_visit *visit);

/* Calls each method that `flushes`. */
void tk_life_acknowledge(tk_instance *instance);

/* Runs a hook where there is no instance: its `*self` is zeroed. False if the fixture lacks it. */
bool tk_life_hook(tk_test *t, tk_source source, const char *name, tk_hook *hook);

/* The lines that a hook gives with tk_observe. They last as long as the check. */
const char *tk_life_lines(tk_instance *instance, const char *hook);

/* tk_world_require_state, but it also skips the test if the state changes by itself. */
const char *tk_life_state(tk_world *world);

/* Copies a state to where the next process finds it: TK_STATE_BYTES from tk_child_share. */
enum { TK_STATE_BYTES = 1 << 24 };
void tk_life_hand_on(tk_test *t, const char *state, char *shared);

/* Skips the test unless its subject is `durable`. */
void tk_life_require_durable(tk_test *t, const tk_trial *trial);

/* The index-th source of the interface's instances: first by directive, then by fixture. False past the last.
 */
bool tk_life_source_at(const tk_interface *interface, size_t index, tk_source *source);

/* Adds a comment to the journal. */
void tk_life_remark(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

#endif
