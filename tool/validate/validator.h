/* The validators: checks of the project itself, as rows of one table. */
#ifndef VALIDATE_VALIDATOR_H
#define VALIDATE_VALIDATOR_H

#include "config/config.h"
#include "validate/copies.h"

typedef struct {
    const char *changed;    /* only the lines that differ from this revision */
    unsigned shard, shards; /* counted from 1. Shards without a shard: merge their results */
    guint64 timeout;        /* for one test, in nanoseconds; 0 derives it from the test's own time */
    bool rebuilds;          /* for each mutant */
} MutationChoices;

typedef struct {
    const char *source_directory, *build_directory; /* real paths */
    const Config *config;
    Copies copies;
    Names benches;       /* the programs of benchmarks */
    bool is_regenerated; /* the build has supplied those two */
    bool captures;       /* their results are to be the new baseline */
    MutationChoices mutation;
} Project;

typedef struct {
    const char *name, *group;
    const char *examines; /* what it counts, in the plural */
    /* Reports with finding_at, or with error_at what keeps it from looking. Returns how many things it
     * examined. */
    size_t (*run)(const Project *project);
    bool needs_build; /* to have just run, and to say what it has made */
} Validator;

/* Of groups and validators. */
Names validator_names(void);

/* The groups that `names` are, or are in. */
Names validator_groups(Names names);

/* Whether any that `names` choose needs the build. */
bool validators_need_build(Names names);
Names validators_chosen(Names names);

/* Runs those that `names` choose, and returns a line on each. A failure is also an error or a finding. */
const GString *validators_run(const Project *project, Names names);

size_t validate_committed_output(const Project *project);
size_t validate_migration(const Project *project);
size_t validate_proto_sync(const Project *project);
size_t validate_wire(const Project *project);
size_t validate_fuzz_corpus(const Project *project);
size_t validate_api_ledger(const Project *project);
size_t validate_portable(const Project *project);
size_t validate_benchmarks(const Project *project);
size_t validate_coverage(const Project *project);
size_t validate_mutation(const Project *project);
size_t validate_depguard(const Project *project);
size_t validate_error_prefix(const Project *project);
size_t validate_skip_expiry(const Project *project);
size_t validate_reachability(const Project *project);
size_t validate_no_copy(const Project *project);
size_t validate_assertion_free(const Project *project);
size_t validate_test_naming(const Project *project);
size_t validate_time_sleep(const Project *project);
size_t validate_orphaned_doubles(const Project *project);
size_t validate_parallel_safety(const Project *project);
size_t validate_contract_completeness(const Project *project);
size_t validate_test_boundary(const Project *project);
size_t validate_bench_regression(const Project *project);
size_t validate_audit(const Project *project);
size_t validate_reqs(const Project *project);

#endif
