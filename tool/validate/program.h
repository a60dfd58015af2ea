/* Running other programs, never through a shell, and showing commands for the user to run. */
#ifndef VALIDATE_PROGRAM_H
#define VALIDATE_PROGRAM_H

#include "support/pool.h"

#define WORDS(...) words_of((const char *[]){__VA_ARGS__, NULL})
Names words_of(const char *const *words); /* up to a NULL */
Names words_plus(Names first, Names second);

enum { NOT_STARTED = -1 };

typedef struct {
    int status; /* as a shell gives it, or NOT_STARTED */
    const GString *output;
    const char *complaint; /* its standard error, or why it did not start */
} Outcome;

/* `input` may be NULL. */
Outcome program_capture(Names command, const GString *input);

/* Lets it print for itself. False if it fails, and with an error if it does not start. */
bool program_run(Names command);

const char *shell_spelling(Names command);

/* The command that has CMake's or Meson's build tree make a target. */
Names build_command(const char *build_directory, const char *target);

#endif
