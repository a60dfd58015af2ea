/* Shows what was understood of a program's command line. */
#include "emit/smoke.h"

#include "support/words.h"

static void explain_option(GString *text, const ProgramOption *option) {
    g_string_append(text, "  option ");
    if (option->letter && option->name) g_string_append_printf(text, "-%c ", option->letter);
    g_string_append(text, option_spelling(option));
    if (option->takes) g_string_append(text, option->takes == TAKES_VALUE ? " VALUE" : " [VALUE]");
    if (option->is_never)
        g_string_append(text, ": never run");
    else if (option->values.count)
        g_string_append_printf(text, ": %s%s", names_join(option->values, ", "),
                               option->has_own_values ? "" : " (a guess)");
    else if (option->takes)
        g_string_append_printf(text, ": no value is guessed; add 'values %s VALUE'", option_spelling(option));
    g_string_append(text, option->is_required ? "; required\n" : "\n");
}

const GString *explain_program(const Program *program) {
    GString *text = pool_text();
    EACH (command, program->commands) {
        g_string_append_printf(text, "%s%s%s%s (%s:%u)", text->len ? "\n" : "", program->name,
                               command->word ? " " : "", command_path(command, " "),
                               source_name(command->at.file), location_line(command->at));
        if (command->is_never)
            g_string_append(text, ": never run");
        else if (command->parser)
            g_string_append_printf(text, ": options from %s", command->parser);
        else
            g_string_append(text, ": no parser of options was found");
        g_string_append_c(text, '\n');
        EACH (option, command->options) explain_option(text, option);
        EACH (check, command->checks)
            g_string_append_printf(text, "  %s %s%s%s\n", check.skipped ? "skips" : "checks", check.name,
                                   check.skipped ? ": " : "", check.skipped ? check.skipped : "");
    }
    return text;
}
