/* Classic concurrency bugs, in plain C that knows nothing of Testkit. */
#ifndef CLASSICS_H
#define CLASSICS_H

#include <stdbool.h>

// clang-format off
#define EACH_CLASSIC(X) \
    X(lost_update) X(check_then_act) X(lock_order) X(lost_wakeup) X(order_violation) X(aba) \
    X(if_for_while) X(one_signal_for_two) X(double_checked_lock) X(two_variables) X(refcount) \
    X(philosophers) X(reader_upgrade) X(early_publish) X(timeout_race) X(barrier_missing) \
    X(peterson)
// clang-format on

/* Those in programs/, each compiled with -Dmain=NAME_main. */
#define EACH_PROGRAM(X) X(crowd) X(stages) X(wrong_lock) X(detached) X(unjoined)

/* Whether they take their correct form. */
extern bool is_fixed;

#define DECLARE(name) void name(void *unused);
EACH_CLASSIC(DECLARE)

#endif
