/* Fixtures: what directives cannot say, written in C. A fixture includes this header and the interface's own,
 * never a generated one. */
#ifndef TESTKIT_FIXTURE_H
#define TESTKIT_FIXTURE_H

#include <testkit/test.h>

/* Adds a subject to an interface. The body constructs a fresh instance into `*self`, which starts zeroed and
 * is of `SelfType`: the type that `testkit explain` shows as self, or `void` where there is none.
 *
 *     TK_SUBJECT(Store, on_disk, Store *) { *self = store_open(tk_tmpdir(t)); }
 *
 * Leaving a NULL pointer, or tk_fail(t, ...), is a failed construction; tk_skip(t, ...) skips the check.
 * What the body gets from `t` lasts until the `op free` method has freed the instance. */
#define TK_SUBJECT(Interface, name, SelfType)                                             \
    static void tk_subject_##Interface##_##name(tk_test *t, __typeof__(SelfType) *self);  \
    static void tk_construct_##Interface##_##name(tk_test *t, void *self) {               \
        tk_subject_##Interface##_##name(t, (__typeof__(SelfType) *)self);                 \
    }                                                                                     \
    __attribute__((__constructor__)) static void tk_register_##Interface##_##name(void) { \
        static const tk_fixture_subject subject = {#Interface,                            \
                                                   #name,                                 \
                                                   {__FILE__, __LINE__},                  \
                                                   #SelfType,                             \
                                                   __extension__ sizeof(SelfType),        \
                                                   tk_construct_##Interface##_##name};    \
        tk_fixture_add_subject(&subject);                                                 \
    }                                                                                     \
    static void tk_subject_##Interface##_##name(__attribute__((__unused__)) tk_test *t,   \
                                                __attribute__((__unused__)) __typeof__(SelfType) *self)

/* What TK_SUBJECT expands to. */
typedef struct tk_fixture_subject {
    const char *interface, *name;
    tk_origin origin;
    const char *self_type;
    size_t self_size;
    void (*construct)(tk_test *t, void *self);
} tk_fixture_subject;

void tk_fixture_add_subject(const tk_fixture_subject *subject);

#endif
