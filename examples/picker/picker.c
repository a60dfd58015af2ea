/* The menu's loop. */
#include "picker.h"

#include <stdio.h>

static const char *const items[] = {"apple", "crème brûlée", "抹茶 ice", "plum"};
enum { COUNT = sizeof items / sizeof *items };

/* The list scrolls to keep the current item in view, above the status line. */
static void draw(const picker_display *display, int current) {
    int room = display->rows(display->context) - 1, top = current < room ? 0 : current - room + 1;
    char lines[256], *end = lines;
    for (int i = top; i < COUNT && i < top + room; i++)
        end += sprintf(end, "%c %s\n", i == current ? '>' : ' ', items[i]);
    sprintf(end, "%d of %d", current + 1, COUNT);
    display->draw(display->context, lines);
}

const char *picker_run(const picker_display *display) {
    for (int current = 0;;) {
        draw(display, current);
        switch (display->read(display->context)) {
        case PICKER_REDRAW: break;
        case PICKER_UP: current -= current > 0; break;
        case PICKER_DOWN: current += current < COUNT - 1; break;
        case PICKER_QUIT: return NULL;
        case PICKER_CHOOSE:
            if (display->copy) display->copy(display->context, items[current]);
            return items[current];
        }
    }
}
