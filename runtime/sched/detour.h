/* Defines what a function of the C library does in a run. */
#ifndef TK_SCHED_DETOUR_H
#define TK_SCHED_DETOUR_H

#include "sched/sched.h"

/* The body follows. It runs within the scheduler, where a call by the same name reaches the real function.
 * `length` is as for TK_DIVERTED. */
// NOLINTBEGIN(bugprone-macro-parentheses): they are lists in parentheses
#define TK_DETOUR(Result, name, length, parameters, arguments)                      \
    TK_DIVERTED(name, length);                                                      \
    static Result simulated_##name parameters;                                      \
    static Result detour_##name parameters {                                        \
        if (!tk_is_controlled) return ((Result(*) parameters)real_##name)arguments; \
        TK_SCHEDULER_SCOPE(#name);                                                  \
        return simulated_##name arguments;                                          \
    }                                                                               \
    static Result simulated_##name parameters

#define TK_VOID_DETOUR(name, length, parameters, arguments) \
    TK_DIVERTED(name, length);                              \
    static void simulated_##name parameters;                \
    static void detour_##name parameters {                  \
        if (!tk_is_controlled) {                            \
            ((void(*) parameters)real_##name) arguments;    \
            return;                                         \
        }                                                   \
        TK_SCHEDULER_SCOPE(#name);                          \
        simulated_##name arguments;                         \
    }                                                       \
    static void simulated_##name parameters
// NOLINTEND(bugprone-macro-parentheses)

/* For functions that report through errno. */
int tk_fail_with_errno(int error);

extern tk_diversion tk_thread_detours[], tk_lock_detours[], tk_wait_detours[], tk_c11_detours[],
    tk_clock_detours[], tk_entropy_detours[], tk_readiness_detours[], tk_transfer_detours[],
    tk_escape_detours[], tk_signal_detours[];

/* readiness.c. Waits until the descriptor has one of poll's events, unless it is non-blocking. False,
 * with errno set, if a socket's own timeout comes first. */
bool tk_descriptor_await(int descriptor, short events);

/* entropy.c. Whether it is /dev/random or /dev/urandom. */
bool tk_descriptor_is_entropy(int descriptor);

#endif
