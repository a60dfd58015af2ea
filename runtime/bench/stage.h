/* A subject with contents, ready for a method to be measured on it. */
#ifndef TK_BENCH_STAGE_H
#define TK_BENCH_STAGE_H

#include "suite/world.h"

enum { TK_USUAL_ROOM = 128 };

typedef struct tk_stage {
    tk_test *t;
    tk_trial trial;
    size_t room; /* how many entries or items the subject takes, as far as is known */
    bool frees;  /* the method frees the subject, whatever its verb */
    /* The rest is of the present instance. */
    tk_world *world; /* NULL while there is none */
    const tk_map *map;
    size_t held;       /* the first so many entries of `map` are present, and the others absent */
    const void *data;  /* what a queue of bytes or a device is given */
    void *transaction; /* the address of its $h */
    bool in_transaction;
    tk_instance *other;
} tk_stage;

/* Tries the subject out. Skips the test unless it offers the trial's method, which may be NULL. */
tk_stage tk_stage_survey(tk_test *t, const tk_trial *trial);

/* Replaces the instance with a fresh one, which is given `held` entries or items, and has `spare` more keys.
 */
void tk_stage_open(tk_stage *stage, const tk_method *method, size_t held, size_t spare);
void tk_stage_close(tk_stage *stage);

/* The first of the instance's methods with this verb in the group of `method`, or NULL. */
const tk_method *tk_stage_find(const tk_stage *stage, const tk_method *method, tk_verb verb);

/* The method that adds to the map or queue of `method`, or NULL. */
const tk_method *tk_stage_filler(const tk_stage *stage, const tk_method *method);

/* Inputs that are about the entry with this index. */
tk_inputs tk_stage_inputs(const tk_stage *stage, const tk_method *method, size_t entry);

/* The size of the blocks that an allocator's method is asked for. */
size_t tk_block_size(const tk_method *method);

#endif
