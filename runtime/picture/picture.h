/* What happened on several threads or nodes, as a timeline to look at and as a trace to compare. */
#ifndef TK_PICTURE_PICTURE_H
#define TK_PICTURE_PICTURE_H

#include "core/test.h"

typedef enum tk_moment_kind {
    TK_MOMENT_NOTE,        /* of the user's */
    TK_MOMENT_SYNC,        /* a lock, a signal, a sleep, the start or end of a thread */
    TK_MOMENT_SWITCH,      /* the lane is pre-empted */
    TK_MOMENT_BEGIN,       /* of a call or an operation; they nest within a lane */
    TK_MOMENT_END,         /* of the one with the same link. It may never come */
    TK_MOMENT_SEND,        /* of a message */
    TK_MOMENT_RECEIVE,     /* of the one with the same link. It may never come, or come twice */
    TK_MOMENT_FAULT,       /* that takes no time */
    TK_MOMENT_FAULT_BEGIN, /* of a window */
    TK_MOMENT_FAULT_END,   /* of the one with the same link. It may never come */
    TK_MOMENT_VIOLATION,   /* with a link, that call is part of it */
} tk_moment_kind;

/* Any part may be unknown: NULL or zero. */
typedef struct tk_place {
    const char *file, *function;
    unsigned line;
} tk_place;

typedef struct tk_moment {
    tk_moment_kind kind;
    unsigned lane;
    unsigned link; /* zero is none */
    tk_time time;  /* since the start. Many moments share one, so their order is what counts */
    const char *text;
    tk_place place;
} tk_moment;

/* Texts are the subject's, and may hold any bytes. */
typedef struct tk_picture {
    const char *message; /* of the failure; NULL after a pass */
    const char *const *lanes;
    size_t lane_count;
    const tk_moment *moments;
    size_t count;
    size_t omitted; /* how many came before those */
    bool has_clock;
} tk_picture;

/* One page that needs nothing else. It takes the name, the seed and the rerun command from the test. */
void tk_picture_html(const tk_test *t, const tk_picture *picture, tk_text *into);

/* JSON Lines: a header with the format's version, and then a line a moment. */
void tk_picture_trace(const tk_test *t, const tk_picture *picture, tk_text *into);

/* Finds the source lines of return addresses in this process. A site may be NULL, and may come many times.
 * The test owns the texts. */
void tk_places_find(tk_test *t, const void *const *sites, size_t count, tk_place *into);

#endif
