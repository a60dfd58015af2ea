/* A model's states, each stored once and known by its number, and the steps between them. */
#ifndef TK_LINEARIZE_STATES_H
#define TK_LINEARIZE_STATES_H

#include "linearize/memory.h"

#include <testkit/linearize.h>

/* The state that a model's `step` works on. */
typedef struct tk_scratch_state {
    tk_history_state state; /* first, so that the model's pointer is one to this */
    void *block;
    size_t capacity;
} tk_scratch_state;

enum { TK_NO_STATE = 0 };

typedef struct tk_transition {
    uint32_t from, event, to;
} tk_transition;

typedef struct tk_states {
    const tk_history_model *model;
    tk_search_memory *memory;
    tk_scratch_state *scratch;
    uint32_t count, bucket_mask, transition_mask;
    size_t bytes_used;
    const tk_history_call *false_reader; /* a `reads_only` call that changed the state */
} tk_states;

/* Returns the initial state, or TK_NO_STATE at the memory limit. */
uint32_t tk_states_begin(tk_states *states);

/* The state after `call`, which `event` identifies. TK_NO_STATE if the model refuses it, and at the memory
 * limit. */
uint32_t tk_states_step(tk_states *states, uint32_t from, uint32_t event, const tk_history_call *call);

static inline uint64_t tk_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

#endif
