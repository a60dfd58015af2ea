/* Makes a test of a body. $RUNS, $CHAOS and $REPLAY are its options, and $BROKEN plants its bug. */
#ifndef CASES_H
#define CASES_H

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <testkit/criterion.h>
#include <testkit/sim.h>

static inline unsigned setting(const char *name) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : 0;
}

#define BROKEN setting("BROKEN")
#define OPTIONS(faults)                                                              \
    .runs = setting("RUNS"), .chaos = getenv("CHAOS") ? setting("CHAOS") : (faults), \
    .replay = getenv("REPLAY")

#define PROGRAM(suite, name, faults)                                         \
    static void suite##_##name(void *unused);                                \
    TK_TEST(suite, name) { tk_explore(t, suite##_##name, OPTIONS(faults)); } \
    static void suite##_##name(__attribute__((unused)) void *unused)

#define WORLD(suite, name, faults)                                            \
    static void suite##_##name(tk_test *t, void *unused);                     \
    TK_TEST(suite, name) { tk_simulate(t, suite##_##name, OPTIONS(faults)); } \
    static void suite##_##name(tk_test *t, __attribute__((unused)) void *unused)

#endif
