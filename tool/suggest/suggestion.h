/* What `testkit init` guesses of a header that has no directives. */
#ifndef SUGGEST_SUGGESTION_H
#define SUGGEST_SUGGESTION_H

#include "suggest/assembly.h"

/* A directive, as it stands after `testkit:`, and the ground for it. */
typedef struct {
    const char *text, *reason;
} Guess;

typedef struct {
    const Function *function;
    LIST(Guess) guesses; /* the `op`, and those that follow it */
    bool is_refused;     /* it does not generate, and is left out */
} Operation;

typedef struct {
    Assembly assembly;
    const Part *handle;
    const char *model;      /* NULL if the names suggest none */
    const char *key, *val;  /* as `interface` spells them; NULL where there is none */
    const CType *value_box; /* the library's own type, where values are text inside it */
    LIST(const CType *) carriers;
    LIST(Operation *) operations;
} Suggestion;

/* For the handle `wanted` or, if that is NULL, for the likeliest. NULL if there is no handle to describe. */
Suggestion *suggest(Unit *unit, const CType *wanted);

/* Adds the function as this verb, if its parameters can be read so. */
bool suggest_operation(Suggestion *suggestion, const Function *function, const char *verb);

#endif
