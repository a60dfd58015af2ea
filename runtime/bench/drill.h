/* Calling one method over and over, with whatever keeps its subject in a steady state. */
#ifndef TK_BENCH_DRILL_H
#define TK_BENCH_DRILL_H

#include "bench/meter.h"
#include "bench/stage.h"

/* A sweep is `count` timed calls of the method, between untimed ones of `before` and `after`. It leaves the
 * subject as it found it, or else the subject is replaced after `lifetime` calls. */
typedef struct tk_regimen {
    const tk_method *method, *before, *after;
    size_t count, lifetime;
    size_t before_count, after_count; /* zero: as `count` */
    size_t held, spare;               /* for tk_stage_open */
    size_t first;                     /* the index of the first entry that it is about */
    bool is_stateless;                /* a call that fails does no harm, and is left out from then on */
    bool has_one_handle;              /* all calls of a sweep share their $h */
    unsigned accepted;                /* 1 << each status that is no error */
} tk_regimen;

/* The stage must be open. `inserts` has a `put` write new keys, in place of overwriting. */
tk_regimen tk_regimen_of(const tk_stage *stage, const tk_method *method, bool inserts);

/* Whether the callee may keep or free an input itself, which then serves only once. */
bool tk_method_spends_inputs(const tk_method *method);

/* The calls of one method in a sweep. */
typedef struct tk_volley {
    const tk_method *method;
    tk_frame *frames;
    tk_inputs *inputs;
    size_t count;
} tk_volley;

/* What the threads of one instance share. */
typedef struct tk_turnstile {
    pthread_mutex_t preparing;
    pthread_rwlock_t calling; /* methods that are not concurrent take it for themselves */
    bool has_loner;
} tk_turnstile;

typedef struct tk_drill {
    tk_listener listener; /* first */
    long long reply;
    size_t visits, consumed;
    tk_stage *stage;
    tk_regimen regimen;
    tk_turnstile *turnstile; /* NULL for one thread */
    size_t (*fire)(const tk_method *method, tk_frame *frames, size_t count,
                   unsigned accepted); /* NULL: its loop */
    tk_volley before, main, after;
    size_t at, lived; /* calls of this sweep, and on this instance */
    bool is_in_sweep;
    tk_status refusal; /* of the last call that failed */
} tk_drill;

/* Makes its calls for the stage's present instance. */
void tk_drill_prepare(tk_drill *drill);

typedef enum tk_drill_end {
    TK_DRILL_GOING,
    TK_DRILL_SPENT,    /* it needs a fresh instance */
    TK_DRILL_STUMBLED, /* the same, since a call failed; the regimen now stops short of that */
    TK_DRILL_HOPELESS, /* no call succeeds */
} tk_drill_end;

/* Makes up to `*calls` timed calls, as far as the end of a sweep, and takes them off. */
tk_drill_end tk_drill_advance(tk_drill *drill, tk_meter *meter, size_t *calls);

/* Goes through the rest of a sweep, so that nothing stays open. */
void tk_drill_finish(tk_drill *drill);

/* Skips the test, with the reason that a hopeless drill has. */
void tk_drill_give_up(const tk_drill *drill);

/* Opens the stage, and replaces its instance as needed, until the meter is done. */
void tk_drill_run(tk_drill *drill, tk_meter *meter);

enum { TK_CROWD = 4 };

/* The same on TK_CROWD threads, each of which takes the methods in turn. The meter gets all their readings.
 */
void tk_crowd_run(tk_stage *stage, const tk_method *const *methods, size_t count, tk_meter *meter);

/* Holds the method to a number of instructions a call. `suffix` tells the counts of one test apart, and
 * a failure's message starts with `preface`. */
void tk_check_instructions(tk_drill *drill, const char *suffix, const char *preface, size_t limit);

#endif
