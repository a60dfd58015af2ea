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

/* The test's own generator, seeded from TESTKIT_SEED and the test's name. The test owns it, and
 * names the seed if it fails. */
tk_random *tk_test_random(tk_test *t);

uint64_t tk_random_next(tk_random *random);

/* Uniform over low..high, both included. */
uint64_t tk_random_between(tk_random *random, uint64_t low, uint64_t high);

/* Uniform from 0, included, to 1, excluded. */
double tk_random_double(tk_random *random);

/* Never true at 0, and always at 1. */
_Bool tk_random_chance(tk_random *random, double probability);

void tk_random_bytes(tk_random *random, void *into, size_t size);

/* Puts `count` elements of `size` bytes each into an order of which all are equally likely. */
void tk_random_shuffle(tk_random *random, void *elements, size_t count, size_t size);

#endif
