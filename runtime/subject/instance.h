/* One live subject, and calls on it through its tables. Every call goes into the test's journal. */
#ifndef TK_SUBJECT_INSTANCE_H
#define TK_SUBJECT_INSTANCE_H

#include "core/test.h"

#include <testkit/fixture.h>
#include <testkit/tables.h>

/* Where instances come from: a directive, a fixture or, for an interface without state, neither. */
typedef struct tk_source {
    const tk_interface *interface;
    const tk_subject *subject;
    const tk_fixture_subject *fixture;
} tk_source;

typedef struct tk_instance {
    tk_test *t;
    tk_source source;
    void *self; /* the address of $self */
    const char *tmpdir, *tmpfile;
    tk_arena arena;     /* inputs and outputs, which last as long as the subject */
    bool *called;       /* by method */
    bool alive;         /* constructed, and not yet freed */
    size_t mark;        /* of the test's clean-ups, from before this instance */
    unsigned step_base; /* a call's step in the heap ledger is this plus its offset in the journal */
} tk_instance;

/* Fails the test if construction fails. The test frees an instance that is not closed. */
tk_instance *tk_instance_open(tk_test *t, tk_source source, unsigned step_base);

/* Frees the subject where the interface says how, then all that the instance was given. */
void tk_instance_close(tk_instance *instance);

/* False for NULL, a method without a thunk, an optional one that is NULL, and one that is integration-only
 * when that is not asked for. */
bool tk_instance_offers(tk_instance *instance, const tk_method *method);

/* The first method with this verb in the group that the instance offers, or NULL. */
const tk_method *tk_instance_find(tk_instance *instance, tk_verb verb, unsigned group);

/* Skips the test unless the instance offers the method. */
void tk_instance_require(tk_instance *instance, const tk_method *method);

/* The inputs that a check chooses. Any other, and one left NULL, is an ordinary value of its domain. */
typedef struct tk_inputs {
    const void *key, *value;
} tk_inputs;

typedef struct tk_outcome {
    tk_status status;
    const tk_type *type; /* of the first output */
    const void *value;   /* a copy of it; NULL if the call gave none */
} tk_outcome;

/* Calls the method with copies of the inputs, after the one that it is ordered after if that is still due. */
tk_outcome tk_instance_call(tk_instance *instance, const tk_method *method, tk_inputs inputs);

/* The same for any callable, with nothing before or after it. */
tk_outcome tk_instance_evaluate(tk_instance *instance, const tk_callable *call, tk_inputs inputs,
                                bool may_leak);

const tk_method *tk_interface_destructor(const tk_interface *interface);
const tk_role *tk_callable_role(const tk_callable *call, const char *name);

static inline bool tk_callable_gives(const tk_callable *call, tk_status status) {
    return call->statuses & 1U << status;
}

const char *tk_status_name(tk_status status);

#endif
