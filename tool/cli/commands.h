/* The subcommands and their options, as the tables that both parsing and help read. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "support/pool.h"

typedef enum { EXIT_DONE, EXIT_FAULT, EXIT_USAGE } ExitStatus;
#define EXIT_STATUSES "0 done, 1 a fault in the input or a finding, 2 wrong usage."

typedef enum {
    OPTION_OUTPUT,
    OPTION_SIDECAR,
    OPTION_BUILD_DIRECTORY,
    OPTION_SOURCE_DIRECTORY,
    OPTION_CONFIG,
    OPTION_DEPFILE,
    OPTION_DEPFILE_TARGET,
    OPTION_NAME,
    OPTION_SEARCH,
    OPTION_CHECK,
    OPTION_WRAP,
    OPTION_UPDATE_WIRE,
    OPTION_REGENERATED,
    OPTION_BENCH,
    OPTION_CAPTURE,
    OPTION_SARIF,
    OPTION_CHANGED,
    OPTION_MUTANT_SHARD,
    OPTION_MERGE,
    OPTION_MUTANT_TIMEOUT,
    OPTION_REBUILD,
    OPTION_JSON,
    OPTION_CAMPAIGN_DIRECTORY,
    OPTION_REFERENCE,
    OPTION_REFERENCE_RUNNER,
    OPTION_REFERENCE_ADAPTER,
    OPTION_CLONE,
    OPTION_CLONE_RUNNER,
    OPTION_CLONE_ADAPTER,
    OPTION_CLONE_LACKS,
    OPTION_CLONE_CANNOT_SHOW,
    OPTION_SUBJECT,
    OPTION_SEEDS,
    OPTION_SHARD,
    OPTION_CALLS,
    OPTION_JOBS,
    OPTION_TIMEOUT,
    OPTION_CRASHES,
    OPTION_EXPECT,
    OPTION_MAN,
    OPTION_COMPLETION,
    OPTION_HELP,
    OPTION_COUNT
} OptionId;

typedef struct {
    const char *name;
    char letter;
    const char *value; /* what its value is called; NULL for a switch */
    const char *help;
} Option;

extern const Option options[OPTION_COUNT];

typedef struct Command Command;

typedef struct {
    const Command *command;
    const char *values[OPTION_COUNT]; /* NULL where not given; "" for a switch */
    Names benches;                    /* each --bench */
    Names operands;
    Names flags; /* after `--` */
} Invocation;

struct Command {
    const char *name, *operands, *summary;
    guint64 options; /* 1 << each that it takes */
    ExitStatus (*run)(const Invocation *invocation);
    Names (*choices)(void); /* what its operands can be, if they are not files */
    bool only_first_is_choice;
};

extern const Command commands[];
extern const size_t command_count;

const Command *command_find(const char *name); /* NULL if there is none */
Names command_names(void);

ExitStatus run_bench(const Invocation *invocation);
ExitStatus run_builder(const Invocation *invocation);
ExitStatus run_enum(const Invocation *invocation);
ExitStatus run_sentinel(const Invocation *invocation);
ExitStatus run_model(const Invocation *invocation);
ExitStatus run_sim(const Invocation *invocation);
ExitStatus run_chaos(const Invocation *invocation);
ExitStatus run_replay(const Invocation *invocation);
ExitStatus run_rollout(const Invocation *invocation);
ExitStatus run_proxy(const Invocation *invocation);
ExitStatus run_suite(const Invocation *invocation);
ExitStatus run_smoke(const Invocation *invocation);
ExitStatus run_stub(const Invocation *invocation);
ExitStatus run_init(const Invocation *invocation);
ExitStatus run_scaffold(const Invocation *invocation);
ExitStatus run_explain(const Invocation *invocation);
ExitStatus run_codec(const Invocation *invocation);
ExitStatus run_update_wire(const Invocation *invocation);
ExitStatus run_pkgdoc(const Invocation *invocation);
ExitStatus run_copy(const Invocation *invocation);
ExitStatus run_merge(const Invocation *invocation);
ExitStatus run_validate(const Invocation *invocation);
ExitStatus run_help(const Invocation *invocation);
ExitStatus run_campaign(const Invocation *invocation);
Names campaign_actions(void);

/* With NULL, the list of commands. */
ExitStatus print_help(const Command *command);

/* Runs a whole command line. */
ExitStatus run_command_line(int count, char **words);

/* Those after `--` that change what a header means. */
ExitStatus read_compiler_flags(const Invocation *invocation, Names *flags);

ExitStatus usage_error(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
