/* The menu's logic is tested in process, and what needs a terminal on a PTY. PICKER is the program's path. */
#include "picker.h"

#include <stdio.h>
#include <testkit/criterion.h>
#include <testkit/host.h>
#include <testkit/pty.h>

typedef struct {
    char text[32];
} clipboard;

static picker_input read_event(void *host) {
    tk_term_event event = tk_host_read(host, TK_HOST_FOREVER);
    if (event.kind == TK_TERM_CLOSED) return PICKER_QUIT;
    if (event.key == TK_KEY_ENTER) return PICKER_CHOOSE;
    return event.key == TK_KEY_UP ? PICKER_UP : event.key == TK_KEY_DOWN ? PICKER_DOWN : PICKER_REDRAW;
}

static int rows(void *host) { return tk_host_rows(host); }
static void draw(void *host, const char *lines) { tk_host_draw(host, lines); }

static void copy(void *host, const char *text) {
    clipboard *board = tk_host_find(host, "clipboard");
    snprintf(board->text, sizeof board->text, "%s", text);
}

static void loop(tk_host *host, void *unused) {
    (void)unused;
    picker_run(
        &(picker_display){read_event, rows, draw, tk_host_find(host, "clipboard") ? copy : NULL, host});
}

TK_TEST(menu, scrolls_when_it_is_short) {
    tk_term *term = tk_host_start(t, .loop = loop);
    tk_term_press(term, TK_KEY_DOWN);
    tk_term_shows(term, "> crème brûlée");
    tk_term_resize(term, 20, 2);
    tk_term_hides(term, "apple");
    tk_equal(t, tk_host_frame(term, 2), "> crème brûlée\n2 of 4\n");
}

TK_TEST(menu, copies_the_choice) {
    clipboard *board = tk_alloc(t, sizeof *board);
    tk_term *term =
        tk_host_start(t, .loop = loop, .capabilities = (tk_host_capability[]){{"clipboard", board}, {0}});
    tk_term_type(term, "\n");
    tk_term_close(term);
    tk_equal(t, board->text, "apple");
}

TK_TEST(program, picks_and_cleans_up) {
    tk_term *term = tk_pty_start(t, .command = TK_STRINGS(PICKER), .columns = 24, .rows = 8);
    tk_term_shows(term, "> apple");
    tk_term_press(term, TK_KEY_DOWN);
    tk_term_press(term, TK_KEY_DOWN);
    tk_term_golden(term, "third.golden");
    tk_true(t, tk_screen_get_cell(tk_term_screen(term), 4, 3).reverse);
    tk_term_silent(term, TK_MILLISECONDS(50));

    tk_term_press(term, TK_KEY_ENTER);
    tk_equal(t, tk_pty_wait_exit(term), 0);
    tk_pty_restored(term);
    tk_pty_kept(term, "picked 抹茶 ice");
}

TK_TEST(program, follows_a_resize_and_cleans_up_on_ctrl_c) {
    tk_term *term = tk_pty_start(t, .command = TK_STRINGS(PICKER));
    tk_term_shows(term, "1 of 4");
    tk_term_settle(term); /* ncurses misses a resize that comes just before it reads */
    tk_term_resize(term, 18, 5);
    tk_term_golden(term, "small.golden");
    tk_term_press(term, TK_KEY_CONTROL | 'c');
    tk_pty_restored(term);
}
