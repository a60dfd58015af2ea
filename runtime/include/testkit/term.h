/* Drives an interactive program, whether <testkit/host.h> or <testkit/pty.h> started it.
 *
 * The test owns a terminal and all that it returns. A terminal serves one thread at a time. Each _Bool is an
 * assertion's. */
#ifndef TESTKIT_TERM_H
#define TESTKIT_TERM_H

#include <testkit/clock.h>
#include <testkit/screen.h>

typedef struct tk_term tk_term;

/* A list of strings for an option. It lasts as long as the enclosing block. */
#define TK_STRINGS(...) ((const char *const[]){__VA_ARGS__, 0})

/* A key is a printable Unicode character, or one of these. */
enum {
    TK_KEY_ENTER = 0x110000,
    TK_KEY_TAB,
    TK_KEY_BACKSPACE,
    TK_KEY_ESCAPE,
    TK_KEY_UP,
    TK_KEY_DOWN,
    TK_KEY_LEFT,
    TK_KEY_RIGHT,
    TK_KEY_INSERT,
    TK_KEY_DELETE,
    TK_KEY_HOME,
    TK_KEY_END,
    TK_KEY_PAGE_UP,
    TK_KEY_PAGE_DOWN
};
#define TK_KEY_F(n) (0x110100 + (n)) /* from 1 to 12 */

/* Modifiers are added with `|`: TK_KEY_CONTROL | 'c'. */
enum { TK_KEY_SHIFT = 1 << 24, TK_KEY_ALT = 1 << 25, TK_KEY_CONTROL = 1 << 26 };

typedef enum tk_term_event_kind {
    TK_TERM_CLOSED,  /* only from tk_host_read */
    TK_TERM_TIMEOUT, /* likewise */
    TK_TERM_KEY,
    TK_TERM_PASTE,
    TK_TERM_RESIZE
} tk_term_event_kind;

typedef struct tk_term_event {
    tk_term_event_kind kind;
    int32_t key;       /* of TK_TERM_KEY */
    const char *text;  /* of TK_TERM_PASTE; sending copies it */
    int columns, rows; /* of TK_TERM_RESIZE */
} tk_term_event;

/* tk_term_send(term, .kind = TK_TERM_PASTE, .text = "a"). Events arrive in order. It fails the test if the
 * event is malformed, or the terminal is closed. */
#define tk_term_send(term, ...) tk_term_send_at(term, TK_HERE, (tk_term_event){__VA_ARGS__})
#define tk_term_press(term, pressed) tk_term_send(term, .kind = TK_TERM_KEY, .key = (pressed))
#define tk_term_resize(term, width, height) \
    tk_term_send(term, .kind = TK_TERM_RESIZE, .columns = (width), .rows = (height))
_Bool tk_term_send_at(tk_term *term, tk_origin origin, tk_term_event event);

/* A key for each character. A newline is Enter, and a tab is Tab. */
#define tk_term_type(term, text) tk_term_type_at(term, TK_HERE, text)
_Bool tk_term_type_at(tk_term *term, tk_origin origin, const char *text);

/* Waits until the screen has this text; or until something has been drawn, and it does not. */
#define tk_term_shows(term, text) tk_term_shows_at(term, TK_HERE, text)
#define tk_term_hides(term, text) tk_term_hides_at(term, TK_HERE, text)
_Bool tk_term_shows_at(tk_term *term, tk_origin origin, const char *text);
_Bool tk_term_hides_at(tk_term *term, tk_origin origin, const char *text);

/* Waits until the program has reacted to all that was sent, and is itself waiting, or has ended. */
#define tk_term_settle(term) tk_term_settle_at(term, TK_HERE)
_Bool tk_term_settle_at(tk_term *term, tk_origin origin);

/* Settles, and compares the whole screen with a file as tk_golden does. */
#define tk_term_golden(term, path) tk_term_golden_at(term, TK_HERE, path)
_Bool tk_term_golden_at(tk_term *term, tk_origin origin, const char *path);

/* Settles, and fails at the first byte or frame that comes within `period` of real time. */
#define tk_term_silent(term, period) tk_term_silent_at(term, TK_HERE, period)
_Bool tk_term_silent_at(tk_term *term, tk_origin origin, tk_time period);

/* The screen as of the last wait. Later calls on the terminal change it. */
const tk_screen *tk_term_screen(const tk_term *term);

/* How long each wait may take from now on, in real time. It starts as 10 seconds. */
#define tk_term_set_timeout(term, timeout) tk_term_set_timeout_at(term, TK_HERE, timeout)
_Bool tk_term_set_timeout_at(tk_term *term, tk_origin origin, tk_time timeout);

/* Ends the program, and fails the test if that goes wrong. The end of the test does this too, and a second
 * call does nothing. What was drawn can still be inspected. */
#define tk_term_close(term) tk_term_close_at(term, TK_HERE)
_Bool tk_term_close_at(tk_term *term, tk_origin origin);

#endif
