/* Seeded random numbers. */
#include "core/splitmix.h"

tk_random tk_random_from_seed(uint64_t seed) { return (tk_random){seed}; }

uint64_t tk_random_next(tk_random *random) { return tk_splitmix(random); }

uint64_t tk_random_between(tk_random *random, uint64_t low, uint64_t high) {
    uint64_t span = high - low + 1;
    if (span == 0) return tk_random_next(random);
    /* Draws below 2^64 mod span would make the low results more likely. */
    uint64_t biased = -span % span, draw;
    do draw = tk_random_next(random);
    while (draw < biased);
    return low + draw % span;
}

double tk_random_double(tk_random *random) { return (double)(tk_random_next(random) >> 11) * 0x1p-53; }

_Bool tk_random_chance(tk_random *random, double probability) {
    return tk_random_double(random) < probability;
}

void tk_random_bytes(tk_random *random, void *into, size_t size) {
    unsigned char *bytes = into;
    uint64_t draw = 0;
    for (size_t index = 0; index < size; index++, draw >>= 8) {
        if (index % sizeof draw == 0) draw = tk_random_next(random);
        bytes[index] = (unsigned char)draw;
    }
}

void tk_random_shuffle(tk_random *random, void *elements, size_t count, size_t size) {
    unsigned char *bytes = elements;
    for (; count > 1; count--) {
        unsigned char *last = bytes + (count - 1) * size;
        unsigned char *chosen = bytes + tk_random_between(random, 0, count - 1) * size;
        for (size_t index = 0; index < size; index++) {
            unsigned char held = last[index];
            last[index] = chosen[index];
            chosen[index] = held;
        }
    }
}
