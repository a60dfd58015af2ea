/* The tables of subcommands and options, and reading a command line against them. */
#include "cli/commands.h"

#include "cli/manual.h"
#include "cli/output.h"
#include "scan/flags.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/validator.h"

#include <getopt.h>

const Option options[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", 'o', "FILE.c",
                       "write FILE.c, and any other files beside it, in place of the default name"},
    [OPTION_SIDECAR] = {"output", 'o', "NAME.tk.h",
                        "write the sidecar there, in place of the working directory"},
    [OPTION_BUILD_DIRECTORY] = {"build-dir", 'p', "DIR",
                                "the build tree, whose compile_commands.json has the compiler flags"},
    [OPTION_SOURCE_DIRECTORY] = {"source-dir", 'S', "DIR", "the project, in place of the build tree's"},
    [OPTION_CONFIG] = {"config", 0, "FILE", "read FILE in place of the nearest " CONFIG_NAME},
    [OPTION_DEPFILE] = {"depfile", 0, "FILE", "list the headers that were read, for Make or Ninja"},
    [OPTION_DEPFILE_TARGET] = {"depfile-target", 0, "FILE", "the target in the depfile, in place of FILE.c"},
    [OPTION_NAME] = {"name", 0, "TEXT", "replaces the interface's name in test names and labels"},
    [OPTION_SEARCH] = {"search", 0, "FILE",
                       "in place of HEADER, look through the headers and directories listed in FILE"},
    [OPTION_CHECK] = {"check", 0, NULL, "write nothing, and fail with a diff if the output would differ"},
    [OPTION_WRAP] = {"wrap", 0, NULL,
                     "define __wrap_f for each function f, and write FILE.wrap for the linker"},
    [OPTION_UPDATE_WIRE] =
        {"update-wire", 0, NULL,
         "without HEADER: build the tree of -p, and rewrite the wire fixtures of each NAME or of all"},
    [OPTION_REGENERATED] = {"regenerated", 0, NULL,
                            "for build systems: each FILE.c is up to date, and there are no others"},
    [OPTION_BENCH] = {"bench", 0, "FILE",
                      "a program of benchmarks, in place of those of the build; may be repeated"},
    [OPTION_CAPTURE] = {"capture", 0, NULL, "make the benchmarks' results the new baseline"},
    [OPTION_SARIF] = {"sarif", 0, "FILE", "write the findings there too, as SARIF"},
    [OPTION_CHANGED] = {"changed", 0, "REVISION", "mutation: only the lines changed since branching from it"},
    [OPTION_MUTANT_SHARD] = {"shard", 0, "I/N", "mutation: try only the Ith of N shares of the mutants"},
    [OPTION_MERGE] = {"merge", 0, "N", "mutation: judge the results that N shards left in the build tree"},
    [OPTION_MUTANT_TIMEOUT] = {"timeout", 0, "TIME", "mutation: how long one test may run with a mutant"},
    [OPTION_REBUILD] = {"rebuild", 0, NULL, "mutation: build each mutant, in place of switching at run time"},
    [OPTION_JSON] = {"json", 0, NULL, "print the merged report as JSON"},
    [OPTION_CAMPAIGN_DIRECTORY] = {"output", 'o', "DIR",
                                   "run: the directory for the campaign, which must be empty or absent"},
    [OPTION_REFERENCE] = {"reference", 0, "COMMAND",
                          "the reference's compiler, with its flags and libraries"},
    [OPTION_REFERENCE_RUNNER] = {"reference-runner", 0, "COMMAND",
                                 "runs the reference's programs, as an emulator does"},
    [OPTION_REFERENCE_ADAPTER] = {"reference-adapter", 0, "COMMAND",
                                  "builds and runs a source, in place of --reference"},
    [OPTION_CLONE] = {"clone", 0, "COMMAND", "the clone's compiler, with its flags and libraries"},
    [OPTION_CLONE_RUNNER] = {"clone-runner", 0, "COMMAND", "runs the clone's programs, as an emulator does"},
    [OPTION_CLONE_ADAPTER] = {"clone-adapter", 0, "COMMAND", "builds and runs a source, in place of --clone"},
    [OPTION_CLONE_LACKS] = {"clone-lacks", 0, "FEATURE,...", "run: generate no case with these features"},
    [OPTION_CLONE_CANNOT_SHOW] = {"clone-cannot-show", 0, "KIND,...",
                                  "run: compare these by fingerprint: int64, float, string, bytes"},
    [OPTION_SUBJECT] = {"subject", 0, "NAME", "run: construct only this subject"},
    [OPTION_SEEDS] = {"seeds", 0, "A..B", "run: one case for each of these seeds; 1..100 by default"},
    [OPTION_SHARD] = {"shard", 0, "I/N", "run: only the Ith of N shares of the seeds"},
    [OPTION_CALLS] = {"calls", 0, "N", "run: the most calls that a case picks; 24 by default"},
    [OPTION_JOBS] = {"jobs", 'j', "N", "run: how many cases at a time; one for each processor by default"},
    [OPTION_TIMEOUT] = {"timeout", 0, "TIME", "how long a program or an adapter may run; 30s by default"},
    [OPTION_CRASHES] = {"crashes", 0, "POLICY", "compare crashes by 'kind', the default, or 'exact'"},
    [OPTION_EXPECT] = {"expect", 0, "VERDICT", "check: succeed on this verdict, in place of 'match'"},
    [OPTION_MAN] = {"man", 0, NULL, "print the manual page, in roff"},
    [OPTION_COMPLETION] = {"completion", 0, NULL, "print the completion script for bash"},
    [OPTION_HELP] = {"help", 'h', NULL, "show this help"},
};

#define READING (1ULL << OPTION_BUILD_DIRECTORY | 1ULL << OPTION_SEARCH | 1ULL << OPTION_HELP)
#define GENERATING                                                                              \
    (READING | 1ULL << OPTION_OUTPUT | 1ULL << OPTION_DEPFILE | 1ULL << OPTION_DEPFILE_TARGET | \
     1ULL << OPTION_NAME | 1ULL << OPTION_CHECK | 1ULL << OPTION_CONFIG)

#define MUTATING ((2ULL << OPTION_REBUILD) - (1ULL << OPTION_CHANGED))
#define CAMPAIGNING (((2ULL << OPTION_EXPECT) - (1ULL << OPTION_CAMPAIGN_DIRECTORY)) | 1ULL << OPTION_HELP)

static Names scaffolds(void) { return words_split("suite stub"); }

const Command commands[] = {
    {"suite", "HEADER [NAME...] [-- COMPILER_FLAGS]", "Generate the conformance suite of an interface",
     GENERATING, .run = run_suite},
    {"model", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the search for a history that breaks an interface", GENERATING, .run = run_model},
    {"codec", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the checks, benchmarks and fuzzer of an encoder and its decoder",
     GENERATING | 1ULL << OPTION_UPDATE_WIRE, .run = run_codec},
    {"bench", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the benchmarks of an interface, and the gates on their cost", GENERATING, .run = run_bench},
    {"sim", "HEADER [NAME...] [-- COMPILER_FLAGS]", "Generate the deterministic simulation of an interface",
     GENERATING, .run = run_sim},
    {"chaos", "HEADER [NAME...] [-- COMPILER_FLAGS]", "Generate the simulation of an interface under faults",
     GENERATING, .run = run_chaos},
    {"replay", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the replay of recorded calls on each subject", GENERATING, .run = run_replay},
    {"differential-rollout", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the comparison of an interface's subjects on the same calls", GENERATING, .run = run_rollout},
    {"proxy", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the proxy that records a program's calls, or shadows them", GENERATING, .run = run_proxy},
    {"stub", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the stub of an interface, of functions or of a header, and its self-test",
     GENERATING | 1ULL << OPTION_WRAP, .run = run_stub},
    {"builder", "HEADER [NAME...] [-- COMPILER_FLAGS]", "Generate the builder of a struct, and its self-test",
     GENERATING, .run = run_builder},
    {"enum", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the checks of an enum's values, names and parser", GENERATING, .run = run_enum},
    {"sentinel", "HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Generate the checks of error codes, their messages and their struct", GENERATING, .run = run_sentinel},
    {"smoke", "SOURCE... [-- COMPILER_FLAGS]", "Generate the smoke checks of a program's command line",
     GENERATING, .run = run_smoke},
    {"pkgdoc", "TARGET HEADER...", "Write or refresh the audit page of a library",
     READING | 1ULL << OPTION_SOURCE_DIRECTORY | 1ULL << OPTION_CONFIG | 1ULL << OPTION_CHECK,
     .run = run_pkgdoc},
    {"init", "HEADER [HANDLE] [-- COMPILER_FLAGS]", "Write a sidecar, NAME.tk.h, of guesses to review",
     1ULL << OPTION_SIDECAR | 1ULL << OPTION_HELP, .run = run_init},
    {"scaffold", "suite|stub HEADER [NAME...] [-- COMPILER_FLAGS]",
     "Write a file to fill in: a suite's fixture, or a hand-written fake on top of a stub",
     READING | 1ULL << OPTION_OUTPUT | 1ULL << OPTION_CONFIG, run_scaffold, scaffolds,
     .only_first_is_choice = true},
    {"explain", "HEADER [NAME...] [-- COMPILER_FLAGS]", "Show what was understood, and which checks will run",
     READING, .run = run_explain},
    {"copy", "FILE.c PLACE [FILE.c PLACE...]",
     "Copy a build's generated files to the source tree, to be committed", 1ULL << OPTION_HELP,
     .run = run_copy},
    {"validate", "NAME... [-- FILE.c PLACE...]",
     "Check the project with the named validators, or groups of them",
     1ULL << OPTION_BUILD_DIRECTORY | 1ULL << OPTION_SOURCE_DIRECTORY | 1ULL << OPTION_CONFIG |
         1ULL << OPTION_REGENERATED | 1ULL << OPTION_BENCH | 1ULL << OPTION_CAPTURE | 1ULL << OPTION_SARIF |
         MUTATING | 1ULL << OPTION_HELP,
     run_validate, .choices = validator_names},
    {"campaign",
     "run HEADER [NAME] | check SOURCE.c... | replay CASE HEADER | verify DIR... [-- COMPILER_FLAGS]",
     "Compare two toolchains, or two builds of a library, on generated programs", CAMPAIGNING, run_campaign,
     campaign_actions, .only_first_is_choice = true},
    {"merge", "REPORT.json...", "Give one verdict for the reports of a run's shards",
     1ULL << OPTION_JSON | 1ULL << OPTION_HELP, .run = run_merge},
    {"help", "[COMMAND | directives | DIRECTIVE]", "Describe a command or the directives",
     1ULL << OPTION_MAN | 1ULL << OPTION_COMPLETION | 1ULL << OPTION_HELP, run_help, .choices = help_topics},
};
const size_t command_count = G_N_ELEMENTS(commands);

ExitStatus usage_error(const Command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_at(NOWHERE, "%s", pool_take(g_strdup_vprintf(format, arguments)));
    va_end(arguments);
    note_at(NOWHERE, "see 'testkit %s%s--help'", command ? command->name : "", command ? " " : "");
    return EXIT_USAGE;
}

ExitStatus read_compiler_flags(const Invocation *invocation, Names *flags) {
    Names unknown = {0};
    *flags = flags_for_scanning(invocation->flags, pool_take(g_get_current_dir()), &unknown);
    EACH (flag, unknown) {
        if (*flag != '-')
            return usage_error(invocation->command, "'%s' stands after '--', but is not a compiler flag",
                               flag);
        warning_at(NOWHERE, "the flag '%s' is not known, and is left out of the scan", flag);
    }
    return EXIT_DONE;
}

const Command *command_find(const char *name) {
    for (size_t i = 0; i < command_count; i++)
        if (same(commands[i].name, name)) return &commands[i];
    return NULL;
}

Names command_names(void) {
    Names names = {0};
    for (size_t i = 0; i < command_count; i++) PUSH(names, commands[i].name);
    return names;
}

enum { FIRST_LONG_OPTION = 256, OPERAND = 1 };

static ExitStatus refuse_option(const Command *command, const char *word) {
    Names names = {0};
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (command->options & 1ULL << id) PUSH(names, pool_format("--%s", options[id].name));
    const char *name = pool_span(word, strcspn(word, "="));
    if (names_contain(names, name)) return usage_error(command, "'%s' takes no value", name);
    bool is_compiler_flag = word[1] && strchr("IDUWfmis", word[1]);
    return usage_error(command, "unknown option '%s'%s", word,
                       is_compiler_flag ? "; compiler flags go after '--'" : slip_hint(word, names));
}

static ExitStatus read_options(Invocation *invocation, int count, char **words) {
    const Command *command = invocation->command;
    struct option table[OPTION_COUNT + 1] = {0};
    GString *letters = g_string_append(pool_text(), "-:");
    for (int id = 0, used = 0; id < OPTION_COUNT; id++) {
        const Option *option = &options[id];
        if (!(command->options & 1ULL << id)) continue;
        table[used++] = (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                                        FIRST_LONG_OPTION + id};
        if (option->letter) g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    optind = 0;
    for (int found, at = 1; (found = getopt_long(count, words, letters->str, table, NULL)) != -1;
         at = optind) {
        if (found == OPERAND) {
            PUSH(invocation->operands, optarg);
            continue;
        }
        if (found == '?') return refuse_option(command, words[at]);
        if (found == ':' || (optarg && !*optarg))
            return usage_error(command, "'%s' lacks its value", words[at]);
        int id = found < FIRST_LONG_OPTION ? 0 : found - FIRST_LONG_OPTION;
        while (found < FIRST_LONG_OPTION && (options[id].letter != found || !(command->options & 1ULL << id)))
            id++;
        /* getopt takes abbreviations, which the next new option could make ambiguous. */
        if (found >= FIRST_LONG_OPTION && !g_str_has_prefix(words[at] + 2, options[id].name))
            return refuse_option(command, words[at]);
        if (id == OPTION_BENCH) PUSH(invocation->benches, optarg);
        if (invocation->values[id] && id != OPTION_BENCH)
            return usage_error(command, "'--%s' is given twice", options[id].name);
        invocation->values[id] = optarg ? optarg : "";
    }
    for (int i = optind; i < count; i++) PUSH(invocation->flags, words[i]);
    return EXIT_DONE;
}

ExitStatus run_command_line(int count, char **words) {
    if (count < 2) return usage_error(NULL, "a command is missing");
    if (words_contain("--help -h --version", words[1]) && count > 2)
        return usage_error(NULL, "unexpected '%s'", words[2]);
    if (words_contain("--help -h", words[1])) return print_help(NULL);
    if (same(words[1], "--version"))
        return print_text("testkit " TESTKIT_VERSION "\n") ? EXIT_DONE : EXIT_FAULT;
    Invocation invocation = {.command = command_find(words[1])};
    if (!invocation.command)
        return usage_error(NULL, "unknown %s '%s'%s", *words[1] == '-' ? "option" : "command", words[1],
                           slip_hint(words[1], command_names()));
    ExitStatus status = read_options(&invocation, count - 1, words + 1);
    if (status != EXIT_DONE) return status;
    return invocation.values[OPTION_HELP] ? print_help(invocation.command)
                                          : invocation.command->run(&invocation);
}
