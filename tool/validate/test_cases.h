/* The hand-written tests among the facts: Criterion's, cmocka's, and the checks of fixtures. */
#ifndef VALIDATE_TEST_CASES_H
#define VALIDATE_TEST_CASES_H

#include "validate/facts.h"

typedef struct {
    const char *name; /* with its suite and a slash before it, if it has one */
    const Symbol *body;
    Symbols setups, teardowns; /* its suite's too */
    bool is_disabled;
    bool expects_end; /* by a signal, or with an exit status */
} TestCase;

typedef LIST(TestCase) TestCases;

TestCases facts_tests(const Facts *facts);

/* Whether a call of it ends the test as skipped. */
bool is_skip(const char *function);

#endif
