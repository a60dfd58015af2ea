/* Sizes, offsets and data, for the references that deal in bytes. */
#ifndef TK_MODEL_AMOUNTS_H
#define TK_MODEL_AMOUNTS_H

#include "model/machine.h"

#include "value/space.h"

/* What a step would like a number to be. */
typedef struct tk_wish {
    size_t most;     /* that the subject's state allows */
    size_t marks[2]; /* where something is likely to change; zero is none */
    bool insists;    /* on the first mark */
    bool is_offset;
} tk_wish;

static inline size_t tk_least(size_t left, size_t right) { return left < right ? left : right; }

/* False if the state allows none of the numbers. */
bool tk_amount_draw(tk_machine *machine, tk_lengths allowed, tk_wish wish, size_t *amount);

/* What an integer role may be, and no more than `usual` unless its domain gives an end. */
tk_lengths tk_amounts_of(const tk_role *role, size_t usual);

/* Draws from `allowed`, or from the list or the samples that the role has. */
bool tk_amount_draw_for(tk_machine *machine, const tk_method *method, const tk_role *role, tk_lengths allowed,
                        tk_wish wish, size_t *amount);

/* Passes a number for the role, which may be NULL. */
void tk_amount_give(tk_machine *machine, const tk_method *method, const tk_role *role, size_t amount,
                    tk_inputs *inputs);

/* Calls a method that must give a number. */
size_t tk_amount_ask(tk_machine *machine, const tk_method *method);

/* Shows the call with `with` in place of `role`, which is written with its `$`. */
void tk_show_as(tk_machine *machine, const tk_method *method, const char *role, const char *with,
                tk_inputs *inputs);

/* Whether the status blames the surroundings, so that any call may give it. */
bool tk_status_excuses(tk_status status);

/* The bytes that a device's $off and $n count in. */
size_t tk_device_unit(const tk_method *writer, bool is_file);

/* The data that one case moves. */
typedef struct tk_flow {
    tk_machine *machine;
    size_t made;  /* bytes so far, so that each write differs from the last */
    size_t moved; /* in both directions */
    tk_bytes data;
} tk_flow;

/* The lengths that `writer` may be given. They also bound what a reader is asked for. */
tk_lengths tk_flow_lengths(const tk_method *writer);

/* Draws a length for a read or a write. */
bool tk_flow_draw_length(tk_flow *flow, tk_lengths allowed, tk_wish wish, size_t *length);

/* Each sets `flow->data` and `inputs->value`, until the next does. The first makes letters and draws nothing.
 */
void tk_flow_spell(tk_flow *flow, const tk_method *writer, size_t length, tk_inputs *inputs);
bool tk_flow_draw(tk_flow *flow, const tk_method *writer, tk_lengths allowed, tk_wish wish,
                  tk_inputs *inputs);

/* The number that a call gave as its $out, or else as its result. A negative one is zero. */
bool tk_flow_number(const tk_method *method, tk_outcome outcome, size_t *number);

/* Whether a call that met no obstacle answered with the number of bytes that it was given. */
bool tk_flow_echoes(const tk_method *method, tk_outcome outcome, size_t length);

/* How many of `length` bytes a call took. False if a refusal hid the number. */
bool tk_flow_taken(tk_flow *flow, const tk_method *method, tk_outcome outcome, bool counts, size_t length,
                   size_t *taken);

/* Whether a reader says how much it gave. */
bool tk_flow_tells_length(const tk_method *reader);

/* Calls a reader with room for `capacity` bytes, and fails the case if it gives more. `*got` is empty unless
 * the status is ok. */
tk_outcome tk_flow_read(tk_flow *flow, const tk_method *reader, const tk_method *writer, size_t capacity,
                        tk_inputs inputs, tk_span *got);

/* Fails the case: the reader gave `got`, which differs from `wanted`. `what` describes those bytes. */
_Noreturn void tk_flow_diverge(tk_flow *flow, const tk_method *reader, tk_outcome outcome, tk_span got,
                               tk_span wanted, const char *what);

static inline void tk_witness_restore(tk_witness *const *before) { tk_instance_witness = *before; }

/* The calls in the rest of the block only try the subject out, and belong in no regression test. */
#define TK_UNWITNESSED                                                                   \
    __attribute__((cleanup(tk_witness_restore), unused)) tk_witness *tk_witness_before = \
        tk_instance_witness;                                                             \
    tk_instance_witness = NULL

/* Whether what a maker found by trying a subject out is of this machine's subject. */
bool tk_source_is_known(tk_source known, const tk_machine *machine);

#endif
