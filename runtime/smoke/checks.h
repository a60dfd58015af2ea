/* The checks of a command, and how they compose and judge a run. */
#ifndef TK_SMOKE_CHECKS_H
#define TK_SMOKE_CHECKS_H

#include "smoke/run.h"

void tk_smoke_help(const tk_smoke *smoke);
void tk_smoke_unknown_option(const tk_smoke *smoke);
void tk_smoke_missing_argument(const tk_smoke *smoke);
void tk_smoke_pairs(const tk_smoke *smoke);
void tk_smoke_golden(const tk_smoke *smoke);

/* An option as it is written once. */
typedef struct tk_use {
    const tk_smoke_command *place; /* it follows this command's word */
    const tk_smoke_option *option;
    const char *spelling;
    const char *value; /* may be NULL */
} tk_use;

static inline bool tk_smoke_is_option(const tk_smoke_option *option) {
    return option->name || option->letter;
}

static inline const char *tk_smoke_spelling(const tk_smoke_option *option) {
    return option->name ? option->name : option->letter;
}

/* The program and the command's words, each followed by its required options and then by its `uses`. */
tk_line tk_smoke_compose(const tk_smoke *smoke, const tk_use *uses, size_t count);

/* The same up to the command's own word, without its required options. */
tk_line tk_smoke_compose_bare(const tk_smoke *smoke);

/* Runs the command with nothing but what it needs, and says which operands that took. */
tk_outcome tk_smoke_run_plain(const tk_smoke *smoke, const char *const **operands);

/* Appends `program/command/...`. */
void tk_smoke_path(const tk_smoke_command *command, tk_text *into);

/* Whether the status is one of the declared ones, or none is declared. */
bool tk_smoke_allows(const int *statuses, int status);

/* Fails the test with the command line, what is wrong with its run, its output, and how to repeat it. */
void tk_smoke_fail(const tk_smoke *smoke, const tk_outcome *outcome, const char *format, ...) TK_PRINTF(3, 4);

/* Adds how to repeat the run to any failure of the test. */
void tk_smoke_hint_run(const tk_smoke *smoke, const tk_outcome *outcome);

/* Fails the test if the run crashed or did not end. */
void tk_smoke_expect_exit(const tk_smoke *smoke, const tk_outcome *outcome);

/* Appends the command line as a person would say it. */
void tk_smoke_spell(const tk_smoke *smoke, tk_line line, tk_text *into);

/* A stream with its paths, its times and the matches of the command's scrubbers replaced. */
tk_text *tk_smoke_scrub(const tk_smoke *smoke, const tk_outcome *outcome, int stream);

/* Replaces each occurrence of `old`. */
void tk_smoke_replace(tk_text *text, const char *old, const char *replacement);

#endif
