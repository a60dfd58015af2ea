/* What a durable subject finds again at start-up beside its data: its clock, and deliveries that are due
 * later. */
#include "suite/lifecycle.h"

#include "process/child.h"

#include <testkit/poll.h>

enum { LIVES = 3 };

static const tk_time STEP = TK_HOURS(1), PATIENCE = TK_SECONDS(3);

typedef struct {
    tk_source source;
    int number;
    tk_time *committed; /* shared */
} life;

static tk_instance *begin(tk_test *t, const life *now) {
    if (now->number) tk_life_remark(t, "a new process, over the same directory");
    return tk_life_begin(t, now->source, now->number ? "after a SIGKILL" : "in an empty directory")->instance;
}

static tk_time read_clock(tk_instance *instance) {
    tk_hook hook = {0};
    tk_instance_hook(instance, "read_clock", &hook);
    return hook.value;
}

/* The subject's clock may also run with real time, so it need not come back to the nanosecond. */
static void recover_clock(tk_test *t, const void *context) {
    const life *now = context;
    tk_clock_restart(t); /* or the subject could read the answer off the test's clock */
    tk_instance *instance = begin(t, now);
    tk_time found = read_clock(instance), error = found - *now->committed;
    if (now->number && (error < 0 || error >= STEP / 2)) {
        tk_text distance = {0};
        tk_duration_print(error < 0 ? -error : error, &distance);
        TK_FAIL_CHECK(t, "after a SIGKILL, the subject's clock is %s %s where it was committed",
                      tk_kept(&distance), error < 0 ? "behind" : "ahead of");
    }
    if (now->number == LIVES - 1) return;
    tk_instance_advance(instance, STEP);
    tk_life_acknowledge(instance);
    *now->committed = read_clock(instance);
    if (*now->committed - found < STEP)
        TK_SKIP_CHECK(t,
                      "the 'advance' hook did not move the nanoseconds that 'read_clock' gives by as much");
    tk_child_kill(t);
}

void tk_check_clock_recovered(tk_test *t, const tk_trial *trial) {
    tk_life_require_durable(t, trial);
    TK_TRIAL_NEEDS(t, trial, "advance");
    life now = {tk_life_home(t, trial), 0, tk_child_share(t, sizeof(tk_time))};
    for (; now.number < LIVES; now.number++) tk_child_run(t, recover_clock, &now);
}

typedef struct {
    tk_instance *instance;
    int number;
    bool asked;
} delivery;

static bool is_delivered(void *context) {
    delivery *which = context;
    tk_text *journal = &which->instance->t->journal;
    size_t length = journal->length;
    tk_hook hook = {.value = which->number};
    tk_instance_hook(which->instance, "delivered", &hook);
    if (which->asked) tk_text_truncate(journal, length);
    which->asked = true;
    return hook.done;
}

static void schedule_all(tk_test *t, const void *context) {
    tk_instance *instance = begin(t, context);
    for (int i = 1; i <= LIVES; i++)
        tk_instance_hook(instance, "schedule", &(tk_hook){.value = i, .duration = i * STEP - STEP / 2});
    tk_life_acknowledge(instance);
    for (int i = 1; i <= LIVES; i++)
        if (is_delivered(&(delivery){instance, i, false}))
            TK_SKIP_CHECK(t, "nothing stays pending: the 'schedule' hook must put it off by hook->duration");
    tk_child_kill(t);
}

/* Delivery n falls due in life n. Each life ends in a SIGKILL, since a close may deliver all that is left. */
static void recover_delivery(tk_test *t, const void *context) {
    const life *now = context;
    delivery due = {begin(t, now), now->number, false};
    if (is_delivered(&due))
        TK_FAIL_CHECK(t, "delivery %d was made at start-up, before it was due", due.number);
    tk_instance_advance(due.instance, STEP);
    if (!tk_poll(t, PATIENCE, is_delivered, &due))
        TK_FAIL_CHECK(t, "delivery %d was pending when the process ended, and was not made once due",
                      due.number);
    tk_life_acknowledge(due.instance);
    if (now->number == LIVES) return;
    if (is_delivered(&(delivery){due.instance, due.number + 1, false}))
        TK_FAIL_CHECK(t, "delivery %d was made before it was due", due.number + 1);
    tk_child_kill(t);
}

void tk_check_deliveries_recovered(tk_test *t, const tk_trial *trial) {
    tk_life_require_durable(t, trial);
    TK_TRIAL_NEEDS(t, trial, "delivered");
    life now = {tk_life_home(t, trial), 0, NULL};
    tk_child_run(t, schedule_all, &now);
    while (now.number++ < LIVES) tk_child_run(t, recover_delivery, &now);
}
