/* What is known of one test that runs in workers, and the verdict that follows from it.
 *
 * Criterion's own verdict is not enough: it passes a test that calls exit(0), fails in .fini or leaks. */
#ifndef TK_RUNNER_ATTEMPT_H
#define TK_RUNNER_ATTEMPT_H

#include "runner/catalog.h"
#include "runner/channel.h"

#include <criterion/stats.h>

/* One worker of a test; a parameterized test has several. */
typedef struct tk_instance {
    const struct criterion_test_stats *stats;
    bool aborted; /* by Criterion, which has said why */
    bool died;    /* outside the test's body; `stats` is then our own copy */
} tk_instance;

typedef struct tk_attempt {
    const tk_entry *entry;
    struct criterion_test_extra_data *data; /* what Criterion knows of the test */
    tk_instance *instances;                 /* those that Criterion has seen end */
    size_t instance_count;
    atomic_bool interrupted; /* the runner has passed a SIGINT on to it */
    pid_t process;           /* of the latest worker */
    uint64_t start, milliseconds, runs;
    size_t finished; /* workers that got to the end */
    bool failed, skipped, waived;
    tk_text failures, skip_reason, exit_report, assertions;
    bool ended, reported, passed; /* as far as the pool has got with it */
} tk_attempt;

void tk_attempt_hear(tk_attempt *attempt, const tk_note *note, const char *text);

/* Finds or adds the instance. */
tk_instance *tk_attempt_instance(tk_attempt *attempt, const struct criterion_test_stats *stats);

/* Notes a death outside the test's body. It is the last that is heard of the instance. */
void tk_instance_bury(tk_instance *instance);

/* Whether it is already sure to fail. */
bool tk_attempt_is_lost(const tk_attempt *attempt);

/* Call it once, when the workers are gone. The attempt owns the strings; `rerun` is left to the caller. */
tk_result tk_attempt_judge(tk_attempt *attempt);

/* Whether a worker's exit status, which Criterion learns last, contradicts a pass. */
bool tk_attempt_ended_badly(const tk_attempt *attempt);

void tk_attempt_free(tk_attempt *attempt);

#endif
