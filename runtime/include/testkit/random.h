/* Seeded random numbers: one seed gives one sequence, on every platform and in every release. */
#ifndef TESTKIT_RANDOM_H
#define TESTKIT_RANDOM_H

#include <stdint.h>
#include <testkit/test.h>

/* A plain value: copy it to fork a sequence. One generator serves one thread at a time. */
typedef struct tk_random {
    uint64_t state;
} tk_random;

tk_random tk_random_from_seed(uint64_t seed);

/* The test's own generator, seeded from TESTKIT_SEED and the test's name. The test owns it. */
tk_random *tk_test_random(tk_test *t);

uint64_t tk_random_next(tk_random *random);

/* Uniform over low..high, both included. */
uint64_t tk_random_between(tk_random *random, uint64_t low, uint64_t high);

#endif
