/* One model for the tests and the benchmark: a string, which serves as a register, a log and a queue. */
#ifndef MODELS_H
#define MODELS_H

#include "oracle.h"

typedef enum { READ, WRITE, APPEND, SWAP, TAKE } action;

typedef struct {
    const char *start;
    size_t length;
} span;

typedef struct {
    action does;
    span value;    /* that is read, written, appended or swapped in; TAKE's is the first byte, or nothing */
    span expected; /* by SWAP */
    bool swapped;
} operation;

oracle_step string_step;
extern const tk_history_model string_model;

/* Whether the operation, with its answer, can never change the string. */
static inline bool only_reads(const operation *made, bool pending) {
    return made->does == READ || (!pending && ((made->does == SWAP && !made->swapped) ||
                                               (made->does == TAKE && !made->value.length)));
}

#endif
