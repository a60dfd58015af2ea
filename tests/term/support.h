/* What the tests of the terminal harness share. */
#ifndef TERM_SUPPORT_H
#define TERM_SUPPORT_H

#include <testkit/criterion.h>
#include <testkit/host.h>
#include <testkit/pty.h>

#define EACH(row, table) \
    for (__typeof__(&(table)[0]) row = (table); row < (table) + sizeof(table) / sizeof *(table); row++)

/* For a wait that is meant to run out. */
#define BRIEF TK_MILLISECONDS(5)

/* For a wait that is meant to end early. */
#define ENDLESS TK_HOURS(1)

/* A test that passes if its body fails with this text. */
#define REJECTED(suite, name, expected)                                  \
    static void suite##_##name(tk_test *t, void *unused);                \
    TK_TEST(suite, name) { tk_rejects(t, suite##_##name, 0, expected); } \
    static void suite##_##name(tk_test *t, void *unused __attribute__((unused)))

#endif
