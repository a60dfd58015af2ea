/* The SplitMix64 algorithm of Steele, Lea and Flood, inline for those who draw in a tight loop. */
#ifndef TK_CORE_SPLITMIX_H
#define TK_CORE_SPLITMIX_H

#include <testkit/random.h>

static inline uint64_t tk_splitmix(tk_random *random) {
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31);
}

#endif
