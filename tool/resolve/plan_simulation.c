/* Lists an interface's tier 5 checks. Most repeat one of its searches under the scheduler. */
#include "resolve/planner.h"

#include "support/words.h"

static Check *add(Interface *interface, const Check *like, const char *name) {
    Check *check =
        NEW(Check, .name = name, .at = like->at, .terms = like->terms, .skipped = like->skipped, .tier = 5);
    PUSH(interface->simulations, check);
    return check;
}

/* One for each subject that is durable, or that a fixture may make so. */
static void plan_recovery(Interface *interface, const Check *sequences) {
    EACH (promise, interface->checks) {
        if (!same(promise->name, "durable-kill")) continue;
        Check *check = add(interface, sequences, "recovery");
        check->at = promise->at;
        check->subject = promise->subject;
        check->only_with = promise->only_with;
    }
}

void plan_simulation(Interface *interface) {
    EACH (search, interface->searches) {
        if (words_contain("sequences laws", search->name)) add(interface, search, search->name);
        if (same(search->name, "sequences")) plan_recovery(interface, search);
        if (same(search->name, "linearizable")) add(interface, search, "schedules");
    }
    add(interface, &(Check){.at = interface->at}, "scenario")->only_with = "scenario";
}
