/* Resolves a program: guesses the values of its options, and plans the checks of each command. */
#include "resolve/program_steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

const char *command_path(const ProgramCommand *command, const char *separator) {
    if (!command->word) return "";
    if (!command->parent->word) return command->word;
    return pool_format("%s%s%s", command_path(command->parent, separator), separator, command->word);
}

ProgramCommands command_family(ProgramCommand *command) {
    ProgramCommands family = {0};
    PUSH(family, command);
    EACH (child, command->children)
        EACH (member, command_family(child)) PUSH(family, member);
    return family;
}

Directives command_inherits(const ProgramCommand *command, DirectiveId id) {
    Directives found = {0};
    for (; command; command = command->parent)
        EACH (directive, command->directives)
            if (directive->id == id) PUSH(found, directive);
    return found;
}

/* The runtime puts the file `input` in each run's directory. What would name something outside that is not
 * guessed. */
static void guess_value(ProgramOption *option) {
    static const struct {
        const char *words, *value;
    } guesses[] = {
        {"pid pids ppid pgid tid process kill signal attach host hosts hostname server remote peer addr "
         "address "
         "ip url uri endpoint port ports socket connect listen bind proxy device dev tty interface iface "
         "user "
         "username uid gid",
         NULL},
        {"dir directory folder chdir", "."},
        {"output out outfile log logfile", "./output"},
        {"file filename path input infile config fopen", "./input"},
    };
    const char *value = "1", *words = pool_format("%s %s", option_spelling(option), option->hints ?: "");
    for (size_t i = G_N_ELEMENTS(guesses); i-- > 0;)
        if (text_has_word(words, guesses[i].words)) value = guesses[i].value;
    if (value) PUSH(option->values, value);
}

static void settle_options(ProgramCommand *command) {
    EACH (option, command->options) {
        option->is_help |= same(option->name, "help") && option->takes != TAKES_VALUE;
        if (option->takes != TAKES_NOTHING && !option->has_own_values) guess_value(option);
        if (option->is_required && option->is_never)
            error_at(command->at, "'%s' is both 'required' and 'never'", option_spelling(option));
        if (option->is_required && option->takes == TAKES_VALUE && !option->values.count)
            error_at(command->at, "'%s' is required, so it needs 'values'", option_spelling(option));
    }
}

static void plan(ProgramCommand *command, const char *name, const char *obstacle) {
    SmokeCheck check = {name, command->danger ?: obstacle, .at = command->at};
    EACH (skip, command_inherits(command, DIRECTIVE_SKIP))
        if (same(directive_word(skip), name) && !check.waived)
            check = (SmokeCheck){name, directive_texts(skip, 1).items[0], true, .at = skip->at};
    PUSH(command->checks, check);
}

static void plan_goldens(ProgramCommand *command) {
    EACH (directive, command->directives) {
        if (directive->id == DIRECTIVE_OPERANDS) refuse_forbidden_words(command, directive, 0);
        if (directive->id != DIRECTIVE_GOLDEN) continue;
        const char *name = pool_format("golden/%s", directive_word(directive));
        refuse_forbidden_words(command, directive, 1);
        if (command->is_never) error_at(directive->at, "this command must never be run");
        EACH (check, command->checks)
            if (same(check.name, name))
                error_at(directive->at, "the command has two goldens named '%s'", directive_word(directive));
        PUSH(command->checks, ((SmokeCheck){name, .at = directive->at, .golden = directive}));
    }
}

static void plan_checks(ProgramCommand *command) {
    bool has_help = false, has_value = false;
    EACH (option, command->options) {
        has_help |= option->is_help && !option->is_never;
        has_value |= option->takes == TAKES_VALUE && !option->is_never;
    }
    const char *doubt =
        command->doubt ? pool_format("%s; say which words lead there with 'command'", command->doubt) : NULL;
    const char *unjudged = doubt ? doubt : command->tolerance;
    if (!command->parser)
        unjudged =
            "no parser of options was found; add the source that has it, or declare them with 'option'";
    if (has_help) plan(command, "help", doubt);
    if (command->parser || !command->word) plan(command, "unknown-option", unjudged);
    if (has_value) plan(command, "missing-argument", command->objects_to_missing_values ? doubt : unjudged);
    plan(command, "pairs", NULL);
}

Program resolve_program(Units units, const char *name) {
    GHashTable *definitions = pool_names();
    EACH (unit, units) unit_read_code(unit, definitions);
    ProgramCommand *root = find_commands(definitions);
    if (!root->handler) root->at = (Location){unit_header(units.items[0]), 0};
    apply_program_directives(root, units);
    Program program = {name, command_family(root)};
    if (!root->handler && !root->directives.count && !root->children.count && !error_count())
        error_at(NOWHERE, "no source defines main, and no directive describes a command line");
    spread_never(program.commands);
    EACH (command, program.commands) {
        settle_options(command);
        if (!command->is_never) plan_checks(command);
    }
    EACH (command, program.commands) plan_goldens(command);
    return program;
}
