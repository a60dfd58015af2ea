/* A program's functions and variables as plain trees, as far as finding its command line needs them. */
#ifndef SCAN_CODE_H
#define SCAN_CODE_H

#include "scan/unit.h"

typedef enum {
    CODE_OTHER,
    CODE_FUNCTION, /* its parameters, then its body */
    CODE_PARAMETER,
    CODE_VARIABLE, /* its initialiser, if it has one */
    CODE_REFERENCE,
    CODE_CALL, /* its arguments; the name is "" for a call through a pointer */
    CODE_STRING,
    CODE_NUMBER, /* any integer constant, and a null pointer */
    CODE_ARRAY,  /* an initialiser */
    CODE_RECORD,
    CODE_SUBSCRIPT,
    CODE_BLOCK,
    CODE_IF, /* the condition, then the branches */
    CODE_SWITCH,
    CODE_CASE, /* the value, then the first statement */
    CODE_DEFAULT,
    CODE_BREAK,
    CODE_JUMP, /* return or goto */
} CodeKind;

typedef struct Code Code;
typedef LIST(const Code *) Codes;

/* Parentheses, casts and `&` are left out. */
struct Code {
    CodeKind kind;
    const char *text;  /* a name, a string, or the name of a record's type; otherwise "" */
    const char *key;   /* of what is defined, referred to or called: the same in every file */
    const char *field; /* the one that this initialises, in a record */
    long long number;
    bool is_words; /* its type could be that of argv, or of a pointer to argv */
    Location at;
    Codes parts;
};

/* Like unit_parse, with the bodies of functions. */
Unit *unit_parse_source(const char *path, Names flags);

/* Adds the functions and initialised variables of the unit, local ones too, to `definitions` by their keys.
 * Those of system headers are left out. */
void unit_read_code(Unit *unit, GHashTable *definitions);

#define CODE_EXTERNAL "c:@" /* how the key of what is not static begins */
#define CODE_MAIN CODE_EXTERNAL "F@main"

#endif
