/* The `scenario` check: the fixture's hook builds a world around a fresh subject. */
#include "chaos/checks.h"

#include "subject/fixture.h"

static void run_scenario(tk_test *t, const void *context) {
    const tk_trial *trial = context;
    const tk_interface *interface = trial->source.interface;
    tk_instance *instance = tk_instance_open(t, trial->source);
    tk_instance_hook(instance, "scenario", NULL);
    for (size_t i = 0; i < interface->invariant_count; i++)
        tk_instance_assert(instance, &interface->invariants[i], (tk_inputs){0}, NULL);
    /* The nodes may be using the subject, so the clean-ups free it once they have been stopped. */
}

void tk_check_scenario(tk_test *t, const tk_trial *trial, tk_system system) {
    system.body = run_scenario;
    system.context = trial;
    tk_system_search(t, &system);
}
