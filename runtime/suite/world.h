/* An instance with what a contract's check needs around it: seeding, a workload, and a way to see its state.
 */
#ifndef TK_SUITE_WORLD_H
#define TK_SUITE_WORLD_H

#include "suite/checks.h"
#include "suite/map.h"

#define TK_FAIL_CHECK(t, ...) tk_fail_at(t, (t)->origin, __VA_ARGS__)
#define TK_SKIP_CHECK(t, format, ...) \
    tk_skip(t, "%s:%u: " format, (t)->origin.file, (t)->origin.line, ##__VA_ARGS__)

enum { TK_MOST_MAPS = 8, TK_SEEDED = 4 };

typedef struct tk_world {
    tk_instance *instance;
    tk_test *t;
    tk_map *maps[TK_MOST_MAPS];
    size_t map_count;
} tk_world;

/* Before a check. Text from tk_kept lasts until it ends, and tk_world_open draws the same values each time.
 */
void tk_world_begin(tk_test *t);
const char *tk_kept(tk_text *text);

/* Skips the test unless the instance offers `method`, which may be NULL. It lives as long as the instance. */
tk_world *tk_world_of(tk_instance *instance, const tk_method *method);

/* A fresh instance for the trial's method, with `seeded` entries. tk_world_restart also empties the journal.
 */
tk_world *tk_world_open(tk_test *t, const tk_trial *trial, size_t seeded);
tk_world *tk_world_restart(tk_test *t, const tk_trial *trial, size_t seeded);
void tk_world_rewind(tk_test *t);
void tk_world_close(tk_world *world);

/* Runs the `seed` hook, and writes so many entries to each map and queue. */
tk_world *tk_world_seed(tk_world *world, size_t count);

/* Unknown where the method's `smoke` is switched off for this subject. */
tk_nature tk_world_nature(const tk_world *world, const tk_method *method);

/* The map of the method's group, or NULL. */
tk_map *tk_world_map(const tk_world *world, const tk_method *method);

typedef enum tk_key_choice { TK_HELD_KEY, TK_NEW_KEY } tk_key_choice;

/* Inputs that can be passed again. An input of a map's key type is that map's key. */
tk_inputs tk_world_inputs(tk_world *world, const tk_method *method, tk_key_choice choice);

/* The choice under which the method is expected to succeed, and whether the other is allowed at all. */
tk_key_choice tk_usual_key(const tk_method *method);
bool tk_key_is_allowed(const tk_world *world, const tk_method *method, tk_key_choice choice);

/* Inputs for `to` that repeat those of a call of `from`, or its outputs, where the types are the same. */
tk_inputs tk_world_link(tk_world *world, const tk_method *from, tk_inputs inputs, const tk_outcome *outcome,
                        const tk_method *to);

/* A call that keeps the maps' lists in step. */
tk_outcome tk_world_call(tk_world *world, const tk_method *method, tk_inputs inputs);

/* The same, where the state can be seen. False if the call neither succeeded nor changed it. */
bool tk_world_takes(tk_world *world, const tk_method *method, tk_inputs inputs);

/* Skips a check that would hold of any method that refuses what it is given. */
void tk_skip_as_refused(tk_test *t, const tk_method *method);

/* One call of some method that may be called at any time; with `reads_only`, one that changes nothing. */
void tk_world_step(tk_world *world, bool reads_only);

/* What the `observe` hook or the reading methods show. NULL if nothing does. */
const char *tk_world_state(tk_world *world);
const char *tk_world_require_state(tk_world *world);

/* Whether its name, in snake case or camel case, has one of the words. Spaces separate those. */
bool tk_method_is_named(const tk_method *method, const char *words);

/* Status, result and outputs, as text. */
const char *tk_outcome_text(const tk_method *method, tk_outcome outcome);

/* Addresses differ from one instance to the next, and do not count. */
bool tk_same_text(const char *left, const char *right);

/* Fails the test, with the first line that differs, unless they are the same. */
void tk_expect_same(tk_test *t, const char *got, const char *wanted, const char *format, ...) TK_PRINTF(4, 5);

/* The first output or else the result, as a number. False if it is neither. */
bool tk_outcome_number(tk_outcome outcome, long double *number);

#endif
