/* Reads a screen: its cells, and its rows as text. */
#include "core/own.h"
#include "term/screen.h"

#include <string.h>

/* What libvterm puts in the cell that a wide character covers. */
static const uint32_t COVERED = UINT32_MAX;

int tk_screen_measure(const tk_screen *screen, const char *character, size_t length) {
    if (length == 1) return 1;
    const tk_page ruler = {.vterm = screen->ruler};
    tk_screen_tell(&ruler, "\rx");
    vterm_input_write(ruler.vterm, character, length);
    return tk_screen_position(&ruler).col - 1;
}

static bool is_wide(const tk_screen *screen, const VTermScreenCell *cell) {
    if (cell->chars[0] < 0x80 || cell->chars[0] == COVERED) return false;
    tk_text character = {0};
    tk_utf8_print(cell->chars[0], &character);
    int width = tk_screen_measure(screen, character.data, character.length);
    tk_text_free(&character);
    return width == 2;
}

/* Returns its width. When half of a wide character is overwritten, libvterm keeps the other half, and a
 * terminal blanks it. */
static int print_cell(const tk_screen *screen, const VTermScreenCell *cells, int count, int column,
                      tk_text *into) {
    const VTermScreenCell *cell = &cells[column];
    bool wide = is_wide(screen, cell), whole = column + 1 < count && cell[1].chars[0] == COVERED;
    if (cell->chars[0] == COVERED && column > 0 && is_wide(screen, cell - 1)) return 0;
    if (cell->chars[0] == COVERED || !cell->chars[0] || (wide && !whole)) {
        tk_text_add(into, " ");
        return 1;
    }
    for (int i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell->chars[i]; i++) tk_utf8_print(cell->chars[i], into);
    return wide ? 2 : 1;
}

void tk_screen_print_cells(const tk_screen *screen, const VTermScreenCell *cells, int count, tk_row_form form,
                           tk_text *into) {
    size_t start = into->length;
    for (int column = 0; column < count; column++) {
        /* A wide character that did not fit leaves the last cell of its row empty. */
        if (form == TK_ROWS_UNBROKEN && column == count - 1 && !cells[column].chars[0] && column > 0 &&
            cells[column - 1].chars[0] == COVERED)
            break;
        print_cell(screen, cells, count, column, into);
    }
    while (form == TK_ROWS_TRIMMED && into->length > start && into->data[into->length - 1] == ' ')
        tk_text_truncate(into, into->length - 1);
    if (form != TK_ROWS_UNBROKEN) tk_text_add(into, "\n");
}

/* The caller frees it. */
static VTermScreenCell *read_row(const tk_screen *screen, int row) {
    VTermScreenCell *cells = tk_own_alloc((size_t)screen->columns * sizeof *cells, 0);
    const VTermScreen *source = vterm_obtain_screen(screen->page->vterm);
    for (int column = 0; column < screen->columns; column++)
        vterm_screen_get_cell(source, (VTermPos){.row = row, .col = column}, &cells[column]);
    return cells;
}

static void print_row(const tk_screen *screen, int row, int count, tk_row_form form, tk_text *into) {
    VTermScreenCell *cells = read_row(screen, row);
    tk_screen_print_cells(screen, cells, count, form, into);
    tk_own_free(cells);
}

void tk_screen_print(const tk_screen *screen, VTermPos end, tk_row_form form, tk_text *into) {
    for (int row = 0; row <= end.row; row++)
        print_row(screen, row, row < end.row ? screen->columns : end.col, form, into);
}

void tk_screen_print_all(const tk_screen *screen, tk_row_form form, tk_text *into) {
    tk_screen_print(screen, (VTermPos){.row = screen->rows - 1, .col = screen->columns}, form, into);
}

void tk_screen_print_framed(const tk_screen *screen, tk_text *into) {
    VTermPos cursor = tk_screen_position(screen->page);
    tk_text_format(into, "\nthe screen, %d by %d, with the cursor in column %d of row %d:", screen->columns,
                   screen->rows, cursor.col, cursor.row);
    size_t worth_showing = into->length;
    for (int row = 0; row < screen->rows; row++) {
        tk_text_format(into, "\n%4d |", row);
        size_t start = into->length;
        print_row(screen, row, screen->columns, TK_ROWS_TRIMMED, into);
        tk_text_truncate(into, into->length - 1);
        if (into->length > start || row <= cursor.row) worth_showing = into->length;
    }
    tk_text_truncate(into, worth_showing);
}

/* A newline also matches the blanks before it. */
static bool starts_with(const char *rows, const char *text) {
    for (; *text; rows++, text++) {
        if (*text == '\n') rows += strspn(rows, " ");
        if (*rows != *text) return false;
    }
    return true;
}

bool tk_screen_contains(const tk_screen *screen, const char *text) {
    tk_text rows = {0};
    tk_screen_print_all(screen, TK_ROWS_PADDED, &rows);
    bool found = false;
    for (size_t at = 0; at < rows.length && !found; at++) found = starts_with(rows.data + at, text);
    tk_text_free(&rows);
    return found;
}

const char *tk_screen_text(const tk_screen *screen) {
    TK_RUNTIME_SCOPE;
    tk_text rows = {0};
    tk_screen_print_all(screen, TK_ROWS_TRIMMED, &rows);
    const char *kept = tk_screen_keep(screen->t, &rows);
    tk_text_free(&rows);
    return kept;
}

const char *tk_screen_scrollback(const tk_screen *screen) {
    return tk_screen_keep(screen->t, &screen->scrollback);
}

static int32_t color_of(const VTermColor *color) {
    if (color->type & VTERM_COLOR_DEFAULT_MASK) return TK_COLOR_DEFAULT;
    if (VTERM_COLOR_IS_INDEXED(color)) return color->indexed.idx;
    return TK_COLOR_RGB(color->rgb.red << 16 | color->rgb.green << 8 | color->rgb.blue);
}

tk_screen_cell tk_screen_get_cell_at(const tk_screen *screen, tk_origin origin, int column, int row) {
    TK_RUNTIME_SCOPE;
    if (column < 0 || column >= screen->columns || row < 0 || row >= screen->rows) {
        tk_fail_at(screen->t, origin, "column %d of row %d is outside a screen of %d by %d", column, row,
                   screen->columns, screen->rows);
        return (tk_screen_cell){0};
    }
    VTermScreenCell *cells = read_row(screen, row);
    tk_text text = {0};
    int width = print_cell(screen, cells, screen->columns, column, &text);
    const VTermScreenCell *source = &cells[width ? column : column - 1];
    tk_screen_cell cell = {.width = width,
                           .foreground = color_of(&source->fg),
                           .background = color_of(&source->bg),
                           .bold = source->attrs.bold,
                           .italic = source->attrs.italic,
                           .underline = source->attrs.underline,
                           .blink = source->attrs.blink,
                           .reverse = source->attrs.reverse,
                           .strike = source->attrs.strike};
    memcpy(cell.text, tk_text_string(&text), text.length);
    tk_text_free(&text);
    tk_own_free(cells);
    return cell;
}

tk_screen_cursor tk_screen_get_cursor(const tk_screen *screen) {
    VTermPos position = tk_screen_position(screen->page);
    return (tk_screen_cursor){position.col, position.row,
                              !tk_modes_has(&screen->modes, TK_MODE_HIDDEN_CURSOR)};
}
