/* The commands that look after the project: `copy` and `validate`. */
#include "cli/commands.h"

#include "cli/output.h"
#include "config/paths.h"
#include "directive/directive.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/findings.h"
#include "validate/program.h"
#include "validate/sources.h"
#include "validate/validator.h"

/* These carry the user's choices through the build, whose targets take no arguments. */
#define CHOSEN_NAMES "_TESTKIT_VALIDATE_NAMES"
#define CHOSEN_CAPTURE "_TESTKIT_VALIDATE_CAPTURE"
#define CHOSEN_SARIF "_TESTKIT_VALIDATE_SARIF"
#define CHOSEN_CONFIG "_TESTKIT_VALIDATE_CONFIG"

ExitStatus run_copy(const Invocation *invocation) {
    Names pairs = words_plus(invocation->operands, invocation->flags);
    if (!pairs.count || pairs.count % 2)
        return usage_error(invocation->command, "'copy' takes pairs of FILE.c and PLACE");
    Outputs outputs = {0};
    EACH (copy, copies_of(pairs)) PUSH(outputs, ((Output){copy.path, copy.text, OUTPUT_SOURCE}));
    return !error_count() && outputs_write(outputs) ? EXIT_DONE : EXIT_FAULT;
}

static bool parse_count(const char *text, unsigned least, unsigned *count) {
    guint64 number = 0;
    bool is_valid = g_ascii_string_to_unsigned(text, 10, least, G_MAXUINT16, &number, NULL);
    *count = (unsigned)number;
    return is_valid;
}

/* Returns what is wrong with them, or NULL. */
static const char *read_mutation_choices(const Invocation *invocation, MutationChoices *choices) {
    const char *const *values = invocation->values;
    const char *shard = values[OPTION_MUTANT_SHARD], *slash = shard ? strchr(shard, '/') : NULL,
               *merge = values[OPTION_MERGE], *timeout = values[OPTION_MUTANT_TIMEOUT];
    *choices = (MutationChoices){values[OPTION_CHANGED], .rebuilds = values[OPTION_REBUILD]};
    for (int id = OPTION_CHANGED; id <= OPTION_REBUILD; id++)
        if (values[id] && !same(names_join(invocation->operands, " "), "mutation"))
            return pool_format("--%s is for 'mutation' alone", options[id].name);
    if (shard && merge) return "--merge is for after each --shard has run";
    if (shard && !(slash && parse_count(pool_span(shard, (size_t)(slash - shard)), 1, &choices->shard) &&
                   parse_count(slash + 1, choices->shard, &choices->shards)))
        return pool_format("--shard needs a share such as 2/8, not '%s'", shard);
    if (merge && !parse_count(merge, 1, &choices->shards))
        return pool_format("--merge needs the number of shards, not '%s'", merge);
    if (timeout && (!duration_parse(timeout, &choices->timeout) || !choices->timeout))
        return pool_format("--timeout needs a time such as 500ms or 10s, not '%s'", timeout);
    return NULL;
}

static ExitStatus check_usage(const Invocation *invocation) {
    const Command *command = invocation->command;
    const char *const *values = invocation->values;
    const char *known = names_join(validator_names(), ", ");
    if (!invocation->operands.count) return usage_error(command, "NAME is missing; the names are: %s", known);
    EACH (name, invocation->operands)
        if (!names_contain(validator_names(), name))
            return usage_error(command, "unknown validator '%s'; the names are: %s", name, known);
    const char *problem = read_mutation_choices(invocation, &(MutationChoices){0});
    if (problem) return usage_error(command, "%s", problem);
    bool is_about_benchmarks = same(names_join(invocation->operands, " "), "bench-regression");
    if ((values[OPTION_CAPTURE] || (values[OPTION_BENCH] && !values[OPTION_REGENERATED])) &&
        !is_about_benchmarks)
        return usage_error(command, "--capture and --bench are for 'bench-regression' alone");
    if (!values[OPTION_REGENERATED] &&
        (invocation->flags.count || (values[OPTION_SOURCE_DIRECTORY] && !values[OPTION_BENCH] &&
                                     validators_need_build(invocation->operands))))
        return usage_error(command, "--source-dir and what follows '--' need --regenerated; "
                                    "without it, the build supplies them");
    if (invocation->flags.count % 2) return usage_error(command, "pairs of FILE.c and PLACE follow '--'");
    return EXIT_DONE;
}

/* Only a build that has just run has an up-to-date list of its targets. */
static void explain_missing_target(const char *build_directory, const char *target) {
    bool cmake = is_cmake_tree(build_directory);
    const char *list = cmake ? "CMakeFiles/TargetDirectories.txt" : "meson-info/intro-targets.json";
    const GString *targets = file_text(path_join(build_directory, list));
    if (!targets || strstr(targets->str, target)) return;
    error_at(NOWHERE, "the build in '%s' has no target %s; %s, and configure it again", build_directory,
             target,
             cmake ? "call testkit_add_checks() in CMakeLists.txt" : "add that run_target to meson.build");
}

/* Only the build knows its rules, and can bring their output up to date. It runs this command again: once for
 * each group that needs it, and the last time with the names of the other groups too. */
static bool ask_build(const Invocation *invocation, const char *build_directory) {
    const char *path = invocation->values[OPTION_CONFIG], *sarif = invocation->values[OPTION_SARIF];
    if (!config_read(path)) return false;
    if (path) g_setenv(CHOSEN_CONFIG, pool_take(g_canonicalize_filename(path, NULL)), true);
    if (invocation->values[OPTION_CAPTURE]) g_setenv(CHOSEN_CAPTURE, "1", true);
    Names groups = {0}, rest = {0};
    EACH (name, invocation->operands) {
        const char *group = validator_groups(WORDS(name)).items[0];
        if (!validators_need_build(WORDS(name)))
            PUSH(rest, name);
        else if (!names_contain(groups, group))
            PUSH(groups, group);
    }
    if (sarif && groups.count > 1) {
        error_at(NOWHERE, "the build checks %s apart, so each needs its own --sarif",
                 names_join(groups, " and "));
        return false;
    }
    if (sarif) g_setenv(CHOSEN_SARIF, pool_take(g_canonicalize_filename(sarif, NULL)), true);
    bool passed = true;
    EACH (group, groups) {
        Names names = group_at == groups.items + groups.count - 1 ? rest : (Names){0};
        EACH (name, invocation->operands)
            if (validators_need_build(WORDS(name)) && names_contain(validator_groups(WORDS(name)), group))
                PUSH(names, name);
        g_setenv(CHOSEN_NAMES, names_join(names, " "), true);
        const char *target = pool_format("testkit-check-%s", group);
        if (program_run(build_command(build_directory, target))) continue;
        explain_missing_target(build_directory, target);
        passed = false;
    }
    return passed;
}

static bool examine(const Invocation *invocation, const char *build_directory) {
    const char *source = invocation->values[OPTION_SOURCE_DIRECTORY];
    if (source && !g_file_test(source, G_FILE_TEST_IS_DIR)) {
        error_at(NOWHERE, "'%s' is not a directory", source);
        return false;
    }
    Project project = {path_real(source ? source : source_directory_of(build_directory)),
                       path_real(build_directory),
                       .copies = copies_of(invocation->flags),
                       .benches = invocation->benches,
                       .is_regenerated = invocation->values[OPTION_REGENERATED] || invocation->benches.count,
                       .captures = invocation->values[OPTION_CAPTURE] || g_getenv(CHOSEN_CAPTURE)};
    read_mutation_choices(invocation, &project.mutation);
    const char *path = g_getenv(CHOSEN_CONFIG), *chosen = g_getenv(CHOSEN_NAMES),
               *sarif = g_getenv(CHOSEN_SARIF);
    if (!path) path = invocation->values[OPTION_CONFIG];
    if (!sarif) sarif = invocation->values[OPTION_SARIF];
    project.config = config_read(path ? path : config_find(project.source_directory));
    if (error_count()) return false;
    Names names = chosen && *chosen ? words_split(chosen) : invocation->operands;
    bool is_printed = print_text(validators_run(&project, names)->str);
    const GString *report =
        sarif ? findings_as_sarif(validators_chosen(names), project.source_directory) : NULL;
    g_autoptr(GError) error = NULL;
    if (report && !g_file_set_contents(sarif, report->str, (gssize)report->len, &error))
        error_at(NOWHERE, "cannot write '%s': %s", sarif, error->message);
    return is_printed && !error_count() && !findings_standing();
}

static bool is_described(const char *directory) {
    return is_build_tree(directory) || path_has(directory, "compile_commands.json");
}

ExitStatus run_validate(const Invocation *invocation) {
    ExitStatus status = check_usage(invocation);
    if (status != EXIT_DONE) return status;
    const char *build = invocation->values[OPTION_BUILD_DIRECTORY];
    if (!build) build = !is_build_tree(".") && is_described("build") ? "build" : ".";
    bool has_all = invocation->values[OPTION_REGENERATED] || invocation->benches.count;
    bool wants_build = !has_all && validators_need_build(invocation->operands), is_named = false;
    EACH (name, invocation->operands)
        is_named |= validators_need_build(WORDS(name)) && !same(validator_groups(WORDS(name)).items[0], name);
    if (wants_build && (is_named ? !is_build_tree(build) : !is_described(build))) {
        error_at(NOWHERE, "'%s' is not a build tree of CMake or Meson; name one with -p", build);
        return EXIT_FAULT;
    }
    bool passed =
        wants_build && is_build_tree(build) ? ask_build(invocation, build) : examine(invocation, build);
    return passed ? EXIT_DONE : EXIT_FAULT;
}
