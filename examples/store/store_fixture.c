/* A subject written in C: one bucket makes every key collide. */
#include "store.h"

#include <testkit/fixture.h>

TK_SUBJECT(Store, colliding, Store *) { *self = store_hashed_new(1); }
