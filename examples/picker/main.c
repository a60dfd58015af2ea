/* The menu on ncurses. It prints the choice, or exits with 1. */
#include "picker.h"

#include <curses.h>
#include <locale.h>
#include <string.h>

static picker_input read_key(void *window) {
    switch (wgetch(window)) {
    case KEY_UP: return PICKER_UP;
    case KEY_DOWN: return PICKER_DOWN;
    case '\n': return PICKER_CHOOSE;
    case 'q':
    case ERR: return PICKER_QUIT;
    default: return PICKER_REDRAW;
    }
}

static int rows(void *window) { return getmaxy((WINDOW *)window) - 2; }

static void draw(void *window, const char *lines) {
    werase(window);
    box(window, 0, 0);
    for (int row = 1; *lines; row++) {
        int length = (int)strcspn(lines, "\n");
        wattrset(window, *lines == '>' ? A_REVERSE : A_NORMAL);
        mvwaddnstr(window, row, 2, lines, length);
        lines += length + (lines[length] == '\n');
    }
    wattrset(window, A_NORMAL);
    wrefresh(window);
}

int main(void) {
    setlocale(LC_ALL, "");
    WINDOW *window = initscr();
    cbreak();
    noecho();
    keypad(window, TRUE);
    curs_set(0);
    const char *choice =
        picker_run(&(picker_display){.read = read_key, .rows = rows, .draw = draw, .context = window});
    endwin();
    if (choice) printf("picked %s\n", choice);
    return choice ? 0 : 1;
}
