/* `testkit codec --update-wire`: only a built codec can write its fixtures, so the build's tests do. */
#include "cli/commands.h"

#include "config/paths.h"
#include "support/words.h"
#include "validate/program.h"

static Names ctest_command(const char *build, Names names) {
    Names patterns = {0};
    EACH (name, names) PUSH(patterns, pool_take(g_regex_escape_string(name, -1)));
    const char *codecs = names.count ? names_join(patterns, "|") : "[^/]+";
    return WORDS("ctest", "--test-dir", build, "--output-on-failure", "--no-tests=error", "-R",
                 pool_format("^codec/(%s)/([^/]+/)?wire-(written|read)(/|$)", codecs));
}

ExitStatus run_update_wire(const Invocation *invocation) {
    const Command *command = invocation->command;
    const char *build = invocation->values[OPTION_BUILD_DIRECTORY];
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (invocation->values[id] && id != OPTION_BUILD_DIRECTORY && id != OPTION_UPDATE_WIRE)
            return usage_error(command, "--update-wire generates nothing, so it takes no --%s",
                               options[id].name);
    bool has_header = invocation->flags.count;
    EACH (operand, invocation->operands) has_header |= g_str_has_suffix(operand, ".h");
    if (has_header || !is_build_tree(build ? build : "."))
        return usage_error(command,
                           "--update-wire runs the codecs of a CMake or Meson build tree, and reads no "
                           "header; write 'testkit codec --update-wire -p DIR [NAME...]'");
    if (!build) build = ".";
    bool is_meson = is_meson_tree(build);
    if (!is_meson && !program_run(WORDS("cmake", "--build", build))) return EXIT_FAULT;
    g_setenv("TESTKIT_UPDATE", "1", TRUE);
    Names tests =
        is_meson ? words_plus(WORDS("meson", "test", "-C", build, "--print-errorlogs", "--suite", "wire"),
                              invocation->operands)
                 : ctest_command(build, invocation->operands);
    return program_run(tests) ? EXIT_DONE : EXIT_FAULT;
}
