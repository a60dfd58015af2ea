/* A subject with contents, ready for a method to be measured on it. */
#ifndef TK_BENCH_STAGE_H
#define TK_BENCH_STAGE_H

#include "suite/world.h"

enum { TK_USUAL_ROOM = 128, TK_USUAL_LIFETIME = 4096 };

/* What no directive says, and a few calls on fresh subjects show. */
typedef struct tk_habits {
    size_t room;     /* how many entries, items or pieces the subject takes, as far as is known */
    size_t piece;    /* the most bytes that one call is given; zero is any ordinary number */
    size_t *counts;  /* by method: the least result of a call that did its work, where that is a count */
    size_t lifetime; /* the calls after which the method gives nothing but errors; zero if it does not */
    bool frees;      /* the method frees the subject, whatever its verb */
    bool is_one_way; /* taking an item out makes no room for another */
} tk_habits;

typedef struct tk_stage {
    tk_test *t;
    tk_trial trial;
    tk_habits habits;
    const tk_inputs *codec_inputs; /* by method, where the method is a codec's */
    /* The rest is of the present instance. */
    tk_world *world; /* NULL while there is none */
    const tk_map *map;
    size_t held;          /* the first so many entries of `map` are present, and the others absent */
    const tk_bytes *data; /* what a queue of bytes or a device is given */
    size_t unit;          /* the bytes that $n counts in */
    void *transaction;    /* the address of its $h */
    bool in_transaction;
    tk_instance *other;
} tk_stage;

/* Tries the subject out. Skips the test unless it offers the trial's method, which may be NULL. */
tk_stage tk_stage_survey(tk_test *t, const tk_trial *trial);

/* Replaces the instance with a fresh one, which is given `held` entries or items, and has `spare` more keys.
 */
void tk_stage_open(tk_stage *stage, const tk_method *method, size_t held, size_t spare);
void tk_stage_close(tk_stage *stage);

/* Calls the method that this one is ordered after, if that is still due. */
void tk_stage_precede(const tk_stage *stage, const tk_method *method);

/* The first of the instance's methods with this verb in the group of `method`, or NULL. */
const tk_method *tk_stage_find(const tk_stage *stage, const tk_method *method, tk_verb verb);

/* The methods that add to the map or queue of `method` and that take from it, or NULL. */
const tk_method *tk_stage_filler(const tk_stage *stage, const tk_method *method);
const tk_method *tk_stage_remover(const tk_stage *stage, const tk_method *method);

/* Inputs that are about the entry with this index. */
tk_inputs tk_stage_inputs(const tk_stage *stage, const tk_method *method, size_t entry);

/* Whether a call on that entry does its work. */
bool tk_stage_succeeds(const tk_stage *stage, const tk_method *method, size_t entry);

/* False if `space` says that the filler, which cannot refuse, must not be called. */
bool tk_stage_has_room(const tk_stage *stage, const tk_method *filler);

/* What the $n of a call that moves `data` is. */
size_t tk_stage_amount(const tk_stage *stage);

/* False if a call of the method could reach past its data or the device. */
bool tk_stage_knows_extent(const tk_stage *stage, const tk_method *method);

static inline size_t *tk_stage_count(const tk_stage *stage, const tk_method *method) {
    return &stage->habits.counts[method - stage->trial.source.interface->methods];
}

/* False where a domain or a sample has the method move another amount than one write does. */
bool tk_stage_is_matched(const tk_stage *stage, const tk_method *method);

/* The size of the block that this call of an allocator's method asks for. */
size_t tk_block_size(const tk_method *method, const tk_frame *frame);

#endif
