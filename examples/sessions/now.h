/* The time, as both back ends read it. */
#ifndef NOW_H
#define NOW_H

#include "sessions.h"

#include <time.h>

static inline int64_t sessions_now(const Sessions *self) {
    if (self->clock.now) return self->clock.now(self->clock.context);
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
