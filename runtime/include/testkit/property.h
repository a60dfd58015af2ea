/* Properties and state machines: a body that draws its inputs is run many times, and a failure is shrunk.
 *
 * Only the test's own thread may draw, and only inside the body. What a draw returns lasts as long as the
 * case. */
#ifndef TESTKIT_PROPERTY_H
#define TESTKIT_PROPERTY_H

#include <stdint.h>
#include <testkit/clock.h>
#include <testkit/heap.h>
#include <testkit/test.h>
#include <testkit/type.h>

typedef struct tk_search {
    void *context;      /* for the body. Cases run in another process, so what they change there is lost */
    unsigned cases;     /* by default 400 */
    unsigned steps;     /* of the longest run of a state machine; by default 4,000 */
    unsigned depth;     /* if set, every case with so many steps or list elements is run, and no other */
    unsigned alphabet;  /* how many values a draw then has; by default 2 */
    tk_time patience;   /* how long a case or a step may take before it counts as a hang; by default 10 s */
    const char *replay; /* the text of a reproducer: only that is run, in this process */
    _Bool ignores_leaks;
    const char *interposer; /* only there to link it */
} tk_search;

/* tk_for_all(t, body, options...) fails the test if `void body(tk_test *t, void *context)` fails, crashes,
 * hangs or leaks in any case. */
#define tk_for_all(t, ...) TK_FOR_ALL(t, __VA_ARGS__, .interposer = TK_INTERPOSER)
#define TK_FOR_ALL(t, body, ...) tk_for_all_at(t, TK_HERE, body, (tk_search){__VA_ARGS__})
void tk_for_all_at(tk_test *t, tk_origin origin, void (*body)(tk_test *t, void *context), tk_search search);

/* Both ends of each range are included. Numbers shrink towards zero, and text towards few letters 'a'. */
_Bool tk_draw_bool(tk_test *t);
int64_t tk_draw_int(tk_test *t, int64_t low, int64_t high);
uint64_t tk_draw_uint(tk_test *t, uint64_t low, uint64_t high);
double tk_draw_double(tk_test *t, double low, double high); /* finite */
char *tk_draw_string(tk_test *t, size_t shortest, size_t longest);
tk_bytes tk_draw_bytes(tk_test *t, size_t shortest, size_t longest);

/* An index below `count`. It shrinks towards the first. */
size_t tk_draw_choice(tk_test *t, size_t count);

/* Whether a list that has `length` elements gets another: `while (tk_draw_more(t, n, 0, 9)) a[n++] = ...`. */
_Bool tk_draw_more(tk_test *t, size_t length, size_t shortest, size_t longest);

/* tk_draw_as(t, User) is a value of a struct or enum that a generated header describes. */
#define tk_draw_as(t, name) \
    (*(__typeof__(tk_type_of_##name.tk_witness))tk_draw_described(t, tk_type_of_##name.tk_description))
void *tk_draw_described(tk_test *t, const tk_type *type);

/* Drops the case unless the condition holds. */
void tk_assume(tk_test *t, _Bool condition);

/* Adds a line to the report of a failure. It costs next to nothing until then. */
void tk_note(tk_test *t, const char *format, ...) TK_PRINTF(2, 3);

typedef struct tk_action {
    const char *name;
    void (*run)(tk_test *t, void *state);
    _Bool (*is_enabled)(const void *state); /* NULL: always */
    unsigned weight;                        /* by default 1 */
} tk_action;

/* In a body: runs a drawn sequence of the actions. */
void tk_run_actions(tk_test *t, const tk_action *actions, size_t count, void *state);

/* Laws over the steps of a case, to be given before the steps begin. A step is named after its action or
 * method; one that did not give `ok` does not count as having happened. A NULL `step` is any. */
typedef _Bool tk_condition(tk_test *t, void *context);

#define tk_after_every(t, step, condition, context) \
    tk_add_law(t, (tk_law){TK_HERE, #condition, condition, context, step, 0, 0})
#define tk_eventually_after(t, step, within_steps, condition, context) \
    tk_add_law(t, (tk_law){TK_HERE, #condition, condition, context, step, within_steps, 0})
#define tk_never(t, condition, context) \
    tk_add_law(t, (tk_law){TK_HERE, #condition, condition, context, 0, 0, 1})

/* Runs one case of a generated model that is linked into this program, such as
 * "model/Store/hashed/sequences". `reproducer` is the text of a .repro file. */
void tk_replay_check(tk_test *t, const char *check, const char *reproducer);

/* The rest serves the macros. */

typedef struct tk_law {
    tk_origin origin;
    const char *name;
    tk_condition *condition;
    void *context;
    const char *after;
    unsigned within;
    _Bool is_forbidden;
} tk_law;

void tk_add_law(tk_test *t, tk_law law);

#endif
