/* Assertions on what a program leaves behind in its terminal. */
#include "core/own.h"
#include "term/pty.h"

#include <string.h>

typedef struct {
    tcflag_t mask;
    const char *name;
} flag;

#define FLAG(name) \
    { name, #name }
static const flag input_flags[] = {FLAG(BRKINT), FLAG(ICRNL), FLAG(IGNCR), FLAG(INLCR),
                                   FLAG(ISTRIP), FLAG(IXON),  FLAG(IUTF8), {0}};
static const flag output_flags[] = {FLAG(OPOST), FLAG(ONLCR), {0}};
static const flag local_flags[] = {FLAG(ECHO), FLAG(ICANON), FLAG(IEXTEN), FLAG(ISIG), {0}};
static const flag control_flags[] = {{0}};

static void print_flags(const char *field, const flag *named, tcflag_t found, tcflag_t left, tk_text *into) {
    tcflag_t changed = found ^ left;
    for (; named->name; changed &= ~named->mask, named++)
        if (changed & named->mask)
            tk_text_format(into, "\n  termios: %s is left %s", named->name,
                           left & named->mask ? "on" : "off");
    if (changed) tk_text_format(into, "\n  termios: the bits 0x%x of %s have changed", changed, field);
}

static void print_settings(const struct termios *found, const struct termios *left, tk_text *into) {
    print_flags("c_iflag", input_flags, found->c_iflag, left->c_iflag, into);
    print_flags("c_oflag", output_flags, found->c_oflag, left->c_oflag, into);
    print_flags("c_cflag", control_flags, found->c_cflag, left->c_cflag, into);
    print_flags("c_lflag", local_flags, found->c_lflag, left->c_lflag, into);
    for (int i = 0; i < NCCS; i++)
        if (found->c_cc[i] != left->c_cc[i])
            tk_text_format(into, "\n  termios: c_cc[%d] was %d, and is left %d", i, found->c_cc[i],
                           left->c_cc[i]);
}

static bool check_restored(tk_term *term, tk_origin origin, bool in_reverse) {
    TK_RUNTIME_SCOPE;
    tk_pty *pty = tk_pty_of(term, origin);
    if (!pty || !tk_pty_drain_at(term, origin)) return false;
    if (!term->closed) tcgetattr(pty->master, &pty->left);
    const tk_screen *screen = &term->screen;
    tk_text message = {0};
    tk_text_add(&message, "the program did not leave the terminal as it found it:");
    size_t without_faults = message.length;
    print_settings(&pty->found, &pty->left, &message);
    tk_modes_print_left(&screen->modes, &message);
    if (tk_screen_position(screen->page).row < screen->row_before_homing)
        tk_text_add(&message, "\n  out of order: the scrolling region was reset after leaving the alternate "
                              "screen, which moved the cursor up over earlier text");
    if (in_reverse) tk_modes_print_unreversed(&screen->modes, &message);
    if (message.length > without_faults) return tk_term_fail(term, origin, &message);
    tk_text_free(&message);
    return true;
}

bool tk_pty_restored_at(tk_term *term, tk_origin origin) { return check_restored(term, origin, false); }
bool tk_pty_restored_in_reverse_at(tk_term *term, tk_origin origin) {
    return check_restored(term, origin, true);
}

/* A line may have wrapped, so the rows are also tried as one. */
static bool comes_before(const tk_screen *screen, VTermPos end, const char *text) {
    tk_text lines = {0}, unbroken = {0};
    tk_text_add(&lines, tk_text_string(&screen->scrollback));
    tk_screen_print(screen, end, TK_ROWS_TRIMMED, &lines);
    tk_text_add(&unbroken, tk_text_string(&screen->unbroken));
    tk_screen_print(screen, end, TK_ROWS_UNBROKEN, &unbroken);
    bool found = strstr(tk_text_string(&lines), text) || strstr(tk_text_string(&unbroken), text);
    tk_text_free(&lines);
    tk_text_free(&unbroken);
    return found;
}

static const char *why_not_kept(const tk_pty *pty, const char *text) {
    const tk_screen *screen = &pty->term.screen;
    if (screen->page != &screen->main) return "the program left the alternate screen on";
    VTermPos cursor = tk_screen_position(screen->page);
    if (screen->last.at_edge && vterm_pos_cmp(screen->last.cursor, cursor) == 0) cursor.col = screen->columns;
    if (comes_before(screen, cursor, text)) return NULL;
    if (comes_before(screen, (VTermPos){.row = screen->rows - 1, .col = screen->columns}, text))
        return "it is after the cursor, where the shell will write over it";
    if (memmem(tk_text_string(&pty->transcript), pty->transcript.length, text, strlen(text)))
        return "it was written, but then erased, or only to the alternate screen";
    return "it is not on the screen or in the scrollback";
}

bool tk_pty_kept_at(tk_term *term, tk_origin origin, const char *text) {
    TK_RUNTIME_SCOPE;
    const tk_pty *pty = tk_pty_of(term, origin);
    if (!pty || !tk_term_require_visible(term, origin, text) || !tk_pty_drain_at(term, origin)) return false;
    const char *why = why_not_kept(pty, text);
    if (!why) return true;
    tk_text message = {0};
    tk_sequence_quote(text, strlen(text), &message);
    tk_text_format(&message, " is not kept: %s", why);
    return tk_term_fail(term, origin, &message);
}
