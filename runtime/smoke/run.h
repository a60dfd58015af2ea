/* One run of the program under test. */
#ifndef TK_SMOKE_RUN_H
#define TK_SMOKE_RUN_H

#include "core/test.h"

#include <testkit/smoke_tables.h>

/* The file that each run finds in its directory. */
#define TK_SMOKE_INPUT "./input"

/* A check in progress. */
typedef struct tk_smoke {
    tk_test *t;
    const tk_smoke_command *command;
    const tk_smoke_check *check;
    const char *program; /* absolute */
    tk_time time_limit;  /* zero is none */
} tk_smoke;

/* Words that the test owns. It starts zeroed, and `items` ends with NULL. */
typedef struct tk_line {
    const char **items;
    size_t count, capacity;
} tk_line;

void tk_line_add(tk_test *t, tk_line *line, const char *word);
void tk_line_add_all(tk_test *t, tk_line *line, const char *const *words); /* which may be NULL */

typedef enum tk_run_end {
    TK_RUN_EXITED, /* also through a signal that asks for it, with 128 plus its number as the status */
    TK_RUN_CRASHED,
    TK_RUN_SPUN,    /* at the time limit it was computing */
    TK_RUN_WAITED,  /* at the time limit it was asleep */
    TK_RUN_FLOODED, /* at the time limit it was still printing */
} tk_run_end;

enum { TK_OUT, TK_ERR, TK_STREAMS };

/* The test owns all that it points to. */
typedef struct tk_outcome {
    tk_line line; /* the program first */
    tk_run_end end;
    int status; /* or the signal of a crash */
    tk_text *streams;
    bool is_cut;           /* a stream reached the cap */
    const char *directory; /* where it ran; gone by now */
} tk_outcome;

tk_smoke tk_smoke_begin(tk_test *t, const tk_smoke_command *command, const tk_smoke_check *check);

/* Runs the line in a fresh directory. Whatever it has left in its process group ends with it. */
tk_outcome tk_smoke_run(const tk_smoke *smoke, tk_line line);

/* An empty text that the test owns. */
tk_text *tk_smoke_text(tk_test *t);

/* Appends what a shell needs to repeat the run. */
void tk_smoke_spell_run(const tk_smoke *smoke, tk_line line, tk_text *into);

#endif
