/* Finds out whether a subject whose writers cannot refuse has room for any number of entries.
 *
 * One with a fixed size overflows here, so this is done in a process of its own, whose end is of no interest.
 */
#include "model/machine.h"

#include "engine/worker.h"
#include "process/child.h"
#include "subject/taping.h"

/* A pool may serve thousands of entries before it asks for more. One allocation may be a complaint's. */
enum { MOST_WRITES = 20000, CONVINCING = 2 };

typedef struct {
    const tk_trial *trial;
    const tk_method *writer;
    unsigned *allocating_writes; /* shared */
} probe;

static void fill(tk_stream *stream, const void *context) {
    const probe *given = context;
    tk_source source = given->trial->source;
    source.is_modelled = source.is_quiet = true;
    tk_taping_redirect(-1); /* a replay would overflow too */
    tk_instance *instance = tk_instance_open(stream->t, source);
    instance->checks_invariants = false;
    tk_time deadline = tk_monotonic_now() + TK_SECONDS(1);
    for (size_t i = 0;
         i < MOST_WRITES && *given->allocating_writes < CONVINCING && tk_monotonic_now() < deadline; i++) {
        tk_allocation_fault counter = {0};
        tk_stream_beat(stream);
        tk_instance_call(instance, given->writer, (tk_inputs){.fault = &counter});
        *given->allocating_writes += counter.seen > 0;
    }
}

bool tk_subject_grows(tk_test *t, const tk_trial *trial) {
    const tk_interface *interface = trial->source.interface;
    const tk_method *writer = NULL;
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if (tk_method_fills(method) && !tk_method_can_fail(method) && !method->left_out &&
            !method->in_transaction)
            writer = method;
    if (!writer || trial->suite->capacity || interface->evicts) return false;
    size_t mark = tk_test_mark(t);
    probe given = {trial, writer, tk_child_share(t, sizeof(unsigned))};
    tk_property property = {fill, &given, .cases = 1, .steps = 1};
    tk_worker_search(tk_worker_new(t, &property), (tk_schedule){.shards = 1}, TK_SECONDS(1));
    bool grows = *given.allocating_writes >= CONVINCING;
    tk_test_unwind(t, mark);
    return grows;
}
