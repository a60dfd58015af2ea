/* Runs an application's own loop in the test's process, with events and frames in place of a terminal. */
#ifndef TESTKIT_HOST_H
#define TESTKIT_HOST_H

#include <testkit/term.h>

/* The loop's side of a tk_term. Any of the application's threads may use it. */
typedef struct tk_host tk_host;

/* Something that not every terminal has, such as a clipboard. Its name and type are the application's. */
typedef struct tk_host_capability {
    const char *name;
    void *implementation;
} tk_host_capability;

typedef struct tk_host_options {
    /* Runs on a thread of its own, and must return once it reads TK_TERM_CLOSED. That may be after the test's
     * body has ended, so `context` and the implementations must not be on its stack. */
    void (*loop)(tk_host *host, void *context);
    void *context;
    int columns, rows;                      /* zero: 80 by 24 */
    const tk_host_capability *capabilities; /* up to one without a name; NULL for none */
    const char *const *ignored;             /* TK_STRINGS: how the sequences begin that are to be dropped */
} tk_host_options;

/* tk_host_start(t, .loop = run, options...) */
#define tk_host_start(t, ...) tk_host_start_at(t, TK_HERE, (tk_host_options){__VA_ARGS__})
tk_term *tk_host_start_at(tk_test *t, tk_origin origin, tk_host_options options);

/* The frames so far, oldest first, each as tk_screen_text gives it. */
#define tk_host_frame_count(term) tk_host_frame_count_at(term, TK_HERE)
#define tk_host_frame(term, index) tk_host_frame_at(term, TK_HERE, index)
size_t tk_host_frame_count_at(tk_term *term, tk_origin origin);
const char *tk_host_frame_at(tk_term *term, tk_origin origin, size_t index);

/* The rest is for the loop. */

/* The next event; TK_TERM_TIMEOUT if none comes within `timeout` of real time; and TK_TERM_CLOSED once the
 * terminal is closed and all have been read. */
#define TK_HOST_FOREVER ((tk_time)-1)
tk_term_event tk_host_read(tk_host *host, tk_time timeout);

/* Draws a whole frame. `source` is lines of UTF-8, and may have escape sequences. */
void tk_host_draw(tk_host *host, const char *source);

/* The size changes when the loop reads a TK_TERM_RESIZE. */
int tk_host_columns(tk_host *host);
int tk_host_rows(tk_host *host);

/* The implementation that the test gave this name, or NULL. */
void *tk_host_find(const tk_host *host, const char *name);

#endif
