/* Keeps what `never` names out of every run, however it is spelt or reached. */
#include "resolve/program_steps.h"

#include "support/diagnostic.h"
#include "support/words.h"

void option_forbid(const ProgramCommand *command, ProgramOption *named) {
    EACH (option, command->options)
        option->is_never |=
            option == named || (named->effect && names_contain(option->effects, named->effect));
}

/* getopt goes on after a letter that it does not know. */
static bool has_in_cluster(const ProgramCommand *command, const ProgramOption *option, const char *word) {
    for (const char *c = word + 1; *c; c++) {
        const ProgramOption *known = option_find(command, pool_format("-%c", *c));
        if (known && (known == option || known->takes != TAKES_NOTHING)) return known == option;
    }
    return false;
}

static bool abbreviates(const ProgramCommand *command, const ProgramOption *option, const char *word) {
    const char *name = pool_span(word, strcspn(word, "="));
    const ProgramOption *exact = option_find(command, pool_format("--%s", name));
    return exact ? exact == option : *name && option->name && g_str_has_prefix(option->name, name);
}

static bool may_spell(const ProgramCommand *command, const ProgramOption *option, const char *word) {
    if (*word != '-' || !word[1]) return false;
    bool is_long = word[1] == '-', is_letter = !word[2] && option_find(command, word);
    if (is_long && abbreviates(command, option, word + 2)) return true;
    if (same(command->parser, "getopt_long_only") && !is_letter && abbreviates(command, option, word + 1))
        return true;
    return (!is_long || same(command->parser, "getopt")) && has_in_cluster(command, option, word);
}

static bool is_forbidden_option(const ProgramCommand *command, const char *word) {
    EACH (option, command->options)
        if (option->is_never && may_spell(command, option, word)) return true;
    return false;
}

static bool is_forbidden_here_or_above(const ProgramCommand *command, const char *word) {
    return is_forbidden_option(command, word) ||
           (command->parent && is_forbidden_here_or_above(command->parent, word));
}

void refuse_forbidden_words(const ProgramCommand *command, const Directive *directive, size_t first) {
    EACH (word, directive_texts(directive, first)) {
        bool is_never = is_forbidden_here_or_above(command, word);
        EACH (child, command->children)
            if (same(child->word, word)) is_never |= (command = child)->is_never;
        if (is_never) error_at(directive->at, "'%s' must never be run", word);
    }
}

static bool are_one(const ProgramCommand *one, const ProgramCommand *other) {
    return (one->handler && one->handler == other->handler) ||
           (one->function && other->function && same(one->function->key, other->function->key));
}

static bool calls(const ProgramCommand *command, const Code *function) {
    EACH (call, command->calls)
        if (same(call->key, function->key)) return true;
    return false;
}

void spread_never(ProgramCommands commands) {
    ProgramCommands named = {0};
    EACH (command, commands)
        if (command->is_never && command->word) PUSH(named, command);
    EACH (command, commands) {
        command->is_never |= command->parent && command->parent->word && command->parent->is_never;
        EACH (forbidden, named) {
            command->is_never |= are_one(command, forbidden);
            if (forbidden->function && calls(command, forbidden->function))
                command->danger =
                    pool_format("it calls %s, which must never be run", forbidden->function->text);
        }
        /* To plain getopt, a `--version` that does not come first is a cluster of letters. */
        EACH (option, command->options)
            if (option->name && same(command->parser, "getopt"))
                option->is_never |= is_forbidden_option(command, option_spelling(option));
    }
}
