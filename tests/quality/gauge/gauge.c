/* Mutants that are killed, that survive, that never end and that nothing reaches. */
#include "gauge.h"

static const int full = FULL - 1;

int clamp(int level) { return level > full ? full : level; }

int steps(unsigned count) {
    int taken = 0;
    while (count) {
        count /= 2;
        taken = 1;
    }
    return taken;
}

int is_odd(int number) { return number % 2; }

int awkward(const int *first, const int *last) {
    int sizes[1 + 2] = {[3 - 1] = 3 * TWO};
    switch (last - first) {
    case 0 + 1: return sizes[sizeof(char[3 - 1])];
    default: return 0;
    }
}
