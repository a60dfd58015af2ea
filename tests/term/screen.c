/* The screen model: what each sequence draws, and which are refused. */
#include "support.h"

#include <string.h>

static void put(tk_screen *screen, const char *bytes) { tk_screen_write(screen, bytes, strlen(bytes)); }

/* Each is on a screen of 6 by 3. */
static const struct {
    const char *what, *bytes, *rows;
    int column, row;
} drawings[] = {
    {"position", "\033[2;3Hx", "\n  x\n\n", 3, 1},
    {"relative moves", "\033[2B\033[4Ca\033[A\033[3Db", "\n  b\n    a\n", 3, 1},
    {"moves stop at the edge", "\033[99999999999;99H\033[0;0Ha\033[9B\033[9C", "a\n\n\n", 5, 2},
    {"backspace and return", "abc\bX\rY", "YbX\n\n\n", 1, 0},
    {"tab", "a\tb", "a    b\n\n\n", 5, 0},
    {"erase to the end of the line", "abcd\033[3G\033[K", "ab\n\n\n", 2, 0},
    {"erase to the start of the line", "abcd\033[2G\033[1K", "  cd\n\n\n", 1, 0},
    {"erase below", "ab\r\ncd\r\nef\033[2;2H\033[J", "ab\nc\n\n", 1, 1},
    {"erase all", "ab\r\ncd\033[2J", "\n\n\n", 2, 1},
    {"erase, delete and insert characters", "abcde\r\033[X\033[C\033[P\033[2@", "   cde\n\n\n", 1, 0},
    {"insert mode", "ac\b\033[4hb", "abc\n\n\n", 2, 0},
    {"scroll", "1\r\n2\r\n3\r\n4", "2\n3\n4\n", 1, 2},
    {"scroll back", "1\r\033M0", "0\n1\n\n", 1, 0},
    {"scroll a region", "1\r\n2\r\n3\033[1;2r\033[2H\nx", "2\nx\n3\n", 1, 1},
    {"insert and delete rows", "1\r\n2\r\n3\033[H\033[M\033[B\033[L", "2\n\n3\n", 0, 1},
    {"a full row does not wrap yet", "abcdef", "abcdef\n\n\n", 5, 0},
    {"the next character wraps", "abcdef\033[1mg", "abcdef\ng\n\n", 1, 1},
    {"a newline after a full row is one newline", "abcdef\r\ng", "abcdef\ng\n\n", 1, 1},
    {"a line feed ends a pending wrap", "\033[3Habcdef\ng", "\nabcdef\n     g\n", 5, 2},
    {"the last cell does not scroll", "1\033[3;6Hx", "1\n\n     x\n", 5, 2},
    {"no wrap", "\033[?7labcdefgh", "abcdeh\n\n\n", 5, 0},
    {"wide characters", "日本x", "日本x\n\n\n", 5, 0},
    {"a wide character wraps whole", "abcde日", "abcde\n日\n\n", 2, 1},
    {"its left half overwritten", "日x\ra", "a x\n\n\n", 1, 0},
    {"its right half overwritten", "日x\033[2Ga", " ax\n\n\n", 2, 0},
    {"a combining mark", "e\u0301x", "e\u0301x\n\n\n", 2, 0},
    {"a combining mark at the edge", "abcdee\u0301x", "abcdee\u0301\nx\n\n", 1, 1},
    {"repeat", "\033[9b-\033[3b", "----\n\n\n", 4, 0},
    {"line drawing", "\033(0lqk\033(Bq", "┌─┐q\n\n\n", 4, 0},
    {"saved cursor", "a\033[s\r\nb\033[uc", "ac\nb\n\n", 2, 0},
    {"alternate screen", "main\033[?1049h\033[Halt", "alt\n\n\n", 3, 0},
    {"each screen saves its own cursor", "ab\033[?1049h\033[3Hx\0337\033[?1049lc", "abc\n\n\n", 3, 0},
    {"titles draw nothing", "\033]2;title\aa\033]8;;file:///\033\\b", "ab\n\n\n", 2, 0},
    {"nor do probes", "a\033Pzz\033\\\033[0%m\033P+q544e\033\\\033[?u\033]11;?\ab", "ab\n\n\n", 2, 0},
    {"a soft reset keeps the text", "ab\033(0\033[!pq", "abq\n\n\n", 3, 0},
    {"a hard reset does not", "ab\033[?1049h\033cc", "c\n\n\n", 1, 0},
};

TK_TEST(screen, draws_the_same_however_the_bytes_are_split) {
    EACH (drawing, drawings) {
        tk_screen *screens[] = {tk_screen_new(t, 6, 3), tk_screen_new(t, 6, 3)};
        put(screens[0], drawing->bytes);
        for (const char *byte = drawing->bytes; *byte; byte++) tk_screen_write(screens[1], byte, 1);
        EACH (screen, screens) {
            tk_equal(t, tk_screen_text(*screen), drawing->rows, "%s", drawing->what);
            tk_equal(t, tk_screen_get_cursor(*screen).column, drawing->column, "%s", drawing->what);
            tk_equal(t, tk_screen_get_cursor(*screen).row, drawing->row, "%s", drawing->what);
        }
    }
}

TK_TEST(screen, has_cells) {
    tk_screen *screen = tk_screen_new(t, 6, 1);
    put(screen, "\033[1;4;31;48;5;200m日\033[0;3;7;38:2::1:2:3mb\033[mc\033[?12;25l");
    tk_screen_cell wide = tk_screen_get_cell(screen, 0, 0), other = tk_screen_get_cell(screen, 2, 0);
    tk_equal(t, wide.text, "日");
    tk_true(t, wide.width == 2 && wide.bold && wide.underline && !wide.italic && !wide.reverse);
    tk_true(t, wide.foreground == 1 && wide.background == 200);
    tk_equal(t, tk_screen_get_cell(screen, 1, 0).width, 0);
    tk_true(t, other.width == 1 && !other.bold && other.italic && other.reverse);
    tk_equal(t, other.foreground, TK_COLOR_RGB(0x010203));
    tk_equal(t, tk_screen_get_cell(screen, 3, 0).foreground, TK_COLOR_DEFAULT);
    tk_false(t, tk_screen_get_cursor(screen).visible);
}

TK_TEST(screen, keeps_what_scrolls_off_the_main_screen) {
    tk_screen *screen = tk_screen_new(t, 6, 2);
    put(screen, "1\r\n2\r\n3\r\n4\033[H\033[M\033[2H\033[?1049ha\r\nb\r\nc\033[?1049l");
    tk_equal(t, tk_screen_scrollback(screen), "1\n2\n");
    put(screen, "\033[3J");
    tk_equal(t, tk_screen_scrollback(screen), "");
}

TK_TEST(screen, resizes_the_hidden_screen_too) {
    tk_screen *screen = tk_screen_new(t, 6, 4);
    put(screen, "1\r\n2\r\n3\r\n4\033[?1049h\033[2;4r");
    tk_screen_resize(screen, 3, 2);
    put(screen, "\n\n\n\033[?1049lx");
    tk_equal(t, tk_screen_text(screen), "3\n4x\n");
    tk_equal(t, tk_screen_scrollback(screen), "1\n2\n");
}

static void write_to_a_screen(tk_test *t, void *bytes) { put(tk_screen_new(t, 6, 3), bytes); }

TK_TEST(screen, refuses_what_it_does_not_know) {
    static const struct {
        char *bytes, *error;
    } refused[] = {
        {"ab\033[5y", "unknown sequence \"\\e[5y\" at byte 2"},
        {"\033[?25;9999h", "unknown sequence \"\\e[?25;9999h\""},
        {"\033[1;77m", "unknown sequence"},
        {"\033[38;5m", "unknown sequence"},
        {"\033[38;5;256m", "unknown sequence"},
        {"\033[7J", "unknown sequence"},
        {"\033[1;2s", "unknown sequence"},
        {"\033#6", "unknown sequence"},
        {"\033]777;x\a", "unknown sequence"},
        {"\033Pq#0\033\\", "unknown sequence"},
        {"\001", "unknown sequence \"\\x01\""},
        {"\033[1\033[m", "malformed bytes \"\\e[1\""},
        {"\033[;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;m", "malformed bytes"},
        {"\xe6\x97x", "malformed bytes \"\\xe6\\x97\""},
        {"\xc2\x9b", "malformed bytes"},
    };
    EACH (row, refused) tk_rejects(t, write_to_a_screen, row->bytes, row->error);
}

REJECTED(screen, has_no_cell_outside, "column 6 of row 0 is outside a screen of 6 by 3") {
    tk_screen_get_cell(tk_screen_new(t, 6, 3), 6, 0);
}

/* libvterm trusts its cursor and its region, so a wrong one is a crash. */
TK_TEST(screen, keeps_the_cursor_inside_through_any_mixture) {
    static const char *const more[] = {"\0338",       "\0337",    "\033[?6h", "\033[?6l",  "\033[2;5r",
                                       "\033[?1049l", "\033[99S", "\033[99T", "\033[99@",  "\033[99P",
                                       "\033[99L",    "\033[9Z",  "\033[9I",  "\033[?47h", "\u0301",
                                       "\033[99X",    "\033[99M", "\033H"};
    tk_random *random = tk_test_random(t);
    int columns = 6, rows = 3;
    tk_screen *screen = tk_screen_new(t, columns, rows);
    for (int step = 0; step < 2000; step++) {
        uint64_t draw = tk_random_next(random), choice = draw / 8;
        if (draw % 8 == 0)
            tk_screen_resize(screen, columns = 2 + (int)(choice % 20), rows = 1 + (int)(choice / 20 % 7));
        else if (draw % 8 < 4)
            put(screen, drawings[choice % (sizeof drawings / sizeof *drawings)].bytes);
        else
            put(screen, more[choice % (sizeof more / sizeof *more)]);
        tk_screen_cursor cursor = tk_screen_get_cursor(screen);
        tk_true(t, cursor.column >= 0 && cursor.column < columns && cursor.row >= 0 && cursor.row < rows);
    }
}
