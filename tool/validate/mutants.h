/* Small changes to a project's code, each of which a good test notices. */
#ifndef VALIDATE_MUTANTS_H
#define VALIDATE_MUTANTS_H

#include "validate/sources.h"

typedef struct {
    const char *path; /* real */
    const GString *text;
} Original;

typedef enum {
    FATE_UNTRIED,
    FATE_KILLED,
    FATE_TIMED_OUT,
    FATE_SURVIVED,
    FATE_UNREACHED,
    FATE_REFUSED, /* by the compiler */
    FATE_COUNT
} Fate;

typedef struct {
    const Original *file;
    unsigned start, end; /* of the whole expression that is replaced */
    const char *replacement;
    const char *change; /* in words */
    Spot at;
    bool drops_statement, negates;
    bool is_switchable; /* at run time; otherwise it needs a build of its own */
    Fate fate;
} Mutant;

typedef LIST(Mutant *) Mutants;

/* Those of the layers that set `efficacy` or `reach`: by file, and an expression's before its parts'. */
Mutants mutants_find(const Project *project);

/* The whole file with this one change, and that as a unified diff of the file called `name`. */
const GString *mutant_applied(const Mutant *mutant);
const char *mutant_diff(const Mutant *mutant, const char *name);

/* The file with each of its switchable mutants behind `testkit_mutant(INDEX)`, which `header` defines. */
const GString *mutants_switched(Mutants all, const Original *file, const char *header);

unsigned original_line(const Original *file, unsigned offset);

#endif
