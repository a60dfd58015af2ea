/* What the two levels of the harness share, and what each must supply. */
#ifndef TK_TERM_TERM_H
#define TK_TERM_TERM_H

#include "core/test.h"
#include "term/screen.h"

/* A program that writes more is running away. */
enum { TK_TERM_MOST_MEGABYTES = 16, TK_TERM_MOST_BYTES = TK_TERM_MOST_MEGABYTES << 20 };

typedef struct tk_term_level {
    const char *starter;
    void (*pump)(tk_term *term); /* takes in what has been drawn, without waiting */
    bool (*deliver)(tk_term *term, tk_origin origin, tk_term_event event);
    bool (*is_idle)(tk_term *term);
    void (*print_since)(const tk_term *term, size_t drawn, tk_text *into);
    void (*print_state)(tk_term *term, tk_text *into); /* for a failure: whether it still runs, and how */
    void (*close)(tk_term *term, tk_text *problems);
    void (*destroy)(tk_term *term);
} tk_term_level;

/* The first member of each level's own struct. */
struct tk_term {
    const tk_term_level *level;
    tk_test *t;
    tk_origin origin;
    tk_time timeout;
    tk_screen screen;
    size_t drawn;  /* bytes or frames */
    bool finished; /* nothing more can be drawn */
    bool closed;
    tk_text problem; /* what went wrong while pumping, until it is reported */
};

/* Zero is the default size. False, and the test has failed, if the options are wrong. Otherwise the end of
 * the test closes and destroys the terminal. */
bool tk_term_init(tk_term *term, const tk_term_level *level, tk_test *t, tk_origin origin, int columns,
                  int rows, const char *const *ignored);

/* Makes the screen's problem the terminal's, unless that has one. */
void tk_term_take_problem(tk_term *term);

typedef struct {
    bool (*holds)(tk_term *term, const char *text);
    const char *goal;     /* completes "waited for" */
    const char *text;     /* may be NULL */
    bool outlasts_output; /* it may come true after the last output */
} tk_term_wish;

/* Pumps until the wish holds. Like all that follow, it is an assertion. */
bool tk_term_await(tk_term *term, tk_origin origin, tk_term_wish wish);

bool tk_term_refresh(tk_term *term, tk_origin origin);
bool tk_term_require_level(tk_term *term, tk_origin origin, const tk_term_level *level);
bool tk_term_require_open(tk_term *term, tk_origin origin);
bool tk_term_require_text(tk_term *term, tk_origin origin, const char *text);
bool tk_term_require_visible(tk_term *term, tk_origin origin, const char *text);

/* Fails the test with the message, the program's state and the screen, and frees the message. */
bool tk_term_fail(tk_term *term, tk_origin origin, tk_text *message);

#endif
