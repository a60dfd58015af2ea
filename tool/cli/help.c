/* Help, from the tables of commands, options and directives. */
#include "cli/commands.h"

#include "cli/manual.h"
#include "cli/output.h"
#include "directive/vocabulary.h"
#include "support/words.h"

static ExitStatus show(const GString *text) { return print_text(text->str) ? EXIT_DONE : EXIT_FAULT; }

static void describe(GString *text, const DirectiveSpec *spec) {
    g_string_append_printf(text, "%s%s%s\n    %s.\n", spec->name, *spec->usage ? " " : "", spec->usage,
                           spec->summary);
    for (const ArgumentRule *rule = spec->arguments; rule->kind; rule++) {
        if (rule->choices && !same(rule->noun, "word"))
            g_string_append_printf(text, "    The %s is one of: %s\n", rule->noun, rule->choices);
        if (same(rule->keys, STATUS_CLASSES))
            g_string_append_printf(text, "    The class is one of: %s\n", rule->keys);
    }
}

ExitStatus print_help(const Command *command) {
    GString *text = pool_text();
    if (!command) {
        g_string_append(
            text, "usage: testkit COMMAND [OPTION...] ...\n       testkit --help | --version\n\nCommands:\n");
        for (size_t i = 0; i < command_count; i++)
            g_string_append_printf(text, "  %-10s %s\n", commands[i].name, commands[i].summary);
        return show(g_string_append(text, "\nExit status: " EXIT_STATUSES "\n"));
    }
    g_string_append_printf(text, "usage: testkit %s [OPTION...] %s\n\n%s.\n\nOptions:\n", command->name,
                           command->operands, command->summary);
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &options[id];
        if (!(command->options & 1ULL << id)) continue;
        const char *letter = option->letter ? pool_format("-%c,", option->letter) : "";
        g_string_append_printf(text, "  %-3s %-22s %s\n", letter,
                               pool_format("--%s %s", option->name, option->value ? option->value : ""),
                               option->help);
    }
    const DirectiveSpec *namesake = vocabulary_find(command->name);
    if (namesake) describe(g_string_append(text, "\nThe directive:\n"), namesake);
    return show(text);
}

Names help_topics(void) {
    Names topics = vocabulary_names();
    PUSH(topics, "directives");
    EACH (name, command_names()) PUSH(topics, name);
    return topics;
}

ExitStatus run_help(const Invocation *invocation) {
    bool man = invocation->values[OPTION_MAN], completion = invocation->values[OPTION_COMPLETION];
    if (invocation->operands.count + man + completion > 1 || invocation->flags.count)
        return usage_error(invocation->command, "'help' takes one topic");
    if (man) return show(manual_page());
    if (completion) return show(bash_completion());
    const char *topic = invocation->operands.count ? invocation->operands.items[0] : NULL;
    if (!topic || command_find(topic)) return print_help(topic ? command_find(topic) : NULL);
    GString *text = pool_text();
    for (size_t i = 0; i < DIRECTIVE_COUNT; i++)
        if (same(topic, "directives") || same(topic, vocabulary[i].name)) describe(text, &vocabulary[i]);
    if (text->len) return show(text);
    return usage_error(invocation->command, "unknown topic '%s'%s", topic,
                       nearest_hint(topic, help_topics()));
}
