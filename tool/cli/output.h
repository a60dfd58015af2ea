/* Writing files: all of them or none, only when changed, and never over a file of the user's. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "support/pool.h"

typedef struct {
    const char *path;
    const GString *text;
    bool is_depfile; /* it has no room for a banner, and is rewritten each time */
} Output;

typedef LIST(Output) Outputs;

/* These report what goes wrong, and then return false. */
bool outputs_write(Outputs outputs);
bool outputs_check(Outputs outputs); /* that each is already as it would be written */
bool print_text(const char *text);

/* In Make's syntax, which Ninja reads too. */
const GString *depfile_text(const char *target, Names prerequisites);

#endif
