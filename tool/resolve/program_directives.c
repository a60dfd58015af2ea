/* Gives each of a program's directives to its commands, and applies those that speak of options. */
#include "resolve/program_steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

#include <regex.h>

enum { MAX_EXIT_STATUS = 255 };

Names directive_texts(const Directive *directive, size_t first) {
    Names texts = {0};
    for (const Argument *argument; (argument = directive_positional(directive, first)); first++)
        PUSH(texts, argument_text(argument));
    return texts;
}

static ProgramCommands named_commands(ProgramCommand *root, const Directive *directive) {
    ProgramCommands named = {0};
    EACH (argument, directive->arguments) {
        ProgramCommand *command = root;
        const char *path = argument_text(argument);
        if (!*path || strpbrk(path, "/,;\t\r\n"))
            error_at(argument->at, "a command cannot be empty, or hold '/', ',', ';' or a line end");
        EACH (word, words_split(path)) command = command_child(command, word, argument->at);
        PUSH(named, command);
    }
    return named;
}

/* Those that the function handles. A prototype may stand in another file than its definition. */
static ProgramCommands commands_of(ProgramCommand *root, const Declaration *function) {
    ProgramCommands here = {0}, elsewhere = {0};
    EACH (command, command_family(root)) {
        if (!command->function || !same(command->function->text, function->name)) continue;
        if (same(command->function->at.file->path, function->at.file->path))
            PUSH(here, command);
        else if (g_str_has_prefix(command->function->key, CODE_EXTERNAL) ||
                 !g_str_has_suffix(function->at.file->path, ".c"))
            PUSH(elsewhere, command);
    }
    return here.count ? here : elsewhere;
}

/* NULL if there is none. What stands above an #include heads the file. */
static const Declaration *function_below(const Comment *comment) {
    const Declaration *below = comment->declaration;
    if (!comment->touches || !below || below->kind != DECLARATION_FUNCTION) return NULL;
    size_t end = comment->at.offset + comment->length;
    bool is_apart = below->at.file == comment->at.file && below->at.offset > end &&
                    strstr(pool_span(comment->at.file->text + end, below->at.offset - end), "#include");
    return is_apart ? NULL : below;
}

/* A file may also describe an interface, whose methods have `skip` and `timeout` too. */
static void take_block(ProgramCommand *root, Directives block, const Comment *last, const Unit *unit) {
    bool is_ours = last->at.file == unit_header(unit);
    EACH (directive, block) is_ours |= directive->spec->places == PLACE_PROGRAM;
    if (!is_ours) return;
    const Declaration *below = function_below(last);
    ProgramCommands commands = below ? commands_of(root, below) : (ProgramCommands){0};
    bool is_astray = below && !commands.count;
    if (!commands.count) PUSH(commands, root);
    EACH (directive, block) {
        if (directive->id == DIRECTIVE_COMMAND)
            commands = named_commands(root, directive), is_astray = false;
        else if (directive->id == DIRECTIVE_NEVER && !directive->arguments.count && is_astray)
            error_at(directive->at,
                     "'%s' handles no command that was found; put 'command NAME' before 'never', or name an "
                     "option after it",
                     below->name);
        else if (directive->spec->places == PLACE_PROGRAM || directive->id == DIRECTIVE_SKIP ||
                 directive->id == DIRECTIVE_TIMEOUT)
            EACH (command, commands) PUSH(command->directives, directive);
        else
            error_at(directive->at, "'%s' does not describe a command line", directive->spec->name);
    }
}

static void distribute(ProgramCommand *root, Unit *unit, GHashTable *seen) {
    Directives block = {0};
    Comments comments = unit_comments(unit);
    for (size_t i = 0; i < comments.count; i++) {
        const Comment *comment = comments.items[i];
        bool broken = false;
        if (g_hash_table_add(seen,
                             (gpointer)pool_format("%s:%zu", comment->at.file->path, comment->at.offset)))
            EACH (directive, directives_in_comment(comment->at, comment->length, &broken))
                PUSH(block, directive);
        if (i + 1 < comments.count && comments.items[i + 1]->continues) continue;
        take_block(root, block, comment, unit);
        block = (Directives){0};
    }
}

static void declare_option(ProgramCommand *command, const Directive *directive) {
    const Argument *value = directive_keyed(directive, "value"),
                   *optional = directive_keyed(directive, "optional");
    ProgramOption option = {.takes = value ? TAKES_VALUE : optional ? TAKES_OPTIONAL : TAKES_NOTHING};
    if (value && optional) error_at(optional->key_at, "'value=' excludes 'optional='");
    Names spellings = directive_texts(directive, 0);
    for (size_t i = 0; i < spellings.count; i++)
        if (!option_spell(&option, spellings.items[i]) || (i && !(option.name && option.letter))) {
            error_at(directive_positional(directive, i)->at,
                     "an option has a letter such as -l, a name such as --label, or one of each");
            return;
        }
    ProgramOption *added = option_add(command, option);
    added->takes = option.takes;
    if (value || optional) added->hints = (value ? value : optional)->text;
    if (!command->parser) command->parser = "directives";
    command->reads_long_options |= option.name && !same(command->parser, "getopt");
}

typedef LIST(ProgramOption *) Options;

/* In the command and those beneath it, with their other spellings. None is an error. */
static Options options_named(ProgramCommand *command, const Argument *argument) {
    Options found = {0};
    Names known = {0};
    EACH (member, command_family(command)) {
        const ProgramOption *named = option_find(member, argument_text(argument));
        EACH (option, member->options) {
            PUSH(known, option_spelling(option));
            if (named && (option == named || (named->meaning && same(option->meaning, named->meaning))))
                PUSH(found, option);
        }
    }
    if (!found.count)
        error_at(argument->at, "unknown option '%s'%s", argument_text(argument),
                 known.count ? nearest_hint(argument_text(argument), known) : "; declare it with 'option'");
    return found;
}

static void forbid_command(ProgramCommand *command, const Argument *argument) {
    ProgramCommand *named = NULL;
    Names known = {0};
    size_t skipped = command->word ? strlen(command_path(command, " ")) + 1 : 0;
    EACH (member, command_family(command)) {
        if (member == command) continue;
        PUSH(known, command_path(member, " ") + skipped);
        if (same(known.items[known.count - 1], argument_text(argument))) named = member;
    }
    if (named)
        named->is_never = true;
    else
        error_at(argument->at, "unknown command '%s'%s", argument_text(argument),
                 known.count ? nearest_hint(argument_text(argument), known) : "; declare it with 'command'");
}

static void forbid(ProgramCommand *command, const Directive *directive) {
    command->is_never |= !directive->arguments.count;
    EACH (argument, directive->arguments) {
        if (*argument_text(argument) != '-')
            forbid_command(command, argument);
        else
            EACH (option, options_named(command, argument))
                EACH (member, command_family(command))
                    if (option_find(member, option_spelling(option)) == option) option_forbid(member, option);
    }
}

static void give_values(ProgramCommand *command, const Directive *directive) {
    Options options = options_named(command, directive->arguments.items[0]);
    bool is_taken = !options.count;
    EACH (option, options) {
        if (option->takes == TAKES_NOTHING) continue;
        option->values = directive_texts(directive, 1);
        is_taken = option->has_own_values = true;
    }
    if (!is_taken)
        error_at(directive->arguments.items[0]->at, "'%s' takes no value", directive_word(directive));
}

static void require(ProgramCommand *command, const Directive *directive) {
    EACH (argument, directive->arguments) {
        options_named(command, argument);
        EACH (member, command_family(command)) {
            ProgramOption *option = option_find(member, argument_text(argument));
            if (option) option->is_required = true;
        }
    }
}

static void check_statuses(const Directive *directive) {
    EACH (argument, directive->arguments)
        if (argument->key && g_ascii_strtoull(argument->text, NULL, 10) > MAX_EXIT_STATUS)
            error_at(argument->at, "an exit status is at most %d", MAX_EXIT_STATUS);
}

static void check_pattern(const Argument *argument) {
    regex_t pattern;
    char why[128] = "it matches the empty text";
    int problem = regcomp(&pattern, argument_text(argument), REG_EXTENDED | REG_NEWLINE);
    if (problem) regerror(problem, &pattern, why, sizeof why);
    if (problem || regexec(&pattern, "", 0, NULL, 0) == 0)
        error_at(argument->at, "'scrub' needs an extended regular expression: %s", why);
    if (!problem) regfree(&pattern);
}

static void check_file_name(const Argument *argument) {
    const char *name = argument_text(argument), *framed = pool_format("/%s/", name);
    if (strstr(framed, "//") || strstr(framed, "/../") || g_str_has_suffix(framed, "/./"))
        error_at(argument->at, "'%s' does not name a file inside the run's directory", name);
}

/* Else the text would end at a NUL, or lose a backslash, without a word. */
static void check_escapes(const Argument *argument) {
    if (*argument->text != '"') return;
    for (const char *at = argument->text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        if (at[1] == '0' && MIN(strspn(at + 1, "01234567"), 3) == MIN(strspn(at + 1, "0"), 3))
            error_at(argument->at, "a text cannot hold a NUL");
        else if (!strchr("bfnrtv\\\"'?01234567", at[1]))
            error_at(argument->at, "unknown escape '\\%c'; write a backslash as '\\\\', and a byte in octal",
                     at[1]);
    }
}

static void apply(ProgramCommand *command, const Directive *directive) {
    EACH (argument, directive->arguments) check_escapes(argument);
    const Argument *first = directive_positional(directive, 0);
    switch (directive->id) {
    case DIRECTIVE_NEVER: forbid(command, directive); break;
    case DIRECTIVE_VALUES: give_values(command, directive); break;
    case DIRECTIVE_REQUIRED: require(command, directive); break;
    case DIRECTIVE_EXITS:
    case DIRECTIVE_GOLDEN: check_statuses(directive); break;
    case DIRECTIVE_SCRUB: check_pattern(first); break;
    case DIRECTIVE_INPUT_FILE: check_file_name(first); break;
    case DIRECTIVE_SKIP:
        if (!words_contain(SMOKE_CHECKS, first->text))
            error_at(first->at, "unknown check '%s'%s", first->text,
                     nearest_hint(first->text, words_split(SMOKE_CHECKS)));
        break;
    default: break;
    }
}

void apply_program_directives(ProgramCommand *root, Units units) {
    GHashTable *seen = pool_names();
    EACH (unit, units) distribute(root, unit, seen);
    ProgramCommands commands = command_family(root);
    EACH (command, commands) {
        directives_check_composition(command->directives);
        EACH (directive, command->directives)
            if (directive->id == DIRECTIVE_OPTION) declare_option(command, directive);
    }
    EACH (command, commands)
        EACH (directive, command->directives) apply(command, directive);
}
