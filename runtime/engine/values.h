/* Drawing values of described types from the stream. */
#ifndef TK_ENGINE_VALUES_H
#define TK_ENGINE_VALUES_H

#include "engine/stream.h"
#include "value/space.h"

enum { TK_LONGEST_DRAWN = 4200 }; /* bytes, unless the domain demands more: just beyond a page */

/* Any value in the space, boundaries included, into zeroed memory. It often repeats an earlier one of its
 * pool, or is easy to confuse with one. */
void tk_draw_value(tk_stream *stream, unsigned pool, const tk_space *space, void *into);

/* The same for a 64-bit integer of either sign, without the cost of describing it. */
uint64_t tk_draw_around(tk_stream *stream, uint64_t origin, uint64_t below, uint64_t above);

/* A small number that stands for a value, and repeats as values do. */
uint64_t tk_draw_token(tk_stream *stream, unsigned pool);

/* The rest is shared by the parts that draw. */

/* The making of one value. */
typedef struct tk_drawing {
    tk_stream *stream;
    const tk_pool *pool;
    const tk_choice *model, *model_end; /* what is left of an earlier value that this one follows */
    bool deviates;                      /* from the model */
    unsigned letter;                    /* which value of the alphabet, in an exhaustive search */
    size_t start;
} tk_drawing;

tk_drawing tk_drawing_begin(tk_stream *stream, unsigned number);
void tk_drawing_end(tk_drawing *drawing);

/* The model's next choice. */
static inline uint64_t tk_drawing_follow(tk_drawing *drawing) {
    return drawing->model && drawing->model < drawing->model_end ? drawing->model++->value : 0;
}

/* Proposals. A magnitude is a distance from the value nearest to zero. */
uint64_t tk_propose_magnitude(tk_drawing *drawing, uint64_t most);
size_t tk_propose_length(tk_drawing *drawing, size_t shortest, size_t longest);
unsigned char tk_propose_byte(tk_drawing *drawing, size_t position);

#endif
