/* A menu that knows nothing of terminals: it reads inputs from a display, and draws lines on it. */
#ifndef PICKER_H
#define PICKER_H

typedef enum { PICKER_REDRAW, PICKER_UP, PICKER_DOWN, PICKER_CHOOSE, PICKER_QUIT } picker_input;

typedef struct picker_display {
    picker_input (*read)(void *context);
    int (*rows)(void *context);
    void (*draw)(void *context, const char *lines);
    void (*copy)(void *context, const char *text); /* NULL without a clipboard */
    void *context;
} picker_display;

/* The item that was chosen, or NULL. */
const char *picker_run(const picker_display *display);

#endif
