/* Explores each classic bug and its fix. $RUNS, if set, is how often. */
#include "classics.h"

#include <stdlib.h>
#include <testkit/criterion.h>

static unsigned runs(void) {
    const char *text = getenv("RUNS");
    return text ? (unsigned)strtoul(text, NULL, 10) : 0;
}

#define BOTH(name)                                                 \
    TK_TEST(broken, name) { tk_explore(t, name, .runs = runs()); } \
    TK_TEST(fixed, name) {                                         \
        is_fixed = true;                                           \
        tk_explore(t, name, .runs = runs());                       \
    }

EACH_CLASSIC(BOTH)
