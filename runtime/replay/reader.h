/* Reads a trace, a line at a time. */
#ifndef TK_REPLAY_READER_H
#define TK_REPLAY_READER_H

#include "core/test.h"

#include <jansson.h>
#include <stdio.h>
#include <testkit/tables.h>

typedef struct tk_line_place {
    off_t offset;
    size_t number;
} tk_line_place;

/* What to read. */
typedef struct tk_reading {
    const char *path;            /* and its name in messages */
    int descriptor;              /* read in its place, unless zero */
    const tk_line_place *places; /* if set, only these lines of a file */
    size_t place_count;
} tk_reading;

typedef struct tk_reader {
    tk_test *t;
    tk_reading reading;
    const tk_interface *interface;
    FILE *file;
    char *text;
    size_t capacity, next_place;
    off_t end;           /* of the last line */
    tk_line_place place; /* of the same */
    json_t *line;
    bool has_header, is_ours; /* the last header names the interface */
    bool is_renamed;          /* by a former name */
    size_t cut_line;          /* the last, if it was cut off */
    char stranger[64];        /* another interface that a header has named */
} tk_reader;

/* The test owns it. A file that cannot be read fails the test, as does any damage later. */
tk_reader *tk_reader_open(tk_test *t, const tk_interface *interface, tk_reading reading);

/* The next line about the interface, or NULL. It lasts until the one after. */
json_t *tk_reader_next(tk_reader *reader);

/* Fails the test, and blames the current line. */
_Noreturn void tk_reader_refuse(tk_reader *reader, const char *format, ...) TK_PRINTF(2, 3);

/* A member of the current line, which if present must have that type. */
json_t *tk_reader_member(tk_reader *reader, const char *name, json_type type);
const char *tk_reader_text(tk_reader *reader, const char *name);
size_t tk_reader_size(tk_reader *reader, const char *name);
bool tk_reader_flag(tk_reader *reader, const char *name);

/* The current line's method, under any of its names. NULL if the interface has dropped it. */
const tk_method *tk_reader_method(tk_reader *reader);
tk_status tk_reader_status(tk_reader *reader);

/* Compact, and cut short if it is long. */
void tk_json_show(tk_text *into, const json_t *value);

#endif
