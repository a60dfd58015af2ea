/* Counting and failing the allocations that the user's code makes on one thread. */
#ifndef TK_INTERPOSE_FAULTS_H
#define TK_INTERPOSE_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tk_allocation_fault {
    size_t number;   /* of the allocation to fail, from 1; zero only counts */
    bool persistent; /* all later ones fail too */
    size_t seen;     /* how many were asked for */
    const void *first_caller;
    /* Told of the first failure before the code that asked is, since that may then crash. */
    void (*on_failure)(void *context, const void *caller);
    void *context;
    void (*on_each)(void); /* runs before each allocation */
} tk_allocation_fault;

/* Applies to this thread until it is called with NULL. */
void tk_allocation_fault_arm(tk_allocation_fault *fault);

/* If set, is asked first, on every thread. */
extern bool (*tk_allocation_oracle)(const void *caller);

/* While a thread is being timed, its allocations go straight to the backing allocator, and nothing sees them.
 */
extern _Thread_local volatile bool tk_allocations_unseen __attribute__((tls_model("initial-exec")));

/* For the interposer: counts one allocation, and says whether it is to fail. */
bool tk_allocation_fails(const void *caller);

static inline bool tk_allocation_fault_struck(const tk_allocation_fault *fault) {
    return fault->number && fault->seen >= fault->number;
}

#endif
