/* A program's command line: its commands, their options, and the smoke checks of each. */
#ifndef RESOLVE_PROGRAM_H
#define RESOLVE_PROGRAM_H

#include "directive/directive.h"
#include "scan/code.h"

typedef enum { TAKES_NOTHING, TAKES_OPTIONAL, TAKES_VALUE } Takes;

typedef struct {
    const char *name; /* without its dashes; NULL if it has only a letter */
    char letter;
    Takes takes;
    const char *meaning; /* equal for the options of a command that do the same; may be NULL */
    const char *hints;   /* words that the source has for it and its value */
    const char *effect;  /* what it does: the first statement of its case, or what it stores; may be NULL */
    Names effects;       /* all that it does, which may include another option's effect */
    Names values;        /* none, for one that takes a value, if a guess would be rash */
    bool is_help, is_required, is_never, has_own_values;
} ProgramOption;

typedef struct {
    const char *name, *skipped;
    bool waived;
    Location at;
    const Directive *golden;
} SmokeCheck;

typedef struct ProgramCommand ProgramCommand;
typedef LIST(ProgramCommand *) ProgramCommands;

struct ProgramCommand {
    const char *word; /* NULL for the program itself */
    ProgramCommand *parent;
    ProgramCommands children;
    Location at;
    const Code *handler;  /* a function or a branch; NULL if it is not known */
    const Code *function; /* the handler, or the function that the branch hands over to; may be NULL */
    Codes calls;          /* all that it makes, short of the commands beneath */
    LIST(ProgramOption *) options;
    const char *parser;    /* such as "getopt_long"; NULL if none was found */
    const char *doubt;     /* why the options may not be its own */
    const char *tolerance; /* why it need not refuse what it does not know */
    const char *danger;    /* why it may run what must never be run */
    bool reads_long_options, may_default_values, objects_to_missing_values, is_never;
    Directives directives;
    LIST(SmokeCheck) checks;
};

typedef struct {
    const char *name;
    ProgramCommands commands; /* the program first, and each before its children */
} Program;

typedef LIST(Unit *) Units;

/* Reports what is wrong; the result is then of no use. */
Program resolve_program(Units units, const char *name);

/* `remote add`, with this separator; "" for the program itself. */
const char *command_path(const ProgramCommand *command, const char *separator);
const char *option_spelling(const ProgramOption *option);

/* The command's own directives of this kind, then those of the commands above it. */
Directives command_inherits(const ProgramCommand *command, DirectiveId id);

/* The positional arguments from the `first` on, without their quotes. */
Names directive_texts(const Directive *directive, size_t first);

#endif
