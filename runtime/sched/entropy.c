/* The system's randomness, from the seed. */
#include "sched/detour.h"

#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

/* Left undecided, the bytes still differ from call to call, since code may draw until they do. */
void tk_entropy_fill(void *bytes, size_t size) {
    tk_random random = {tk_decide(TK_DECIDE_SEED, tk_dice(0)) ^ tk_key_new()};
    tk_random_bytes(&random, bytes, size);
}

static uint64_t next_bits(void) {
    uint64_t bits = 0;
    tk_entropy_fill(&bits, sizeof bits);
    return bits;
}

TK_DETOUR(ssize_t, getrandom, 14, (void *bytes, size_t size, unsigned flags), (bytes, size, flags)) {
    (void)flags;
    tk_entropy_fill(bytes, size);
    return (ssize_t)size;
}

TK_DETOUR(int, getentropy, 15, (void *bytes, size_t size), (bytes, size)) {
    tk_entropy_fill(bytes, size);
    return 0;
}

TK_DETOUR(uint32_t, arc4random, 15, (void), ()) { return (uint32_t)next_bits(); }

TK_DETOUR(uint32_t, arc4random_uniform, 23, (uint32_t bound), (bound)) {
    return bound ? (uint32_t)(next_bits() % bound) : 0;
}

TK_VOID_DETOUR(arc4random_buf, 19, (void *bytes, size_t size), (bytes, size)) {
    tk_entropy_fill(bytes, size);
}

bool tk_descriptor_is_entropy(int descriptor) {
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

/* A stream reads where no detour sees it. */
TK_DETOUR(size_t, fread, 10, (void *bytes, size_t size, size_t count, FILE *stream),
          (bytes, size, count, stream)) {
    if (!tk_descriptor_is_entropy(fileno(stream))) return fread(bytes, size, count, stream);
    tk_entropy_fill(bytes, size * count);
    return count;
}

tk_diversion tk_entropy_detours[] = {
    TK_DIVERSION(getrandom),
    TK_DIVERSION(getentropy),
    TK_DIVERSION(arc4random),
    TK_DIVERSION(arc4random_uniform),
    TK_DIVERSION(arc4random_buf),
    TK_DIVERSION(fread),
    {0},
};
