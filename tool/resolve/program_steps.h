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
} Frame;

/* What `code` stands for: a variable's initialiser, a parameter's argument, a function. Never NULL. */
const Code *code_value(const Frame *frame, const Code *code);

/* The same for a field of a record, or an argument of a call. One that is left out is the number zero. */
const Code *code_field(const Frame *frame, const Code *record, const char *field);
const Code *code_argument(const Frame *frame, const Code *call, size_t index);

/* Adds the nodes of this kind in `code`, itself included. */
void code_collect(const Code *code, CodeKind kind, Codes *into);

/* Whether `text` holds one of these words, in any case; and holds it between other characters than letters.
 */
bool text_mentions(const char *text, const char *words);
bool text_has_word(const char *text, const char *words);

/* The string that a call such as strcmp compares a word of argv with; otherwise NULL. */
const char *compared_word(const Frame *frame, const Code *call);

/* The program and the commands beneath it, with their options. */
ProgramCommand *find_commands(GHashTable *definitions);
ProgramCommand *command_child(ProgramCommand *parent, const char *word, Location at); /* made if need be */

bool is_parser(const Code *call);
void read_parser(ProgramCommand *command, const Frame *frame, const Code *call);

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

#define SMOKE_CHECKS "help unknown-option missing-argument pairs"

#endif
