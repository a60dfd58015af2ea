/* The table of simulated checks, and running one of them on one subject. */
#include "chaos/checks.h"

#include "concurrent/campaign.h"
#include "core/own.h"

#include <string.h>
#include <testkit/sim.h>

/* Code that is correct in its own world may fail under the others, so those are for the `chaos` directive to
 * ask for. */
enum {
    USUAL_FAULTS = TK_CHAOS_ERRORS | TK_CHAOS_LATENCY | TK_CHAOS_WAKEUPS | TK_CHAOS_DECLARED,
    SEQUENCE_RUNS = 400,
    RECOVERY_RUNS = 200,
};

static const struct {
    const char *kind;
    tk_simulated_check *run;
    unsigned runs, faults; /* by default */
} catalogue[] = {
    {"sequences", tk_check_sequences, SEQUENCE_RUNS, USUAL_FAULTS | TK_CHAOS_ALLOCATION},
    {"laws", tk_check_sequences, SEQUENCE_RUNS, USUAL_FAULTS | TK_CHAOS_ALLOCATION},
    {"schedules", tk_check_schedules, TK_USUAL_RUNS, USUAL_FAULTS | TK_CHAOS_ALLOCATION},
    {"recovery", tk_check_recovery, RECOVERY_RUNS, TK_CHAOS_CRASHES},
    {"scenario", tk_check_scenario, TK_USUAL_RUNS, USUAL_FAULTS | TK_CHAOS_NETWORK | TK_CHAOS_CRASHES},
};

static void run(tk_test *t, const tk_trial *trial, bool has_faults) {
    TK_RUNTIME_SCOPE;
    const char *kind = tk_trial_begin(t, trial);
    const tk_suite *suite = trial->suite;
    for (size_t i = 0; i < TK_COUNT(catalogue); i++) {
        if (strcmp(catalogue[i].kind, kind) != 0) continue;
        unsigned faults = suite->chaos ? suite->chaos : catalogue[i].faults;
        catalogue[i].run(t, trial,
                         (tk_system){.origin = trial->check->origin,
                                     .chaos = has_faults ? faults : 0,
                                     .runs = suite->cases ? (unsigned)suite->cases : catalogue[i].runs,
                                     .time_limit = suite->cases ? 0 : TK_SECONDS(TK_USUAL_SIM_SECONDS),
                                     .budget = has_faults ? suite->soak : 0});
        return;
    }
    tk_trial_refuse(t, kind);
}

static void run_calmly(tk_test *t, const void *trial) { run(t, trial, false); }
static void run_with_faults(tk_test *t, const void *trial) { run(t, trial, true); }

void tk_sim_register(const tk_suite *sim) {
    tk_listing_register((tk_listing){sim, "sim", .run = run_calmly});
}

void tk_chaos_register(const tk_suite *chaos) {
    tk_listing_register((tk_listing){chaos, "chaos", .run = run_with_faults});
}
