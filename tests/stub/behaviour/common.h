/* What the tests of stubs' behaviour share. */
#ifndef COMMON_H
#define COMMON_H

#include "api_stub.gen.h"
#include "device_stub.gen.h"

#include <testkit/criterion.h>

/* A test that passes only if its body fails with `text`. */
#define REJECTED(suite, name, text)                                            \
    static void suite##_##name##_body(tk_test *t, void *context);              \
    TK_TEST(suite, name) { tk_rejects(t, suite##_##name##_body, NULL, text); } \
    static void suite##_##name##_body(tk_test *t, __attribute__((unused)) void *context)

static inline int put(StoreStub *s, const char *key) { return s->iface.put(&s->iface, key, "v", 1); }

#endif
