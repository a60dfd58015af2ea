/* Implements spin.h. */
#include "spin.h"

#include <stdlib.h>

struct Spin {
    long rounds;
    uint32_t table[1024];
};

Spin *spin_new(void) {
    Spin *spin = calloc(1, sizeof *spin);
    spin->rounds = getenv("SPIN_ROUNDS") ? strtol(getenv("SPIN_ROUNDS"), NULL, 10) : 100;
    for (uint32_t i = 0; i < 1024; i++) spin->table[i] = i * 2654435761U;
    return spin;
}

void spin_free(Spin *spin) { free(spin); }

int spin_nothing(const Spin *spin, int key) { return key + !spin; }

int spin_allocate(const Spin *spin, int key) {
    void *volatile block = malloc(24);
    free(block);
    return key + !spin;
}

uint64_t spin_chain(const Spin *spin, int key) {
    static uint64_t state;
    for (long i = 0; i < spin->rounds; i++) state = state * 6364136223846793005U + (uint64_t)key;
    return state;
}

uint64_t spin_lookup(const Spin *spin, int key) {
    uint64_t sum = 0;
    for (long i = 0; i < spin->rounds * 4; i++) sum += spin->table[(key + i * 7) & 1023] >> (i & 7);
    return sum;
}
