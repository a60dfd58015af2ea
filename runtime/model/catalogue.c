/* The table of tier 2 and tier 3 checks, and running one of them on one subject. */
#include "model/machine.h"

#include "concurrent/campaign.h"
#include "core/own.h"
#include "suite/world.h"

#include <string.h>

enum { WORKLOADS = 4, WORKLOAD_FACTOR = 10, EXHAUSTED_CASES = 20000, ALPHABET = 2, USUAL_SECONDS = 10 };

static tk_reference_maker *const modelled[] = {tk_add_map_references,
                                               tk_add_queue_reference,
                                               tk_add_bytes_reference,
                                               tk_add_allocator_reference,
                                               tk_add_device_reference,
                                               tk_add_reading_laws,
                                               NULL},
                                 *const lawful[] = {tk_add_laws, NULL},
                                 *const rivalled[] = {tk_add_rival, NULL};

typedef struct {
    const char *kind;
    tk_reference_maker *const *makers;
    enum { SAMPLED, EXHAUSTED, SUSTAINED, FUZZED } manner;
    tk_procedure *procedure; /* in place of a search */
} row;

static const row catalogue[] = {
    {"sequences", modelled, .manner = SAMPLED},
    {"exhaustive", modelled, .manner = EXHAUSTED},
    {"workload", modelled, .manner = SUSTAINED},
    {"laws", lawful, .manner = SAMPLED},
    {"lawful-workload", lawful, .manner = SUSTAINED},
    {"agrees", rivalled, .manner = SAMPLED},
    {"corpus", modelled, .manner = FUZZED},
    {"lawful-corpus", lawful, .manner = FUZZED},
    {"linearizable", .procedure = tk_check_linearizable},
};

static bool watches_leaks(const tk_trial *trial) {
    const tk_suite *suite = trial->suite;
    for (size_t i = 0; i < suite->law_count; i++)
        if (strcmp(suite->laws[i].name, "leaks") == 0)
            return trial->holds_law[i] && (trial->source.subject || trial->source.fixture);
    return false;
}

static tk_property property_of(tk_test *t, const tk_trial *trial, const row *found, tk_machine_plan *plan) {
    const tk_suite *suite = trial->suite;
    *plan = (tk_machine_plan){trial, found->makers, found->manner == SUSTAINED,
                              .grows = tk_subject_grows(t, trial)};
    tk_property property = {tk_machine_run,
                            plan,
                            trial->check->origin,
                            .cases = suite->cases ? suite->cases : TK_USUAL_CASES,
                            .steps = suite->steps ? suite->steps : TK_USUAL_STEPS,
                            .time_limit = suite->cases || suite->steps ? 0 : TK_SECONDS(USUAL_SECONDS),
                            .watches_leaks = watches_leaks(trial),
                            .on_failure = tk_regression_write};
    if (found->manner == SUSTAINED) {
        property.cases = WORKLOADS;
        property.steps *= WORKLOAD_FACTOR;
        property.is_uniform = true;
    } else if (found->manner == EXHAUSTED) {
        property.cases = EXHAUSTED_CASES;
        property.depth = (unsigned)suite->depth;
        property.alphabet = ALPHABET;
        property.time_limit = TK_SECONDS(USUAL_SECONDS / 2);
    } else if (found->manner == FUZZED) {
        property.corpus = suite->interface->label;
    }
    return property;
}

static const row *row_of(const tk_check *check) {
    for (const row *found = catalogue; found < catalogue + TK_COUNT(catalogue); found++)
        if (strcmp(found->kind, check->kind ? check->kind : check->name) == 0) return found;
    return NULL;
}

bool tk_model_is_fuzzed(const tk_trial *trial) {
    return row_of(trial->check) && row_of(trial->check)->manner == FUZZED;
}

tk_property tk_model_property(tk_test *t, const tk_trial *trial, tk_machine_plan *plan) {
    return property_of(t, trial, row_of(trial->check), plan);
}

static void search(tk_test *t, const tk_trial *trial, const row *found) {
    tk_machine_plan plan;
    tk_property property = property_of(t, trial, found, &plan);
    trial->pinned ? tk_search_replay(t, &property, trial->pinned) : tk_search_run(t, &property);
}

void tk_model_run(tk_test *t, const void *context) {
    TK_RUNTIME_SCOPE;
    const tk_trial *trial = context;
    const char *kind = tk_trial_begin(t, trial);
    const row *found = row_of(trial->check);
    if (!found)
        tk_trial_refuse(t, kind);
    else if (found->procedure)
        found->procedure(t, trial);
    else
        search(t, trial, found);
}

void tk_model_register(const tk_suite *model) {
    tk_listing_register((tk_listing){model, "model", .run = tk_model_run});
}
