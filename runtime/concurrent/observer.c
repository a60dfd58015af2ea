/* A witness of calls that belongs to a simulated run. */
#include "concurrent/observer.h"

#include "interpose/faults.h"
#include "sched/sched.h"
#include "subject/journal.h"

#include <string.h>

/* Where nobody could report them, no contract says what is to become of the data. */
enum { NEED_A_CALLER = TK_CHAOS_ALLOCATION | TK_CHAOS_ERRORS };

/* More than any one delay that a fault adds. */
static const tk_time LONGEST_DELAY = TK_SECONDS(1);

static struct {
    const tk_trial *trial;
    bool fails_allocations;
} observer;

static _Thread_local struct {
    const tk_method *method;
    const tk_allocation_fault *planned;
    unsigned link, harms;
    size_t upsets;
} current;

unsigned tk_observer_link(void) { return current.link; }
unsigned tk_observer_lane(void) { return tk_sched.running->lane; }

static void tell(tk_moment_kind kind, tk_text *text) {
    const char *start = tk_text_string(text) + strspn(tk_text_string(text), " ");
    tk_sched.running->site = NULL;
    TK_TELL(kind, current.link, NULL, "%.*s", (int)strcspn(start, "\n"), start);
    tk_text_free(text);
}

static unsigned bearable_faults(const tk_method *method) {
    if (!tk_method_can_fail(method)) return 0;
    bool bears_allocations =
        observer.fails_allocations && tk_trial_law(observer.trial, method, "out-of-memory");
    return (method->verb == TK_VERB_ALLOC || method->verb == TK_VERB_REALLOC ? 0 : TK_CHAOS_ERRORS) |
           (bears_allocations ? TK_CHAOS_ALLOCATION : 0);
}

static void on_call(tk_witness *witness, const tk_instance *instance, const tk_method *method,
                    const tk_frame *frame, tk_inputs inputs) {
    (void)witness;
    TK_SCHEDULER_SCOPE(NULL);
    tk_thread *me = tk_sched.running;
    const tk_callable *call = method                     ? &method->call
                              : instance->source.subject ? &instance->source.subject->call
                                                         : NULL;
    tk_text text = {0};
    if (call) tk_journal_call(&text, call, frame->slots, inputs.nulled);
    current.method = method;
    current.planned = inputs.fault;
    current.link = tk_link_new();
    current.harms = me->harms;
    current.upsets = tk_sched.upsets;
    tell(TK_MOMENT_BEGIN, &text);
    me->spared = NEED_A_CALLER & ~bearable_faults(method);
    /* No contract says what a constructor or a destructor may do under faults. */
    tk_sched.has_faults = method && method->verb != TK_VERB_FREE && !method->phase;
    tk_sched.may_stall = tk_sched.has_faults && !instance->source.interface->settles_in;
}

static void on_return(tk_witness *witness, tk_status status) {
    (void)witness, (void)status;
    tk_sched.running->spared = NEED_A_CALLER;
}

static void on_fixture(tk_witness *witness, const tk_fixture_entry *entry) { (void)witness, (void)entry; }

static bool is_an_answer(tk_status status) {
    return status == TK_STATUS_MISS || status == TK_STATUS_EXISTS || status == TK_STATUS_END;
}

static void on_outcome(tk_witness *witness, const tk_callable *call, tk_outcome *outcome) {
    (void)witness;
    TK_SCHEDULER_SCOPE(NULL);
    tk_thread *me = tk_sched.running;
    bool is_harmed = me->harms != current.harms, is_upset = tk_sched.upsets != current.upsets;
    if (current.planned && tk_allocation_fault_struck(current.planned)) {
        tk_fault_count(TK_CHAOS_ALLOCATION);
        TK_TELL(TK_MOMENT_FAULT, 0, NULL, "allocation %zu of the call has failed", current.planned->number);
    }
    tk_text text = {0};
    tk_journal_outcome(&text, call, outcome->status, outcome->has_result ? &outcome->result : NULL,
                       outcome->outputs);
    tell(TK_MOMENT_END, &text);
    if (outcome->status != TK_STATUS_OK && (is_harmed || (is_upset && !is_an_answer(outcome->status))))
        outcome->status = TK_STATUS_NOMEM;
    if (!observer.trial->source.interface->settles_in) return;
    /* `eventually` counts from the end of the faults. */
    tk_sched.has_faults = false;
    if (is_upset) tk_sleep(LONGEST_DELAY);
}

void tk_observer_begin(const tk_trial *trial, bool fails_allocations) {
    static tk_witness witness = {on_call, on_return, on_fixture, on_outcome};
    observer.trial = trial;
    observer.fails_allocations = fails_allocations;
    tk_instance_witness = &witness;
    tk_sched.running->spared = tk_sched.spared = NEED_A_CALLER;
}
