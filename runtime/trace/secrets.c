/* SipHash-2-4, under a key from the kernel. */
#include "trace/secrets.h"

#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>

static uint64_t key[2];

/* A sandbox may forbid the call, and the kernel gives every program 16 random bytes at its start. */
static void draw_key(void) {
    if (getentropy(key, sizeof key) != 0) memcpy(key, (const void *)getauxval(AT_RANDOM), sizeof key);
}

static uint64_t rotated(uint64_t word, unsigned by) { return word << by | word >> (64 - by); }

static void mix(uint64_t state[4], unsigned rounds) {
    static const unsigned turns[2][2] = {{13, 16}, {17, 21}};
    for (unsigned half = 0; half < 2 * rounds; half++) {
        uint64_t left = state[0] + state[1], right = state[2] + state[3];
        state[1] = rotated(state[1], turns[half % 2][0]) ^ left;
        state[3] = rotated(state[3], turns[half % 2][1]) ^ right;
        state[0] = right;
        state[2] = rotated(left, 32);
    }
}

uint64_t tk_secret_token(const char *bytes, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, draw_key);
    uint64_t state[4] = {key[0] ^ 0x736f6d6570736575, key[1] ^ 0x646f72616e646f6d,
                         key[0] ^ 0x6c7967656e657261, key[1] ^ 0x7465646279746573};
    for (size_t at = 0; at <= size; at += 8) {
        uint64_t word = size - at < 8 ? (uint64_t)size << 56 : 0;
        for (size_t i = 0; i < 8 && at + i < size; i++)
            word |= (uint64_t)(unsigned char)bytes[at + i] << 8 * i;
        state[3] ^= word;
        mix(state, 2);
        state[0] ^= word;
    }
    state[2] ^= 0xff;
    mix(state, 4);
    return state[0] ^ state[1] ^ state[2] ^ state[3];
}
