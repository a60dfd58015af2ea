/* Writing files: all of them or none, only when changed, and never over a file of the user's. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "support/pool.h"

/* How a file that is already there is known to be testkit's own. */
typedef enum {
    OUTPUT_SOURCE,         /* by its banner */
    OUTPUT_DEPFILE,        /* by its form; it is rewritten each time */
    OUTPUT_LINKER_OPTIONS, /* by its first option */
    OUTPUT_PAGE,           /* the caller has read it, and kept what the user wrote */
    OUTPUT_SCAFFOLD,       /* it never is: the user has been asked to edit it */
} OutputKind;

typedef struct {
    const char *path;
    const GString *text;
    OutputKind kind;
} Output;

typedef LIST(Output) Outputs;

/* These report what goes wrong, and then return false. */
bool outputs_write(Outputs outputs);
bool outputs_check(Outputs outputs); /* that each is already as it would be written */
bool print_text(const char *text);

/* In Make's syntax, which Ninja reads too. */
const GString *depfile_text(const char *target, Names prerequisites);

#endif
