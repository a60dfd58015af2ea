/* The steps from a program's code to its checks, and what they share. */
#ifndef RESOLVE_PROGRAM_STEPS_H
#define RESOLVE_PROGRAM_STEPS_H

#include "resolve/program.h"

/* A function as one chain of calls reaches it. */
typedef struct Frame {
    GHashTable *definitions;
    const Code *body, *call;
    const struct Frame *caller;
    bool has_words; /* argv was handed down all the way */
    unsigned depth;
    const Code *table; /* of the commands beneath, if the row that led here refers to one */
} Frame;

/* What `code` stands for: a variable's initialiser, a parameter's argument, a function. Never NULL. */
const Code *code_value(const Frame *frame, const Code *code);

/* The same for a field of a record, or an argument of a call. One that is left out is the number zero. */
const Code *code_field(const Frame *frame, const Code *record, const char *field);
const Code *code_argument(const Frame *frame, const Code *call, size_t index);

/* Adds the nodes of this kind in `code`, itself included. */
void code_collect(const Code *code, CodeKind kind, Codes *into);

/* Its names and strings, each after a space. */
const char *code_words(const Code *code);

/* Whether `text` holds one of these words, in any case; and holds it between other characters than letters.
 */
bool text_mentions(const char *text, const char *words);
bool text_has_word(const char *text, const char *words);

/* A call such as strcmp on a word of argv. */
typedef struct {
    const char *word;  /* NULL if the call is none */
    const Code *index; /* NULL for `*argv` */
} Comparison;

Comparison read_comparison(const Frame *frame, const Code *call);

/* The program and the commands beneath it, with their options. */
ProgramCommand *find_commands(GHashTable *definitions);
ProgramCommand *command_child(ProgramCommand *parent, const char *word, Location at); /* made if need be */

bool is_parser(const Code *call);
void read_parser(ProgramCommand *command, const Frame *frame, const Code *call);

/* What the parser's function does for the options that were just read. */
void read_getopt_cases(ProgramCommand *command, const Frame *frame, const char *letters);
void read_argp_case(ProgramOption *option, const Frame *frame, const Code *parser);
const char *meaning_of(long long key);
const char *effect_of_storing(const Code *place, long long value);

/* Adds the options of a table of getopt_long, argp or GOption. False if it is none of those. */
bool read_option_table(ProgramCommand *command, const Frame *frame, const Code *table);

/* By `-l` or `--label`; NULL if there is none. */
ProgramOption *option_find(const ProgramCommand *command, const char *spelling);

/* Merges it with one of the same name or letter. */
ProgramOption *option_add(ProgramCommand *command, ProgramOption option);

/* Reads `-l` or `--label` into the option. False if it is neither. */
bool option_spell(ProgramOption *option, const char *spelling);

ProgramCommands command_family(ProgramCommand *command); /* itself and all beneath it */
void apply_program_directives(ProgramCommand *root, Units units);

/* Also those of the command's options that do what this one does. */
void option_forbid(const ProgramCommand *command, ProgramOption *named);

/* From the commands that `never` names to their aliases, callers and children. Parents come first. */
void spread_never(ProgramCommands commands);

/* Reports those of the directive's words, from the `first` on, that must never be run. */
void refuse_forbidden_words(const ProgramCommand *command, const Directive *directive, size_t first);

#define SMOKE_CHECKS "help unknown-option missing-argument pairs"

#endif
