/* A store that prints what looks like TAP, and with CRASH set crashes in the middle of a line. */
#include "store.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <testkit/fixture.h>

static int (*quiet_put)(Store *self, const char *key, const void *value, size_t length);

static int noisy_put(Store *self, const char *key, const void *value, size_t length) {
    static int calls;
    if (calls++ == 0) printf("not ok 1 forged\n1..1\nBail out! forged\nok 2 unfinished");
    fflush(stdout);
    if (getenv("CRASH")) raise(SIGSEGV);
    return quiet_put(self, key, value, length);
}

TK_SUBJECT(Store, noisy, Store *) {
    *self = store_sorted_new();
    if (!*self) return;
    quiet_put = (*self)->put;
    (*self)->put = noisy_put;
}
