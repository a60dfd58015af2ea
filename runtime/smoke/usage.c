/* The checks that help works, and that wrong usage is refused on standard error. */
#include "smoke/checks.h"

#include <string.h>

#define STRANGER "testkit-unknown"

static bool prints(const tk_outcome *outcome, const char *text) {
    return strcasestr(tk_text_string(&outcome->streams[TK_OUT]), text) ||
           strcasestr(tk_text_string(&outcome->streams[TK_ERR]), text);
}

/* `word`, if there is one, counts as the stranger that `other` was given in its place. */
static bool are_alike(const tk_smoke *smoke, const tk_outcome *one, const tk_outcome *other,
                      const char *word) {
    bool alike = one->end == other->end && one->status == other->status;
    for (int stream = 0; stream < TK_STREAMS; stream++) {
        tk_text *left = tk_smoke_scrub(smoke, one, stream), *right = tk_smoke_scrub(smoke, other, stream);
        if (word) tk_smoke_replace(right, STRANGER, word);
        alike &= strcmp(tk_text_string(left), tk_text_string(right)) == 0;
    }
    return alike;
}

/* A table of commands may serve a prompt or a protocol, and not the command line. */
static void skip_unless_command(const tk_smoke *smoke, const tk_outcome *outcome) {
    if (!smoke->command->parent) return;
    tk_line line = {0};
    size_t own = tk_smoke_compose_bare(smoke).count - 1;
    for (size_t i = 0; i < outcome->line.count; i++)
        tk_line_add(smoke->t, &line, i == own ? STRANGER : outcome->line.items[i]);
    tk_outcome stranger = tk_smoke_run(smoke, line);
    if (are_alike(smoke, outcome, &stranger, smoke->command->word))
        tk_skip(smoke->t, "the program treats '%s' like any other word; if it is no command, add 'never %s'",
                smoke->command->word, smoke->command->word);
}

static bool looks_like_help(const tk_smoke *smoke, const tk_outcome *outcome) {
    if (prints(outcome, "unrecognized option") || prints(outcome, "invalid option")) return false;
    bool names_option = false;
    for (const tk_smoke_option *option = smoke->command->options; tk_smoke_is_option(option); option++)
        names_option |= !option->is_help && (prints(outcome, tk_smoke_spelling(option)) ||
                                             (option->letter && prints(outcome, option->letter)));
    return names_option || prints(outcome, "usage") || prints(outcome, "options");
}

/* Many programs answer with the usage that they print for a mistake, and with its status. */
static void ask_for_help(const tk_smoke *smoke, const char *spelling) {
    const int *statuses = smoke->command->help_statuses;
    tk_line line = tk_smoke_compose_bare(smoke);
    tk_line_add(smoke->t, &line, spelling);
    tk_outcome outcome = tk_smoke_run(smoke, line);
    bool is_silent = !outcome.streams[TK_OUT].length && !outcome.streams[TK_ERR].length;
    bool is_accepted = statuses ? tk_smoke_allows(statuses, outcome.status)
                                : !outcome.status || looks_like_help(smoke, &outcome);
    if (outcome.end == TK_RUN_EXITED && !is_silent && is_accepted) return;
    if (outcome.end != TK_RUN_CRASHED) skip_unless_command(smoke, &outcome);
    tk_smoke_expect_exit(smoke, &outcome);
    if (is_silent) tk_smoke_fail(smoke, &outcome, "prints no help");
    if (statuses) tk_smoke_fail(smoke, &outcome, "exits with %d, which 'exits help=' lacks", outcome.status);
    if (smoke->command->has_commands && prints(&outcome, "command"))
        tk_skip(smoke->t, "it wants a command before %s; to judge it, add 'exits help=0'", spelling);
    tk_smoke_fail(smoke, &outcome, "exits with %d, and prints no help", outcome.status);
}

void tk_smoke_help(const tk_smoke *smoke) {
    for (const tk_smoke_option *option = smoke->command->options; tk_smoke_is_option(option); option++) {
        if (option->is_help && option->name) ask_for_help(smoke, option->name);
        if (option->is_help && option->letter) ask_for_help(smoke, option->letter);
    }
}

static void expect_refusal(const tk_smoke *smoke, const tk_outcome *outcome, const char *mistake) {
    const int *statuses = smoke->command->usage_statuses;
    bool is_refused = statuses ? tk_smoke_allows(statuses, outcome->status) : outcome->status;
    if (outcome->end == TK_RUN_EXITED && is_refused && outcome->streams[TK_ERR].length) return;
    if (outcome->end != TK_RUN_CRASHED) skip_unless_command(smoke, outcome);
    tk_smoke_expect_exit(smoke, outcome);
    if (!outcome->status && !is_refused) tk_smoke_fail(smoke, outcome, "exits with 0 despite %s", mistake);
    if (!is_refused)
        tk_smoke_fail(smoke, outcome, "exits with %d, which 'exits usage=' lacks", outcome->status);
    tk_smoke_fail(smoke, outcome, "refuses %s without a word on standard error", mistake);
}

/* With operands, so that it is not their lack that gets refused. */
void tk_smoke_unknown_option(const tk_smoke *smoke) {
    const char *const *operands = NULL;
    tk_outcome plain = tk_smoke_run_plain(smoke, &operands);
    bool is_told_apart = smoke->command->has_commands;
    for (const char *const *unknown = smoke->command->unknown; *unknown; unknown++) {
        tk_line line = tk_smoke_compose(smoke, NULL, 0);
        tk_line_add(smoke->t, &line, *unknown);
        tk_line_add_all(smoke->t, &line, operands);
        tk_outcome outcome = tk_smoke_run(smoke, line);
        expect_refusal(smoke, &outcome, "an unknown option");
        is_told_apart |= !are_alike(smoke, &outcome, &plain, NULL);
    }
    if (!is_told_apart)
        tk_skip(smoke->t, "it fails in the same way without the option; add 'operands' or 'required'");
}

static void leave_out_argument(const tk_smoke *smoke, const tk_smoke_option *option, const char *spelling) {
    tk_use use = {smoke->command, option, spelling, NULL};
    tk_outcome outcome = tk_smoke_run(smoke, tk_smoke_compose(smoke, &use, 1));
    if (smoke->command->may_default_values && outcome.end == TK_RUN_EXITED && !outcome.status) return;
    expect_refusal(smoke, &outcome, "a missing argument");
}

void tk_smoke_missing_argument(const tk_smoke *smoke) {
    for (const tk_smoke_option *option = smoke->command->options; tk_smoke_is_option(option); option++) {
        if (option->takes != TK_SMOKE_VALUE) continue;
        if (option->name) leave_out_argument(smoke, option, option->name);
        if (option->letter) leave_out_argument(smoke, option, option->letter);
    }
}
