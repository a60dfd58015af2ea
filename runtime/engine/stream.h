/* The choice stream of the running case.
 *
 * Whoever draws makes a proposal, as cleverly as it likes. While a case is being invented the proposal is
 * taken and recorded; in a replay the tape overrules it. So no strategy of the search has to be shrunk. */
#ifndef TK_ENGINE_STREAM_H
#define TK_ENGINE_STREAM_H

#include "core/splitmix.h"
#include "core/test.h"
#include "engine/tape.h"

#include <testkit/property.h>

typedef enum tk_failure {
    TK_FAILURE_NONE,
    TK_FAILURE_DIVERGENCE,
    TK_FAILURE_LAW,
    TK_FAILURE_INVARIANT,
    TK_FAILURE_CRASH,
    TK_FAILURE_HANG,
    TK_FAILURE_LEAK,
    TK_FAILURE_HARNESS,
} tk_failure;

/* Goes through every sequence of proposals, as an odometer does. */
enum { TK_MOST_DIGITS = 256 };
typedef struct tk_odometer {
    unsigned digits[TK_MOST_DIGITS], bases[TK_MOST_DIGITS];
    size_t at, count;
    unsigned alphabet;
} tk_odometer;

/* False once it has gone round. */
bool tk_odometer_advance(tk_odometer *odometer);

/* Values that may stand for each other, such as a map's keys. The first pools are the public draws'. */
enum {
    TK_POOL_NUMBERS,
    TK_POOL_FLOATS,
    TK_POOL_TEXTS,
    TK_POOL_OTHERS,
    TK_POOL_KEYS,
    TK_POOL_VALUES,
    TK_POOL_INPUTS,
    TK_POOLS
};

/* How a case makes the values of one pool. Each case has tastes of its own, since a bug that needs many
 * alike is out of reach of an even mix. */
typedef struct tk_pool {
    size_t draws;
    unsigned variety;                     /* how many different ones it makes before it only repeats them */
    unsigned novelty, kinship, extremity; /* in 16ths: a new one; one like an earlier one; a boundary */
    unsigned magnitude, stride;           /* of numbers, in bits */
    unsigned letters, length;             /* of text */
    size_t *starts, count, capacity;      /* of the different ones so far, on the tape */
} tk_pool;

/* Keeps the choices of an invented case in the tape's place. Each function is given a proposal. */
typedef struct tk_relay {
    uint64_t (*choose)(uint64_t proposal);
    size_t (*step)(size_t count, size_t proposal); /* as tk_step_begin */
} tk_relay;

typedef struct tk_stream {
    tk_test *t;
    tk_tape *made;
    const tk_tape *given; /* NULL while the case is being invented */
    size_t at;            /* on `given` */
    tk_random random;
    tk_odometer *odometer; /* replaces `random` in an exhaustive search */
    size_t length;         /* how many steps the case should have */
    size_t steps;          /* so far */
    tk_time deadline;      /* real time at which a long case ends early; zero is never */
    size_t *actions;       /* the most that a step could choose from */
    tk_pool pools[TK_POOLS];
    const size_t *repeated; /* if set, where on the tape the next value is to be copied from */
    tk_arena arena;         /* ends with the case */
    struct tk_watched_law *laws;
    struct tk_coverage *coverage;
    atomic_uint *pulse; /* the case hangs when this stands still */
    tk_failure blame;   /* what a failure would be now */
    bool narrates;      /* the journal is wanted */
    bool is_dropped;
    const tk_relay *relay; /* usually NULL */
} tk_stream;

/* The stream of the case that this thread is running. Fails the test if there is none. */
tk_stream *tk_stream_of(tk_test *t);
tk_stream *tk_stream_running(void); /* the same, or NULL */
tk_stream *tk_stream_switch(tk_stream *stream);

static inline bool tk_stream_invents(const tk_stream *stream) { return !stream->given; }

static inline void tk_stream_beat(const tk_stream *stream) {
    atomic_store_explicit(stream->pulse, atomic_load_explicit(stream->pulse, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

_Noreturn void tk_stream_drop(tk_stream *stream);

static inline uint64_t tk_stream_record(tk_stream *stream, uint64_t value, uint64_t most, tk_mark mark) {
    tk_tape *made = stream->made;
    if (made->count == made->capacity) tk_stream_drop(stream);
    if (value > most) value %= most + 1;
    if (stream->relay && mark != TK_MARK_STEP && mark != TK_MARK_END) {
        value = stream->relay->choose(value);
        if (value > most) value %= most + 1;
    }
    made->choices[made->count++] = (tk_choice){value, .mark = mark};
    return value;
}

/* Records and returns a number up to `most`. */
static inline uint64_t tk_choose(tk_stream *stream, uint64_t most, uint64_t proposal, tk_mark mark) {
    const tk_tape *given = stream->given;
    if (given)
        proposal = stream->at < given->count && !tk_choice_is_boundary(given->choices[stream->at])
                       ? given->choices[stream->at++].value
                       : 0;
    return tk_stream_record(stream, proposal, most, mark);
}

/* For making proposals; neither is recorded. tk_pick is below `count`, and an exhaustive search tries each.
 * tk_roll only adds variety, and is zero there. */
uint64_t tk_pick(tk_stream *stream, uint64_t count);

static inline uint64_t tk_roll(tk_stream *stream, uint64_t count) {
    if (stream->odometer) return 0;
    uint64_t bits = tk_splitmix(&stream->random);
    return count >> 32 ? bits % count : (bits >> 32) * count >> 32;
}

/* Begins a step that takes one of `count` actions, and returns which. A proposal of `count` ends the steps,
 * and so does that result. */
size_t tk_step_begin(tk_stream *stream, size_t count, size_t proposal);

/* Checks the laws after a step. `name` is NULL if it did not happen. */
void tk_step_end(tk_stream *stream, const char *name);

/* Which actions a case favours. It changes its mind now and then, so that what has grown also shrinks. */
typedef struct tk_mix {
    const unsigned *weights; /* zero: never */
    size_t count;
    bool is_fixed; /* the weights are followed as they are */
    unsigned *sums;
    size_t until;
} tk_mix;

/* The next action, or `count` once the case is as long as it should be. */
size_t tk_mix_propose(tk_stream *stream, tk_mix *mix);

/* Fails the case. */
_Noreturn void tk_stream_fail(tk_stream *stream, tk_failure failure, tk_origin origin, const char *format,
                              ...) TK_PRINTF(4, 5);

#endif
