/* Composes command lines. */
#include "smoke/checks.h"

#include <string.h>

static void add_use(tk_test *t, tk_line *line, tk_use use) {
    if (use.value && use.option->takes == TK_SMOKE_OPTIONAL_VALUE) {
        tk_text *joined = tk_smoke_text(t);
        tk_text_format(joined, "%s%s%s", use.spelling, use.spelling[1] == '-' ? "=" : "", use.value);
        tk_line_add(t, line, joined->data);
        return;
    }
    tk_line_add(t, line, use.spelling);
    if (use.value) tk_line_add(t, line, use.value);
}

static void add_options(tk_test *t, tk_line *line, const tk_smoke_command *command, const tk_use *uses,
                        size_t count) {
    for (const tk_smoke_option *option = command->options; tk_smoke_is_option(option); option++) {
        bool is_needed = option->is_required;
        for (size_t i = 0; i < count; i++) is_needed &= uses[i].option != option;
        if (is_needed)
            add_use(t, line,
                    (tk_use){command, option, tk_smoke_spelling(option),
                             option->values ? *option->values : NULL});
    }
    for (size_t i = 0; i < count; i++)
        if (uses[i].place == command) add_use(t, line, uses[i]);
}

static tk_line lead_up_to(const tk_smoke *smoke, const tk_smoke_command *command, const tk_use *uses,
                          size_t count) {
    tk_line line = {0};
    if (command->parent) {
        line = lead_up_to(smoke, command->parent, uses, count);
        add_options(smoke->t, &line, command->parent, uses, count);
    }
    tk_line_add(smoke->t, &line, command->parent ? command->word : smoke->program);
    return line;
}

tk_line tk_smoke_compose(const tk_smoke *smoke, const tk_use *uses, size_t count) {
    tk_line line = lead_up_to(smoke, smoke->command, uses, count);
    add_options(smoke->t, &line, smoke->command, uses, count);
    return line;
}

tk_line tk_smoke_compose_bare(const tk_smoke *smoke) { return lead_up_to(smoke, smoke->command, NULL, 0); }

static tk_outcome run_with(const tk_smoke *smoke, const char *const *operands) {
    tk_line line = tk_smoke_compose(smoke, NULL, 0);
    tk_line_add_all(smoke->t, &line, operands);
    return tk_smoke_run(smoke, line);
}

tk_outcome tk_smoke_run_plain(const tk_smoke *smoke, const char *const **operands) {
    static const char *const guesses[][3] = {{TK_SMOKE_INPUT}, {TK_SMOKE_INPUT, "./output"}};
    const tk_smoke_command *command = smoke->command;
    tk_outcome plain = run_with(smoke, *operands = command->operands);
    if (command->operands || command->has_commands || plain.end != TK_RUN_EXITED || !plain.status)
        return plain;
    if (command->ok_statuses && tk_smoke_allows(command->ok_statuses, plain.status)) return plain;
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++) {
        tk_outcome guessed = run_with(smoke, guesses[i]);
        if (guessed.end == TK_RUN_EXITED && guessed.status) continue;
        *operands = guesses[i];
        return guessed;
    }
    return plain;
}
