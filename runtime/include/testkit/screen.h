/* A model of a terminal's screen: bytes go in, and cells come out. Part of the component `term`.
 *
 * Columns and rows count from zero. The test owns every screen and text. A screen serves one thread. */
#ifndef TESTKIT_SCREEN_H
#define TESTKIT_SCREEN_H

#include <stdint.h>
#include <testkit/test.h>

typedef struct tk_screen tk_screen;

/* A colour is the default, an index from 0 to 255, or TK_COLOR_RGB(0xRRGGBB). */
#define TK_COLOR_DEFAULT (-1)
#define TK_COLOR_RGB(rgb) (0x1000000 | (rgb))

typedef struct tk_screen_cell {
    char text[32]; /* a character and its combining marks, in UTF-8; " " if blank, and "" if `width` is 0 */
    int width;     /* 2 for a wide character, 0 for the cell that it covers, and otherwise 1 */
    int32_t foreground, background;
    _Bool bold, italic, underline, blink, reverse, strike;
} tk_screen_cell;

typedef struct tk_screen_cursor {
    int column, row;
    _Bool visible;
} tk_screen_cursor;

/* A size is from 2 to 1,000 columns by 1 to 1,000 rows. */
#define tk_screen_new(t, columns, rows) tk_screen_new_at(t, TK_HERE, columns, rows)
#define tk_screen_resize(screen, columns, rows) tk_screen_resize_at(screen, TK_HERE, columns, rows)
tk_screen *tk_screen_new_at(tk_test *t, tk_origin origin, int columns, int rows);
_Bool tk_screen_resize_at(tk_screen *screen, tk_origin origin, int columns, int rows);

/* The bytes may end in the middle of a character or a sequence. An unknown sequence fails the test. */
#define tk_screen_write(screen, bytes, size) tk_screen_write_at(screen, TK_HERE, bytes, size)
_Bool tk_screen_write_at(tk_screen *screen, tk_origin origin, const char *bytes, size_t size);

/* A line for each row, without the blanks at its end. */
const char *tk_screen_text(const tk_screen *screen);

/* In the same form, the rows that have scrolled off the top of the main screen. */
const char *tk_screen_scrollback(const tk_screen *screen);

#define tk_screen_get_cell(screen, column, row) tk_screen_get_cell_at(screen, TK_HERE, column, row)
tk_screen_cell tk_screen_get_cell_at(const tk_screen *screen, tk_origin origin, int column, int row);
tk_screen_cursor tk_screen_get_cursor(const tk_screen *screen);

#endif
