/* The validators: checks of the project itself, as rows of one table. */
#ifndef VALIDATE_VALIDATOR_H
#define VALIDATE_VALIDATOR_H

#include "config/config.h"
#include "validate/copies.h"

typedef struct {
    const char *source_directory, *build_directory; /* real paths */
    const Config *config;
    Copies copies;
    Names benches; /* the programs of benchmarks */
    bool captures; /* their results are to be the new baseline */
} Project;

typedef struct {
    const char *name, *group;
    const char *examines; /* what it counts, in the plural */
    /* Reports its findings as errors, and returns how many things it examined. */
    size_t (*run)(const Project *project);
} Validator;

/* Of groups and validators. */
Names validator_names(void);

/* The groups that `names` are, or are in. */
Names validator_groups(Names names);

/* Runs those that `names` choose, and returns a line on each. A failure is also an error. */
const GString *validators_run(const Project *project, Names names);

size_t validate_committed_output(const Project *project);
size_t validate_bench_regression(const Project *project);

#endif
