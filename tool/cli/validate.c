/* The commands that look after the project: `copy` and `validate`. */
#include "cli/commands.h"

#include "cli/output.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/program.h"
#include "validate/validator.h"

/* These carry the user's choices through the build, whose targets take no arguments. */
#define CHOSEN_NAMES "_TESTKIT_VALIDATE_NAMES"
#define CHOSEN_CAPTURE "_TESTKIT_VALIDATE_CAPTURE"
#define CHOSEN_CONFIG "_TESTKIT_VALIDATE_CONFIG"

ExitStatus run_copy(const Invocation *invocation) {
    Names pairs = words_plus(invocation->operands, invocation->flags);
    if (!pairs.count || pairs.count % 2)
        return usage_error(invocation->command, "'copy' takes pairs of FILE.c and PLACE");
    Outputs outputs = {0};
    EACH (copy, copies_of(pairs)) PUSH(outputs, ((Output){copy.path, copy.text, OUTPUT_SOURCE}));
    return !error_count() && outputs_write(outputs) ? EXIT_DONE : EXIT_FAULT;
}

static ExitStatus check_usage(const Invocation *invocation) {
    const Command *command = invocation->command;
    const char *const *values = invocation->values;
    const char *known = names_join(validator_names(), ", ");
    if (!invocation->operands.count) return usage_error(command, "NAME is missing; the names are: %s", known);
    EACH (name, invocation->operands)
        if (!names_contain(validator_names(), name))
            return usage_error(command, "unknown validator '%s'; the names are: %s", name, known);
    bool is_about_benchmarks = same(names_join(invocation->operands, " "), "bench-regression");
    if ((values[OPTION_CAPTURE] || (values[OPTION_BENCH] && !values[OPTION_REGENERATED])) &&
        !is_about_benchmarks)
        return usage_error(command, "--capture and --bench are for 'bench-regression' alone");
    if (!values[OPTION_REGENERATED] &&
        (invocation->flags.count || (values[OPTION_SOURCE_DIRECTORY] && !values[OPTION_BENCH])))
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

/* Only the build knows its rules, and can bring their output up to date. It runs this command again. */
static bool ask_build(const Invocation *invocation, const char *build_directory) {
    const char *path = invocation->values[OPTION_CONFIG];
    if (!config_read(path)) return false;
    if (path) g_setenv(CHOSEN_CONFIG, pool_take(g_canonicalize_filename(path, NULL)), true);
    if (invocation->values[OPTION_CAPTURE]) g_setenv(CHOSEN_CAPTURE, "1", true);
    bool passed = true;
    EACH (group, validator_groups(invocation->operands)) {
        Names names = {0};
        EACH (name, invocation->operands)
            if (names_contain(validator_groups(WORDS(name)), group)) PUSH(names, name);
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
    Project project = {path_real(source ? source : "."),
                       path_real(build_directory),
                       NULL,
                       copies_of(invocation->flags),
                       invocation->benches,
                       invocation->values[OPTION_CAPTURE] || g_getenv(CHOSEN_CAPTURE)};
    const char *path = g_getenv(CHOSEN_CONFIG), *chosen = g_getenv(CHOSEN_NAMES);
    if (!path) path = invocation->values[OPTION_CONFIG];
    project.config = config_read(path ? path : config_find(project.source_directory));
    if (error_count()) return false;
    Names names = chosen && *chosen ? words_split(chosen) : invocation->operands;
    return print_text(validators_run(&project, names)->str) && !error_count();
}

ExitStatus run_validate(const Invocation *invocation) {
    ExitStatus status = check_usage(invocation);
    if (status != EXIT_DONE) return status;
    const char *build = invocation->values[OPTION_BUILD_DIRECTORY];
    if (!build) build = !is_build_tree(".") && is_build_tree("build") ? "build" : ".";
    bool has_all = invocation->values[OPTION_REGENERATED] || invocation->benches.count;
    if (!is_build_tree(build) && !invocation->benches.count) {
        error_at(NOWHERE, "'%s' is not a build tree of CMake or Meson; name one with -p", build);
        return EXIT_FAULT;
    }
    bool passed = has_all ? examine(invocation, build) : ask_build(invocation, build);
    return passed ? EXIT_DONE : EXIT_FAULT;
}
