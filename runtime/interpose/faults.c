/* Counting and failing allocations. */
#include "interpose/faults.h"

#include "core/own.h"

static _Thread_local tk_allocation_fault *armed __attribute__((tls_model("initial-exec")));

_Thread_local volatile bool tk_allocations_unseen __attribute__((tls_model("initial-exec")));

bool (*tk_allocation_oracle)(const void *caller);

void tk_allocation_fault_arm(tk_allocation_fault *fault) { armed = fault; }

bool tk_allocation_fails(const void *caller) {
    tk_allocation_fault *fault = armed;
    if (tk_inside_runtime) return false;
    if (tk_allocation_oracle && tk_allocation_oracle(caller)) return true;
    if (!fault) return false;
    if (fault->on_each) fault->on_each();
    if (!fault->seen++) fault->first_caller = caller;
    if (fault->seen == fault->number && fault->on_failure) {
        TK_RUNTIME_SCOPE;
        fault->on_failure(fault->context, caller);
    }
    bool fails = fault->seen == fault->number || (fault->persistent && tk_allocation_fault_struck(fault));
    if (fails) tk_injected_faults++;
    return fails;
}
