/* The commands that look after the project: `copy` and `validate`. */
#include "cli/commands.h"

#include "cli/output.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/program.h"
#include "validate/validator.h"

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
    if (!values[OPTION_REGENERATED] &&
        (invocation->flags.count || values[OPTION_SOURCE_DIRECTORY] || values[OPTION_CONFIG]))
        return usage_error(command, "--source-dir, --config and what follows '--' need --regenerated; "
                                    "without it, the build supplies them");
    if (invocation->flags.count % 2) return usage_error(command, "pairs of FILE.c and PLACE follow '--'");
    return EXIT_DONE;
}

/* Only the build knows its rules, and can bring their output up to date. It runs this command again. */
static ExitStatus ask_build(const char *build_directory, Names names) {
    bool passed = true;
    EACH (group, validator_groups(names))
        passed &= program_run(build_command(build_directory, pool_format("testkit-check-%s", group)));
    return passed ? EXIT_DONE : EXIT_FAULT;
}

ExitStatus run_validate(const Invocation *invocation) {
    ExitStatus status = check_usage(invocation);
    if (status != EXIT_DONE) return status;
    const char *const *values = invocation->values;
    const char *build = values[OPTION_BUILD_DIRECTORY], *source = values[OPTION_SOURCE_DIRECTORY];
    if (!build) build = !is_build_tree(".") && is_build_tree("build") ? "build" : ".";
    if (!is_build_tree(build)) {
        error_at(NOWHERE, "'%s' is not a build tree of CMake or Meson; name one with -p", build);
        return EXIT_FAULT;
    }
    if (!values[OPTION_REGENERATED]) return ask_build(build, invocation->operands);

    Project project = {path_real(source ? source : "."), path_real(build), NULL,
                       copies_of(invocation->flags)};
    project.config =
        config_read(values[OPTION_CONFIG] ? values[OPTION_CONFIG] : config_find(project.source_directory));
    if (error_count()) return EXIT_FAULT;
    bool printed = print_text(validators_run(&project, invocation->operands)->str);
    return printed && !error_count() ? EXIT_DONE : EXIT_FAULT;
}
