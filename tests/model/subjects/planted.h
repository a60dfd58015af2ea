/* The fault that FAULT names, for subjects that ask on every call. */
#ifndef PLANTED_H
#define PLANTED_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline bool planted(const char *name) {
    static const char *chosen;
    if (!chosen) chosen = getenv("FAULT");
    if (!chosen) chosen = "";
    return *chosen == *name && strcmp(chosen, name) == 0;
}

static inline size_t least(size_t left, size_t right) { return left < right ? left : right; }

#endif
