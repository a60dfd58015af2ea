/* Generates a case: a self-contained C program that calls an interface, and prints what it observes. */
#ifndef CAMPAIGN_GENERATOR_H
#define CAMPAIGN_GENERATOR_H

#include "campaign/features.h"
#include "resolve/interface.h"

/* Goes up whenever the same header, recipe and choices would give another program. */
enum { GENERATOR_VERSION = 1, MAX_CALLS = 1000 };

/* All that the cases depend on, besides the header and their choices. */
typedef struct {
    const char *include; /* the header, as #include spells it */
    const char *interface;
    const char *subject; /* NULL: each case picks one */
    unsigned calls;      /* the most that a case picks */
    Names lacks, cannot_show;
} Recipe;

typedef LIST(guint32) Choices;

typedef struct {
    const GString *source;
    Choices choices;
    Names features;
} Program;

/* What cases are made of. */
typedef struct Repertoire Repertoire;

/* NULL, after saying why, if no case can be made. */
const Repertoire *repertoire_new(const Interface *interface, const Recipe *recipe);

Names repertoire_features(const Repertoire *repertoire); /* all that there are, exercised or not */
Names repertoire_left_out(const Repertoire *repertoire); /* "METHOD: why" for each that none calls */

/* Follows `recorded` if that is not NULL, and otherwise draws its choices from the seed. */
Program program_generate(const Repertoire *repertoire, guint32 seed, const Choices *recorded);

#endif
