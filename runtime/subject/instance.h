/* One live subject, and calls on it through its tables. Every call goes into the test's journal. */
#ifndef TK_SUBJECT_INSTANCE_H
#define TK_SUBJECT_INSTANCE_H

#include "core/test.h"
#include "trace/line.h"

#include <testkit/fixture.h>
#include <testkit/tables.h>

/* Which of a method's checks the user has switched off for a subject: each is the reason, or NULL. */
typedef struct tk_exemption {
    const char *smoke, *shape;
} tk_exemption;

/* Where instances come from: a directive, a fixture or, for an interface without state, neither. */
typedef struct tk_source {
    const tk_interface *interface;
    const tk_subject *subject;
    const tk_fixture_entry *fixture;
    const char *directory; /* to construct in, in place of a fresh one */
    unsigned step_base;    /* a call's step in the heap ledger is this plus its offset in the journal */
    bool may_fail;         /* a failed construction leaves the instance not `alive`, and is no failure */
    bool unstarted;        /* the methods of the phases `init` and `start` are left to the check */
    void *configuration;   /* hook->argument for a fixture's constructor */
    bool is_modelled;      /* a model makes the calls */
    bool is_quiet;         /* they are many, and get no journal */
    struct tk_allocation_fault *fault;   /* to inject into a constructor that a directive gives */
    struct tk_allocation_fault *counter; /* of the allocations of every call */
    const tk_exemption *exemptions;      /* by method, or NULL */
} tk_source;

static inline tk_exemption tk_source_exemption(tk_source source, const tk_method *method) {
    return source.exemptions ? source.exemptions[method - source.interface->methods] : (tk_exemption){0};
}

typedef struct tk_instance {
    tk_test *t;
    tk_source source;
    void *self; /* the address of $self */
    const char *tmpdir, *tmpfile;
    tk_arena arena;   /* inputs and outputs, which last as long as the subject */
    tk_text *journal; /* NULL on a thread of a concurrent check */
    tk_random *random;
    const char *label; /* in the journal, where a check holds several instances */
    bool *called;      /* by method */
    bool alive;        /* constructed, and not yet freed */
    tk_phase phase;    /* the last that it has accepted */
    bool checks_invariants;
    bool settles;          /* each write is followed by the time that `eventually` gives it */
    const void *partition; /* what every call passes, unless a check says otherwise */
    uint64_t taped;        /* its number in a trace, or zero */
    tk_time taped_at;
    size_t mark; /* of the test's clean-ups, from before this instance */
} tk_instance;

/* Fails the test if construction fails. The test frees an instance that is not closed. */
tk_instance *tk_instance_open(tk_test *t, tk_source source);

/* Frees the subject where the interface says how, then all that the instance was given. That includes any
 * instance opened since. */
void tk_instance_close(tk_instance *instance);

/* The method of that phase, if the instance offers one. */
const tk_method *tk_instance_phase(tk_instance *instance, tk_phase phase);

/* Goes through the phases `init` and `start`. Returns the method that refused, or NULL. */
const tk_method *tk_instance_start(tk_instance *instance);
bool tk_instance_has_started(tk_instance *instance);

/* Goes through the phase `stop`, if the subject is running. */
void tk_instance_stop(tk_instance *instance);

/* Whether only one instance of the source can exist at a time. */
bool tk_source_is_singleton(tk_source source);

/* False for NULL, a method without a thunk, an optional one that is NULL, one that is integration-only when
 * that is not asked for, and one that needs a hook or a sample that the fixture lacks. */
bool tk_instance_offers(tk_instance *instance, const tk_method *method);

/* The first method with this verb in the group that the instance offers, or NULL. */
const tk_method *tk_instance_find(tk_instance *instance, tk_verb verb, unsigned group);

/* Skips the test unless the instance offers the method. */
void tk_instance_require(tk_instance *instance, const tk_method *method);

/* Runs the fixture's hook of this name, if there is one. `hook` may be NULL; its `subject` and `directory`
 * are filled in. */
bool tk_instance_hook(tk_instance *instance, const char *name, tk_hook *hook);
void tk_instance_run_entry(tk_instance *instance, const tk_fixture_entry *entry, tk_hook *hook);

/* Skips the test, with the lines that would enable it, unless the fixture has each of the hooks in `names`,
 * which ends with NULL. */
void tk_require_hooks(tk_test *t, const tk_interface *interface, const char *const *names);
#define TK_REQUIRE_HOOKS(instance, ...) \
    tk_require_hooks((instance)->t, (instance)->source.interface, (const char *const[]){__VA_ARGS__, NULL})

/* Moves the virtual clock on, and tells the `advance` hook. */
void tk_instance_advance(tk_instance *instance, tk_time duration);

/* Takes the calls of a method's callback. `key` and `value` are NULL where its parameters do not give them.
 */
typedef struct tk_listener {
    long long (*visit)(struct tk_listener *listener, const void *key, const void *value);
    long long (*read)(struct tk_listener *listener, void *buffer, size_t capacity);
} tk_listener;

/* How a check wants a call made. All may be zero. */
typedef struct tk_inputs {
    const void *key, *value;
    const void *const
        *all; /* by role; an input that none of these three gives is an ordinary value of its domain */
    void *const *slots; /* by role; one that is not NULL is passed as it is, in place of a copy or a buffer */
    const tk_instance *other; /* for $other, in place of a fresh instance */
    void *handle;             /* for $h, in place of a zeroed one */
    tk_listener *listener;    /* for $cb */
    unsigned nulled;          /* the number of the argument to pass NULL for */
    bool has_capacity;
    size_t capacity;       /* of an output buffer */
    size_t alignment;      /* of that buffer; zero is malloc's */
    const char *shown;     /* in the journal, in place of the template */
    unsigned char prefill; /* what outputs hold before the call */
    bool scribbles;        /* the inputs are overwritten after the call */
    bool drops_outputs;    /* another thread may have made them invalid */
    struct tk_allocation_fault *fault;
} tk_inputs;

typedef struct tk_outcome {
    tk_status status;
    tk_status given;            /* the same, unless a simulation has excused the call */
    const tk_type *type;        /* of the first output */
    const void *value;          /* a copy of it; NULL if the call gave none */
    const void *const *outputs; /* the same for every role */
    void *handle;               /* the address of $h */
    bool has_result;
    long long result, cause;
    int error;                /* errno */
    size_t length;            /* what the callee said that it wrote to a buffer */
    bool overran;             /* it wrote past that buffer's end */
    const tk_role *unwritten; /* an output that still holds its prefill */
} tk_outcome;

/* Whether `first` or `seek` has left a cursor to be freed, as it may where it found nothing. */
bool tk_outcome_has_cursor(const tk_method *method, tk_outcome outcome);

/* Calls the method with copies of the inputs, after the one that it is ordered after if that is still due,
 * and then checks the interface's invariants. */
tk_outcome tk_instance_call(tk_instance *instance, const tk_method *method, tk_inputs inputs);

/* Makes the frame of a call for the method's loop. It lasts as long as the instance, and shares its outputs
 * with `sibling` unless that is NULL. */
tk_frame tk_instance_prepare(tk_instance *instance, const tk_method *method, tk_inputs inputs,
                             const tk_frame *sibling);

/* Calls a constructor, or a method with nothing before or after it. */
tk_outcome tk_instance_evaluate(tk_instance *instance, const tk_callable *call, const tk_method *method,
                                tk_inputs inputs);

/* Runs a directive's function: the header's, or else the fixture's hook. Fails the test if it does not hold.
 */
void tk_instance_assert(tk_instance *instance, const tk_assertion *assertion, tk_inputs inputs,
                        tk_hook *hook);

/* Is told of all that is done to subjects in this process. `method` is NULL for a constructor. */
typedef struct tk_witness {
    void (*on_call)(struct tk_witness *witness, const tk_instance *instance, const tk_method *method,
                    const tk_frame *frame, tk_inputs inputs);
    void (*on_return)(struct tk_witness *witness, tk_status status);
    void (*on_fixture)(struct tk_witness *witness, const tk_fixture_entry *entry);
    /* May be NULL. It comes last, and may change the status. */
    void (*on_outcome)(struct tk_witness *witness, const tk_callable *call, tk_outcome *outcome);
} tk_witness;

extern tk_witness *tk_instance_witness; /* usually NULL */

const tk_method *tk_interface_destructor(const tk_interface *interface);
const tk_role *tk_callable_role(const tk_callable *call, const char *name);

static inline bool tk_callable_gives(const tk_callable *call, tk_status status) {
    return call->statuses & 1U << status;
}

static inline bool tk_method_can_fail(const tk_method *method) {
    return method && method->call.statuses != 1U << TK_STATUS_OK;
}

#endif
