/* The lock of a stub. It is not a pthread mutex, because that costs half of a recorded call and may itself be
 * stubbed. A thread that holds it may take it again, as one does after a failure has jumped past the release.
 */
#ifndef TK_STUB_LOCK_H
#define TK_STUB_LOCK_H

#include "core/own.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

typedef _Atomic uintptr_t tk_lock;

/* Held by a thread that will not ask for it again, and so need not say who it is. */
enum { TK_LOCK_BRIEFLY = 1 };

/* ThreadSanitizer does not see the atomics of a runtime that was built without it. */
__attribute__((weak)) void __tsan_acquire(void *address);
__attribute__((weak)) void __tsan_release(void *address);

static inline void tk_seen_acquire(void *address) {
    if (__builtin_expect(__tsan_acquire != NULL, false)) __tsan_acquire(address);
}

static inline void tk_seen_release(void *address) {
    if (__builtin_expect(__tsan_release != NULL, false)) __tsan_release(address);
}

static inline bool tk_lock_try(tk_lock *lock) {
    uintptr_t self = (uintptr_t)&tk_inside_runtime, holder = 0;
    return atomic_compare_exchange_strong_explicit(lock, &holder, self, memory_order_acquire,
                                                   memory_order_relaxed) ||
           holder == self;
}

static inline void tk_lock_take(tk_lock *lock) {
    while (!tk_lock_try(lock)) sched_yield();
    tk_seen_acquire((void *)lock);
}

static inline void tk_lock_release(tk_lock *lock) {
    tk_seen_release((void *)lock);
    atomic_store_explicit(lock, 0, memory_order_release);
}

#endif
