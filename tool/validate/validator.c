/* The table of validators, and running some of them. */
#include "validate/validator.h"

#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/findings.h"

static const Validator validators[] = {
    {"committed-output", "structural", "generated files in the source tree", validate_committed_output,
     .needs_build = true},
    {"migration", "structural", "migrations", .run = validate_migration},
    {"proto-sync", "structural", "protobuf files", .run = validate_proto_sync},
    {"wire", "structural", "wire fixtures", .run = validate_wire},
    {"fuzz-corpus", "structural", "corpus folders", .run = validate_fuzz_corpus},
    {"api-ledger", "structural", "public headers with a changelog", .run = validate_api_ledger},
    {"portable", "structural", "files of portable layers", .run = validate_portable},
    {"depguard", "structural", "layers", .run = validate_depguard},
    {"error-prefix", "structural", "sets of errors", .run = validate_error_prefix},
    {"skip-expiry", "structural", "skips", .run = validate_skip_expiry},
    {"reachability", "structural", "functions", .run = validate_reachability},
    {"no-copy", "structural", "types that must not be copied", .run = validate_no_copy},
    {"assertion-free", "test-quality", "tests", .run = validate_assertion_free},
    {"test-naming", "test-quality", "tests", .run = validate_test_naming},
    {"time-sleep", "test-quality", "files of tests", .run = validate_time_sleep},
    {"orphaned-doubles", "test-quality", "doubles", .run = validate_orphaned_doubles},
    {"parallel-safety", "test-quality", "tests", .run = validate_parallel_safety},
    {"contract-completeness", "test-quality", "interfaces and ceilings",
     .run = validate_contract_completeness},
    {"test-boundary", "test-quality", "files of tests", .run = validate_test_boundary},
    {"benchmarks", "quality", "hand-written benchmarks", .run = validate_benchmarks},
    {"coverage", "quality", "files built with --coverage", .run = validate_coverage},
    {"mutation", "quality", "layers with 'efficacy' or 'reach'", .run = validate_mutation},
    {"bench-regression", "quality", "benchmarks with a baseline", validate_bench_regression,
     .needs_build = true},
    {"audit", "compliance", "audit pages", .run = validate_audit},
    {"reqs", "compliance", "requirements", .run = validate_reqs},
};

static bool is_chosen(const Validator *validator, Names names) {
    return names_contain(names, validator->name) || names_contain(names, validator->group);
}

Names validator_names(void) {
    Names names = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(validators); i++) {
        if (!names_contain(names, validators[i].group)) PUSH(names, validators[i].group);
        PUSH(names, validators[i].name);
    }
    return names;
}

Names validator_groups(Names names) {
    Names groups = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(validators); i++)
        if (is_chosen(&validators[i], names) && !names_contain(groups, validators[i].group))
            PUSH(groups, validators[i].group);
    return groups;
}

bool validators_need_build(Names names) {
    for (size_t i = 0; i < G_N_ELEMENTS(validators); i++)
        if (is_chosen(&validators[i], names) && validators[i].needs_build) return true;
    return false;
}

Names validators_chosen(Names names) {
    Names chosen = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(validators); i++)
        if (is_chosen(&validators[i], names)) PUSH(chosen, validators[i].name);
    return chosen;
}

static const char *verdict(const Validator *validator, const Project *project, bool named) {
    if (validator->needs_build && !project->is_regenerated)
        return "not applicable (it needs a build tree of CMake or Meson)";
    unsigned earlier = error_count();
    size_t standing = findings_standing(), found = findings_so_far().count;
    findings_begin(validator->name);
    size_t examined = validator->run(project), waived = findings_so_far().count - found;
    if (findings_standing() > standing) return "failed";
    if (!examined && named && error_count() == earlier)
        error_at(NOWHERE, "%s has nothing to examine: there are no %s", validator->name, validator->examines);
    if (error_count() > earlier) {
        finding_reported(pool_format("%s has failed; its messages are in the log", validator->name));
        return "failed";
    }
    if (!examined) return pool_format("not applicable (nothing to examine: no %s)", validator->examines);
    return pool_format("passed (%zu %s%s)", examined, validator->examines,
                       waived ? pool_format(", %zu waived", waived) : "");
}

const GString *validators_run(const Project *project, Names names) {
    GString *summary = pool_text();
    for (const Validator *row = validators; row < validators + G_N_ELEMENTS(validators); row++)
        if (is_chosen(row, names))
            g_string_append_printf(summary, "%s: %s\n", row->name,
                                   verdict(row, project, names_contain(names, row->name)));
    return summary;
}
