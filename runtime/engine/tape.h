/* The recorded choices of one case. Any tape is a valid case, and smaller values mean simpler inputs. */
#ifndef TK_ENGINE_TAPE_H
#define TK_ENGINE_TAPE_H

#include "core/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum tk_mark {
    TK_MARK_NONE,
    TK_MARK_STEP,   /* which action a step takes. The choices up to the next such are that step's alone */
    TK_MARK_END,    /* of the steps */
    TK_MARK_LENGTH, /* how many TK_MARK_BYTE follow, beyond the least number */
    TK_MARK_BYTE,
    TK_MARK_FORM,  /* how a float is made from the next choice */
    TK_MARK_COUNT, /* how many elements of a slice follow, each of any number of choices */
} tk_mark;

typedef struct tk_choice {
    uint64_t value;
    uint32_t extent; /* where a value begins: how many choices make it */
    uint8_t pool;    /* and which other values could stand in its place */
    uint8_t mark;
} tk_choice;

typedef struct tk_tape {
    tk_choice *choices;
    size_t count, capacity;
} tk_tape;

static inline bool tk_choice_is_boundary(tk_choice choice) {
    return choice.mark == TK_MARK_STEP || choice.mark == TK_MARK_END;
}

/* What does not fit is dropped. */
void tk_tape_append(tk_tape *tape, const tk_choice *choices, size_t count);
void tk_tape_copy(tk_tape *into, const tk_tape *from);

size_t tk_tape_steps(const tk_tape *tape);

/* Fewer steps, then fewer choices, then smaller ones. */
bool tk_tape_is_simpler(const tk_tape *tape, const tk_tape *other);

/* The reproducer format. Reading returns NULL, or what is wrong at `*line`. */
void tk_tape_write(const tk_tape *tape, tk_text *into);
const char *tk_tape_read(const char *text, tk_tape *into, unsigned *line);

#endif
