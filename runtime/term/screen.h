/* The inside of a screen. None of these functions fails a test. */
#ifndef TK_TERM_SCREEN_H
#define TK_TERM_SCREEN_H

#include "term/modes.h"
#include "term/sequence.h"

#include <testkit/term.h>
#include <vterm.h>

/* The main screen or the alternate one. Each is a VTerm of its own, because libvterm's pair shares one saved
 * cursor, and 0.1 cuts the hidden one off when it shrinks. */
typedef struct {
    VTerm *vterm;
    unsigned saved_style;
    bool saved_line_drawing;
    int keyboard_depth; /* of the kitty protocol's stack */
} tk_page;

/* The character that was written last, with its combining marks. */
typedef struct {
    char bytes[VTERM_MAX_CHARS_PER_CELL * 4];
    size_t length;
    int characters;
    VTermPos cursor; /* afterwards */
    bool at_edge;    /* so the cursor stayed on it */
} tk_glyph;

struct tk_screen {
    tk_test *t;
    int columns, rows;
    tk_page main, alternate, *page;
    VTerm *ruler; /* measures characters */
    const char *const *ignored;
    tk_text unfinished; /* the start of a sequence */
    size_t offset;      /* how many bytes came before that */
    tk_text problem;    /* the first sequence that was not understood */
    tk_text input;      /* for the program: keys, and answers to its queries */
    tk_text scrollback; /* as lines */
    tk_text unbroken;   /* the same, with each row at its full width and no newlines */
    bool deleting;      /* the rows that leave the top now are not scrolling */
    tk_glyph last;
    tk_modes modes;
    unsigned style;        /* as bits, the attributes that are not the default */
    uint64_t titles;       /* a stack of bits: whether each pushed title had been changed */
    bool cursor_is_parked; /* entering the alternate screen saved it */
    bool was_alternate;
    int row_before_homing; /* where the cursor was when a late reset of the region moved it; otherwise zero */
};

/* screen.c */
bool tk_screen_check_size(int columns, int rows, tk_text *problem);
void tk_screen_init(tk_screen *screen, tk_test *t, int columns, int rows, const char *const *ignored);
void tk_screen_destroy(tk_screen *screen);
void tk_screen_set_size(tk_screen *screen, int columns, int rows);
void tk_screen_feed(tk_screen *screen, const char *bytes, size_t size);
void tk_screen_finish(tk_screen *screen); /* no more will come */
void tk_screen_tell(const tk_page *page, const char *format, ...) TK_PRINTF(2, 3);
void tk_screen_tell_both(const tk_screen *screen, const char *format, ...) TK_PRINTF(2, 3);
VTermPos tk_screen_position(const tk_page *page);
const char *tk_screen_keep(tk_test *t, const tk_text *text); /* a copy that the test owns */

/* interpret.c and style.c: false for a sequence that is not known. */
bool tk_screen_interpret(tk_screen *screen, const tk_sequence *sequence);
bool tk_screen_set_style(tk_screen *screen, const tk_sequence *sequence);

/* cells.c */
typedef enum { TK_ROWS_TRIMMED, TK_ROWS_PADDED, TK_ROWS_UNBROKEN } tk_row_form;
int tk_screen_measure(const tk_screen *screen, const char *character, size_t length);
void tk_screen_print_cells(const tk_screen *screen, const VTermScreenCell *cells, int count, tk_row_form form,
                           tk_text *into);
void tk_screen_print(const tk_screen *screen, VTermPos end, tk_row_form form, tk_text *into);
void tk_screen_print_all(const tk_screen *screen, tk_row_form form, tk_text *into);
void tk_screen_print_framed(const tk_screen *screen, tk_text *into);
bool tk_screen_contains(const tk_screen *screen, const char *text);

/* keys.c */
bool tk_key_is_valid(int32_t key);
size_t tk_key_read(const char *text, int32_t *key); /* the bytes that it took; zero if no key types them */
void tk_utf8_print(uint32_t character, tk_text *into);
bool tk_screen_press(tk_screen *screen, int32_t key); /* false if a terminal has no bytes for it */
void tk_screen_paste(tk_screen *screen, const char *text);

#endif
