/* One subject's pass over some traces, in a process of its own, so that several run at once and any may
 * crash. */
#ifndef TK_REPLAY_BOUT_H
#define TK_REPLAY_BOUT_H

#include "replay/reader.h"
#include "subject/instance.h"

#include <sys/types.h>

typedef struct tk_play {
    tk_source source;
    const tk_reading *readings;
    size_t reading_count;
    bool goes_on;  /* after a divergence */
    bool is_live;  /* it prints each as it comes */
    bool narrates; /* the calls go into the score's journal */
    bool judges_nothing;
    bool judges_last; /* and the writes before it, but no other read */

    bool is_renamed;  /* for lines that come without their header */
    const char *tape; /* a file to record to */
} tk_play;

typedef struct tk_method_score {
    size_t compared, diverged;
    size_t accepted, refused; /* of those that have succeeded in the trace; refused for want of room */
} tk_method_score;

/* A line of a trace. */
typedef struct tk_spot {
    size_t reading, line, method;
    long long instance;
    bool is_renamed;
} tk_spot;

/* In shared memory. */
typedef struct tk_score {
    size_t calls, compared, diverged;
    size_t files; /* that had calls of the interface */
    size_t abandoned;
    tk_spot current, first; /* the first to diverge */
    bool is_in_subject, is_constructing, keeps_inputs, has_stand_ins;
    bool has_concluded, has_failed, is_skipped, is_between_readings;
    _Atomic bool is_idle; /* it waits for the next line */
    atomic_bool progressed;
    char difference[1024];  /* at the first */
    char first_reason[256]; /* for abandoning an instance */
    char remarks[1024];     /* whole lines */
    char stranger[64];      /* another interface that a trace was of */
    char messages[4096];    /* of a failure */
    char journal[1 << 20];
    tk_method_score methods[];
} tk_score;

typedef enum tk_bout_end {
    TK_BOUT_RUNNING,
    TK_BOUT_FINISHED,
    TK_BOUT_CRASHED, /* in a call */
    TK_BOUT_HUNG,
    TK_BOUT_UNBUILT, /* the subject could not be constructed */
    TK_BOUT_SKIPPED, /* by its fixture */
    TK_BOUT_REFUSED, /* a trace is damaged */
} tk_bout_end;

typedef struct tk_bout {
    tk_source source;
    tk_score *score;
    pid_t process;
    tk_bout_end end;
    int status; /* from waitpid */
    tk_time still_since;
} tk_bout;

/* The test owns its score. `body` is given that, and `context`. */
typedef void tk_bout_body(tk_test *t, const void *context, tk_score *score);
tk_bout tk_bout_start(tk_test *t, tk_source source, tk_bout_body *body, const void *context, bool is_silent);
tk_bout tk_bout_play(tk_test *t, const tk_play *given, bool is_silent);

/* Looks once at each, and says whether any still runs. */
bool tk_bouts_poll(tk_test *t, tk_bout *bouts, size_t count);
void tk_bouts_await(tk_test *t, tk_bout *bouts, size_t count);

/* What happened to one that did not finish, without a newline. */
void tk_bout_describe_end(const tk_bout *bout, tk_text *into);

const char *tk_source_name(tk_source source);

#endif
