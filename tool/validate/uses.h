/* Who may use whom: the mentions that the compiler has seen, and those in text that it has not. */
#ifndef VALIDATE_USES_H
#define VALIDATE_USES_H

#include "validate/facts.h"

/* A node is a symbol's key, a macro's name, or one of these two for text outside any function. */
#define USES_OF_TESTS "<tests>"
#define USES_OF_OTHERS "<others>"

typedef struct {
    GHashTable *by_user; /* a set of nodes for each node */
} Uses;

Uses uses_read(const Project *project, const Facts *facts);

/* The symbol's key, unless a test has its own function of that name: that one is not the project's. */
const char *uses_node(const Symbol *symbol);

/* The set of `roots` and of all that they use, at any depth. */
GHashTable *uses_reach(Uses uses, Names roots);

#endif
