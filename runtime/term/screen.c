/* The life of a screen, and the way of bytes into it. */
#include "term/screen.h"

#include "core/own.h"
#include "core/test.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_SIDE = 1000, LONGEST_COMMAND = 64 };

bool tk_screen_check_size(int columns, int rows, tk_text *problem) {
    if (columns >= 2 && columns <= LARGEST_SIDE && rows >= 1 && rows <= LARGEST_SIDE) return true;
    tk_text_format(problem, "a terminal has 2 to %d columns and 1 to %d rows, not %d by %d", LARGEST_SIDE,
                   LARGEST_SIDE, columns, rows);
    return false;
}

static void take_input(const char *bytes, size_t size, void *context) {
    tk_screen *screen = context;
    tk_text_add_span(&screen->input, bytes, size);
}

static int take_row(int columns, const VTermScreenCell *cells, void *context) {
    tk_screen *screen = context;
    if (screen->deleting) return 1;
    tk_screen_print_cells(screen, cells, columns, TK_ROWS_TRIMMED, &screen->scrollback);
    tk_screen_print_cells(screen, cells, columns, TK_ROWS_UNBROKEN, &screen->unbroken);
    return 1;
}

static VTerm *new_vterm(tk_screen *screen, int columns, int rows) {
    VTerm *vterm = vterm_new(rows, columns);
    vterm_set_utf8(vterm, 1);
    vterm_output_set_callback(vterm, take_input, screen);
    vterm_screen_reset(vterm_obtain_screen(vterm), 1);
    return vterm;
}

void tk_screen_init(tk_screen *screen, tk_test *t, int columns, int rows, const char *const *ignored) {
    static const VTermScreenCallbacks callbacks = {.sb_pushline = take_row};
    *screen =
        (tk_screen){.t = t, .columns = columns, .rows = rows, .page = &screen->main, .ignored = ignored};
    screen->main.vterm = new_vterm(screen, columns, rows);
    screen->alternate.vterm = new_vterm(screen, columns, rows);
    screen->ruler = new_vterm(screen, 8, 1);
    vterm_screen_set_callbacks(vterm_obtain_screen(screen->main.vterm), &callbacks, screen);
    tk_screen_tell_both(screen, "\0337"); /* else restoring the cursor would paint in black on black */
}

void tk_screen_destroy(tk_screen *screen) {
    vterm_free(screen->main.vterm);
    vterm_free(screen->alternate.vterm);
    vterm_free(screen->ruler);
    tk_text_free(&screen->unfinished);
    tk_text_free(&screen->problem);
    tk_text_free(&screen->input);
    tk_text_free(&screen->scrollback);
    tk_text_free(&screen->unbroken);
}

static TK_PRINTF(2, 0) void tell(const tk_page *page, const char *format, va_list arguments) {
    char command[LONGEST_COMMAND];
    (void)vsnprintf(command, sizeof command, format, arguments);
    vterm_input_write(page->vterm, command, strlen(command));
}

void tk_screen_tell(const tk_page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(page, format, arguments);
    va_end(arguments);
}

void tk_screen_tell_both(const tk_screen *screen, const char *format, ...) {
    for (int i = 0; i < 2; i++) {
        va_list arguments;
        va_start(arguments, format);
        tell(i ? &screen->alternate : &screen->main, format, arguments);
        va_end(arguments);
    }
}

VTermPos tk_screen_position(const tk_page *page) {
    VTermPos position;
    vterm_state_get_cursorpos(vterm_obtain_state(page->vterm), &position);
    return position;
}

/* As in xterm, a resize ends the scrolling region. A saved cursor moves with the text. */
static void resize_page(const tk_page *page, int columns, int rows, bool is_parked) {
    if (is_parked) tk_screen_tell(page, "\0338");
    VTermPos cursor = tk_screen_position(page);
    tk_screen_tell(page, "\033[r\033[%d;%dH", cursor.row + 1,
                   cursor.col < columns ? cursor.col + 1 : columns);
    vterm_set_size(page->vterm, rows, columns);
    cursor = tk_screen_position(page); /* libvterm 0.1 can leave it above the top */
    tk_screen_tell(page, "\033[%d;%dH", cursor.row < 0 ? 1 : cursor.row + 1, cursor.col + 1);
    if (is_parked) tk_screen_tell(page, "\0337");
}

void tk_screen_set_size(tk_screen *screen, int columns, int rows) {
    if (columns == screen->columns && rows == screen->rows) return;
    resize_page(&screen->main, columns, rows, screen->cursor_is_parked);
    resize_page(&screen->alternate, columns, rows, false);
    tk_modes_set(&screen->modes, TK_MODE_REGION, false);
    screen->columns = columns;
    screen->rows = rows;
    screen->last.length = 0;
}

static bool is_ignored(const tk_screen *screen, const tk_sequence *sequence) {
    if (!screen->ignored || sequence->kind == TK_SEQUENCE_CHARACTER) return false;
    for (const char *const *start = screen->ignored; *start; start++)
        if (strlen(*start) <= sequence->length && memcmp(*start, sequence->start, strlen(*start)) == 0)
            return true;
    return false;
}

static void refuse(tk_screen *screen, const char *what, const char *start, size_t length) {
    if (screen->problem.length) return;
    tk_text_format(&screen->problem, "%s ", what);
    tk_sequence_quote(start, length, &screen->problem);
    tk_text_format(&screen->problem, " at byte %zu of the output", screen->offset);
}

void tk_screen_feed(tk_screen *screen, const char *bytes, size_t size) {
    if (!size) return;
    tk_text *waiting = &screen->unfinished;
    tk_text_add_span(waiting, bytes, size);
    size_t at = 0;
    for (tk_sequence next; tk_sequence_read(waiting->data + at, waiting->length - at, &next);) {
        screen->modes.now++;
        if (!is_ignored(screen, &next) && !tk_screen_interpret(screen, &next))
            refuse(screen, next.kind == TK_SEQUENCE_MALFORMED ? "malformed bytes" : "unknown sequence",
                   next.start, next.length);
        at += next.length;
        screen->offset += next.length;
    }
    memmove(waiting->data, waiting->data + at, waiting->length - at);
    tk_text_truncate(waiting, waiting->length - at);
}

void tk_screen_finish(tk_screen *screen) {
    if (screen->unfinished.length)
        refuse(screen, "unfinished sequence", screen->unfinished.data, screen->unfinished.length);
}

const char *tk_screen_keep(tk_test *t, const tk_text *text) {
    return memcpy(tk_alloc(t, text->length + 1), tk_text_string(text), text->length);
}

static void destroy(void *screen) {
    TK_RUNTIME_SCOPE;
    tk_screen_destroy(screen);
}

tk_screen *tk_screen_new_at(tk_test *t, tk_origin origin, int columns, int rows) {
    TK_RUNTIME_SCOPE;
    tk_text problem = {0};
    if (!tk_screen_check_size(columns, rows, &problem)) {
        tk_test_fail_with(t, origin, &problem);
        return NULL;
    }
    tk_screen *screen = tk_alloc(t, sizeof *screen);
    tk_screen_init(screen, t, columns, rows, NULL);
    tk_defer(t, destroy, screen);
    return screen;
}

bool tk_screen_resize_at(tk_screen *screen, tk_origin origin, int columns, int rows) {
    TK_RUNTIME_SCOPE;
    tk_text problem = {0};
    if (!tk_screen_check_size(columns, rows, &problem)) return tk_test_fail_with(screen->t, origin, &problem);
    tk_screen_set_size(screen, columns, rows);
    return true;
}

bool tk_screen_write_at(tk_screen *screen, tk_origin origin, const char *bytes, size_t size) {
    TK_RUNTIME_SCOPE;
    if (size && !bytes)
        tk_text_add(&screen->problem, "the bytes to write are NULL");
    else
        tk_screen_feed(screen, bytes, size);
    tk_text_truncate(&screen->input, 0);
    return !screen->problem.length || tk_test_fail_with(screen->t, origin, &screen->problem);
}
