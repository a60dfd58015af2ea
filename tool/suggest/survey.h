/* A library's own functions and constants, indexed for guessing what they are for. */
#ifndef SUGGEST_SURVEY_H
#define SUGGEST_SURVEY_H

#include "scan/unit.h"

typedef struct {
    const char *name;
    const char *words; /* the name in snake case, without an ending such as _r, _v2 or _entry */
    const CType *type;
    Names parameters; /* in snake case; "" where there is no name */
    bool is_member;   /* of the struct that its first parameter points to */
} Function;

typedef LIST(const Function *) Functions;

/* The functions that have to do with one struct, or with one of the library's names for an integer. */
typedef struct {
    const CType *type; /* as the first of them has it */
    Functions takers, givers;
} Handle;

typedef struct {
    Unit *unit;
    Functions functions;
    Names constants;
    const char *error_variable; /* the library's own errno; NULL if it has none */
    LIST(const Handle *) handles;
    GHashTable *handle_by_core, *files, *constants_by_parts;
} Survey;

/* Of the header itself or, if that declares no function, of those that it includes and that are named after
 * it. With `wanted`, of the files in which a function takes that struct. */
const Survey *survey_read(Unit *unit, const CType *wanted);

/* NULL if the type is no handle. */
const Handle *survey_handle(const Survey *survey, const CType *type);

/* The constants that hold one of `parts` in lower case, underscores aside. */
Names survey_constants(const Survey *survey, const char *parts);

/* The fields of a struct that is only a pointer to bytes and a length. False for any other type. */
bool is_carrier(const CType *type, const char **pointer, const char **length);

/* As the callee has it; NULL past the last. */
const CType *function_parameter(const Function *function, size_t index);

/* The place of the first of `endings` that the function's words end with, from 1; or else zero. */
size_t function_ending(const Function *function, const char *endings);

/* Whether one of the words of a name in snake case is among `words`; whether any of `parts` is in `text`. */
bool has_word(const char *name, const char *words);
bool has_part(const char *text, const char *parts);

#endif
