/* Seeded random numbers, by the SplitMix64 algorithm of Steele, Lea and Flood. */
#include <testkit/random.h>

tk_random tk_random_from_seed(uint64_t seed) { return (tk_random){seed}; }

uint64_t tk_random_next(tk_random *random) {
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

uint64_t tk_random_between(tk_random *random, uint64_t low, uint64_t high) {
    uint64_t span = high - low + 1;
    if (span == 0) return tk_random_next(random);
    /* Draws below 2^64 mod span would make the low results more likely. */
    uint64_t biased = -span % span, draw;
    do draw = tk_random_next(random);
    while (draw < biased);
    return low + draw % span;
}
