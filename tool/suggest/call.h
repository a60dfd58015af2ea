/* Reading a function's parameters as the roles of a verb. */
#ifndef SUGGEST_CALL_H
#define SUGGEST_CALL_H

#include "suggest/suggestion.h"

typedef struct {
    Names arguments;
    size_t flags;       /* the number of the last argument that may be flags, from 1; zero without one */
    const char *before; /* what stands before the call, such as `$out = ` */
    const char *after;
    const char *found; /* true of a returned pointer that is not NULL; NULL if none is returned */
    enum { HANDS_NOTHING, HANDS_BORROWED, HANDS_OWNED, HANDS_BACK } hands;
    const CType *error_type; /* of $err; NULL without it */
} GuessedCall;

/* Adds to the suggestion the parts and types that the call needs, even if it then returns false. */
bool guess_call(Suggestion *suggestion, const Function *function, const char *verb, GuessedCall *call);

#endif
