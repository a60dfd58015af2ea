/* One case of a generated search: a fresh subject, and the steps that are drawn for it. */
#ifndef TK_MODEL_MACHINE_H
#define TK_MODEL_MACHINE_H

#include "engine/search.h"
#include "interpose/faults.h"
#include "model/regression.h"
#include "suite/checks.h"

typedef struct tk_machine tk_machine;

/* What knows how some of the methods must behave. Each kind has this as its first member. */
typedef struct tk_reference {
    tk_machine *machine;
    /* How often a step should be this method, where 10 is usual; negative if the method is not this one's. */
    int (*weigh)(const struct tk_reference *reference, const tk_method *method);
    /* Draws the inputs, calls and compares. It may also do nothing, where the call is not allowed now. */
    void (*step)(struct tk_reference *reference, const tk_method *method);
    /* The rest may be NULL. */
    /* Proposes the closing steps, which look at all that the subject holds; NULL after the last. */
    const tk_method *(*audit)(struct tk_reference *reference, size_t index);
    void (*let_go)(struct tk_reference *reference);    /* of all it holds, before the subject is freed */
    void (*pass_time)(struct tk_reference *reference); /* without it, the clock stands still */
    bool survives_reopening;
} tk_reference;

enum { TK_MOST_REFERENCES = 9 };

struct tk_machine {
    tk_stream *stream;
    tk_test *t;
    const tk_trial *trial;
    const tk_interface *interface;
    tk_instance *instance;
    tk_reference *references[TK_MOST_REFERENCES];
    size_t reference_count;
    struct tk_method_state *methods;
    size_t doomed;        /* which allocation fails, in the next call that may bear it and makes that many */
    bool grows;           /* a write has allocated memory */
    bool has_plain_keys;  /* the verbs get only such keys as a method without one may be given */
    bool keeps_leftovers; /* the next case gets the subject as this one leaves it */
    bool is_over;         /* the subject's state can no longer be known */
    bool succeeded;       /* the step's own method gave ok */
    const tk_method *stepping;
};

/* Each adds the references of its kind that suit the subject. */
typedef void tk_reference_maker(tk_machine *machine);
tk_reference_maker tk_add_map_references, tk_add_queue_reference, tk_add_bytes_reference,
    tk_add_allocator_reference, tk_add_device_reference, tk_add_laws, tk_add_reading_laws, tk_add_rival;

/* Zeroed, of `size` bytes, and lasting as long as the case. */
tk_reference *tk_machine_add(tk_machine *machine, size_t size, tk_reference reference);

/* For a maker that has tried the subject out: puts a fresh one in its place, and forgets the calls. */
void tk_machine_renew(tk_machine *machine);

/* Skips the check if the subject keeps leftovers and there is no method to remove them. */
void tk_machine_require_remover(tk_machine *machine, const tk_method *remover);

typedef struct tk_machine_plan {
    const tk_trial *trial;
    tk_reference_maker *const *makers; /* ends with NULL. The first to claim a method has it */
    bool is_workload;
    bool grows; /* what tk_subject_grows has said */
    bool spares_allocations;
} tk_machine_plan;

/* The body of a tk_property whose context is a tk_machine_plan. */
void tk_machine_run(tk_stream *stream, const void *context);

/* Runs a tk_trial of a model. */
tk_test_body tk_model_run;

/* For the fuzzer: whether the trial replays a corpus, and what runs one case of such a trial. */
bool tk_model_is_fuzzed(const tk_trial *trial);
tk_property tk_model_property(tk_test *t, const tk_trial *trial, tk_machine_plan *plan);

/* The first method with this verb that the search may call, or NULL. */
const tk_method *tk_machine_find(const tk_machine *machine, tk_verb verb, unsigned group);

/* As tk_trial_law. */
const tk_check *tk_machine_law(const tk_machine *machine, const tk_method *method, const char *name);

/* A value for an input, which lasts as long as the case. It may be any in the domain where a verb or a
 * `domain` allows that, and is an ordinary one otherwise. */
void *tk_machine_draw(tk_machine *machine, const tk_method *method, const tk_role *role, unsigned pool);

/* One for each input. */
tk_inputs tk_machine_draw_all(tk_machine *machine, const tk_method *method);

/* Calls, counts the outcome, and holds it to `monotonic`, `bounded` and the invariants. */
tk_outcome tk_machine_call(tk_machine *machine, const tk_method *method, tk_inputs inputs);

/* Whether a writer may add to so many. One that cannot refuse may have a size that its caller must respect,
 * so it stops at `safe` until it is seen to allocate. */
bool tk_machine_has_room(tk_machine *machine, const tk_method *writer, size_t held, size_t safe);

/* Fails the case if the writer has said `full` or just failed, though `search room=` promises room for so
 * many. */
void tk_machine_expect_room(tk_machine *machine, const tk_method *writer, tk_outcome outcome, size_t needed);

bool tk_subject_grows(tk_test *t, const tk_trial *trial);

static inline bool tk_method_fills(const tk_method *method) {
    return method->verb == TK_VERB_PUT || method->verb == TK_VERB_ADD || method->verb == TK_VERB_PUSH;
}

/* Fails the case: "get gave <outcome>, want <format>". */
_Noreturn void tk_machine_diverge(tk_machine *machine, const tk_method *method, tk_outcome outcome,
                                  const char *format, ...) TK_PRINTF(4, 5);

/* Whether a number is zero, negative or all ones, as those are that mean "none". */
bool tk_may_be_sentinel(const tk_type *type, const void *value);

/* Text that lasts as long as the case. */
const char *tk_machine_show(tk_machine *machine, const tk_type *type, const void *value);

/* What is kept for each method. */
typedef struct tk_method_state {
    tk_reference *owner;
    tk_tally *tally;
    const tk_check *monotonic, *bounded;
    bool is_offered, bears_faults;
    bool has_last;
    long double last;
    tk_inputs last_inputs;
} tk_method_state;

static inline tk_method_state *tk_machine_state(const tk_machine *machine, const tk_method *method) {
    return &machine->methods[method - machine->interface->methods];
}

#endif
