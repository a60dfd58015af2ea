/* The sequences that a screen knows: what each tells libvterm, and what it enters in the ledger of modes. */
#include "term/screen.h"

#include <limits.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SHIFT_OUT = 0x0e, SHIFT_IN = 0x0f, DEL = 0x7f, NO_MODE = TK_MODE_COUNT };

typedef bool handler(tk_screen *screen, const tk_sequence *sequence);

static int first(const tk_sequence *sequence) { return tk_sequence_argument(sequence, 0, 0); }

static int at_least_one(const tk_sequence *sequence, int index) {
    int value = tk_sequence_argument(sequence, index, 1);
    return value ? value : 1;
}

static bool note(tk_screen *screen, tk_mode mode, bool changed) {
    tk_modes_set(&screen->modes, mode, changed);
    return true;
}

static bool same_place(VTermPos a, VTermPos b) { return a.row == b.row && a.col == b.col; }

static void move_to(const tk_page *page, VTermPos to) {
    tk_screen_tell(page, "\033[%d;%dH", to.row + 1, to.col + 1);
}

static void write_last(tk_screen *screen) {
    VTermPos before = tk_screen_position(screen->page);
    vterm_input_write(screen->page->vterm, screen->last.bytes, screen->last.length);
    screen->last.cursor = tk_screen_position(screen->page);
    screen->last.at_edge = same_place(before, screen->last.cursor);
}

/* libvterm joins a mark to the character before the cursor, which at the right edge is the wrong one. */
static void combine(tk_screen *screen, const tk_sequence *mark) {
    tk_glyph *last = &screen->last;
    if (!last->length || last->characters == VTERM_MAX_CHARS_PER_CELL ||
        !same_place(last->cursor, tk_screen_position(screen->page)))
        return;
    memcpy(last->bytes + last->length, mark->start, mark->length);
    last->length += mark->length;
    last->characters++;
    if (last->at_edge) {
        tk_screen_tell(screen->page, "\033[%dG", last->cursor.col + 1);
        write_last(screen);
    } else {
        vterm_input_write(screen->page->vterm, mark->start, mark->length);
    }
}

static bool write_character(tk_screen *screen, const tk_sequence *sequence) {
    if (tk_screen_measure(screen, sequence->start, sequence->length) == 0) {
        combine(screen, sequence);
        return true;
    }
    screen->last = (tk_glyph){.length = sequence->length, .characters = 1};
    memcpy(screen->last.bytes, sequence->start, sequence->length);
    write_last(screen);
    return true;
}

static bool repeat(tk_screen *screen, const tk_sequence *sequence) {
    for (int left = at_least_one(sequence, 0); left && screen->last.length; left--) write_last(screen);
    return true;
}

/* libvterm keeps a wrap pending when a line feed scrolls, and terminals do not. */
static void cancel_wrap(const tk_screen *screen) {
    tk_screen_tell(screen->page, "\033[%dG", tk_screen_position(screen->page).col + 1);
}

static bool control(tk_screen *screen, const tk_sequence *sequence) {
    char byte = *sequence->start;
    if (byte == '\0' || byte == '\a' || byte == DEL) return true;
    if (byte == SHIFT_OUT || byte == SHIFT_IN) {
        tk_screen_tell_both(screen, "%c", byte);
        return note(screen, TK_MODE_SHIFTED, byte == SHIFT_OUT);
    }
    if (byte < '\b' || byte > '\r') return false;
    vterm_input_write(screen->page->vterm, &byte, 1);
    if (byte != '\t') cancel_wrap(screen);
    return true;
}

static bool pass_escape(tk_screen *screen, const tk_sequence *sequence) {
    tk_screen_tell(screen->page, "\033%s", sequence->name);
    return true;
}

static bool pass_count(tk_screen *screen, const tk_sequence *sequence) {
    screen->deleting = *sequence->name == 'M';
    tk_screen_tell(screen->page, "\033[%d%s", at_least_one(sequence, 0), sequence->name);
    screen->deleting = false;
    return true;
}

static bool position(tk_screen *screen, const tk_sequence *sequence) {
    move_to(screen->page, (VTermPos){at_least_one(sequence, 0) - 1, at_least_one(sequence, 1) - 1});
    screen->row_before_homing = 0;
    return true;
}

static bool erase(tk_screen *screen, const tk_sequence *sequence) {
    bool of_display = *sequence->name == 'J';
    if (of_display && first(sequence) == 3) {
        tk_text_truncate(&screen->scrollback, 0);
        tk_text_truncate(&screen->unbroken, 0);
        return true;
    }
    if (first(sequence) > 2) return false;
    if (of_display) screen->row_before_homing = 0;
    tk_screen_tell(screen->page, "\033[%d%s", first(sequence), sequence->name);
    return true;
}

static bool clear_tabs(tk_screen *screen, const tk_sequence *sequence) {
    if (first(sequence) != 0 && first(sequence) != 3) return false;
    tk_screen_tell(screen->page, "\033[%dg", first(sequence));
    return true;
}

/* Setting a region moves the cursor to the top. After the alternate screen, that is over the shell's text. */
static bool set_region(tk_screen *screen, const tk_sequence *sequence) {
    int top = at_least_one(sequence, 0), bottom = tk_sequence_argument(sequence, 1, 0);
    if (!bottom || bottom > screen->rows) bottom = screen->rows;
    if (top >= bottom) return true;
    if (screen->was_alternate && screen->page == &screen->main && !screen->row_before_homing)
        screen->row_before_homing = tk_screen_position(screen->page).row;
    tk_screen_tell_both(screen, "\033[%d;%dr", top, bottom);
    return note(screen, TK_MODE_REGION, top > 1 || bottom < screen->rows);
}

static void set_line_drawing(tk_screen *screen, bool on) {
    tk_screen_tell_both(screen, "\033(%c", on ? '0' : 'B');
    note(screen, TK_MODE_LINE_DRAWING, on);
}

static bool designate(tk_screen *screen, const tk_sequence *sequence) {
    if (*sequence->name == '(')
        set_line_drawing(screen, sequence->name[1] == '0');
    else
        tk_screen_tell_both(screen, "\033%s", sequence->name);
    return true;
}

static bool save_cursor(tk_screen *screen, const tk_sequence *sequence) {
    if (sequence && sequence->count && sequence->arguments[0] != TK_SEQUENCE_ABSENT)
        return false; /* margins */
    tk_screen_tell(screen->page, "\0337");
    screen->page->saved_style = screen->style;
    screen->page->saved_line_drawing = tk_modes_has(&screen->modes, TK_MODE_LINE_DRAWING);
    return true;
}

static bool restore_cursor(tk_screen *screen, const tk_sequence *unused) {
    (void)unused;
    tk_screen_tell(screen->page, "\0338");
    VTermPos cursor = tk_screen_position(screen->page);
    if (cursor.row >= screen->rows || cursor.col >= screen->columns) move_to(screen->page, cursor);
    screen->row_before_homing = 0;
    screen->style = screen->page->saved_style;
    if (!screen->style) tk_screen_tell_both(screen, "\033[m");
    set_line_drawing(screen, screen->page->saved_line_drawing);
    return note(screen, TK_MODE_STYLE, screen->style);
}

static void switch_page(tk_screen *screen, bool alternate, bool with_cursor) {
    tk_page *to = alternate ? &screen->alternate : &screen->main;
    if (alternate && with_cursor) save_cursor(screen, NULL);
    if (to != screen->page) {
        move_to(to, tk_screen_position(screen->page));
        screen->cursor_is_parked = alternate && with_cursor;
        screen->last.length = 0;
    }
    screen->page = to;
    screen->was_alternate |= alternate;
    if (alternate) tk_screen_tell(to, "\033[2J");
    if (!alternate && with_cursor) restore_cursor(screen, NULL);
    note(screen, TK_MODE_ALTERNATE_SCREEN, alternate);
}

static const struct switchable {
    const char *prefix;
    int number, mode;
    bool starts_on, for_libvterm, soft; /* a soft reset undoes it */
} switches[] = {
    {"", 4, TK_MODE_INSERT, .for_libvterm = true, .soft = true},
    {"", 20, TK_MODE_NEWLINE, .for_libvterm = true},
    {"?", 1, TK_MODE_CURSOR_KEYS, .for_libvterm = true, .soft = true},
    {"?", 5, TK_MODE_REVERSE_VIDEO, .for_libvterm = true},
    {"?", 6, TK_MODE_ORIGIN, .for_libvterm = true, .soft = true},
    {"?", 7, TK_MODE_NO_WRAP, .starts_on = true, .for_libvterm = true, .soft = true},
    {"?", 25, TK_MODE_HIDDEN_CURSOR, .starts_on = true, .for_libvterm = true, .soft = true},
    {"?", 2004, TK_MODE_PASTE, .for_libvterm = true},
    {"?", 12, .mode = TK_MODE_BLINKING_CURSOR},
    {"?", 9, .mode = TK_MODE_MOUSE},
    {"?", 1000, .mode = TK_MODE_MOUSE},
    {"?", 1002, .mode = TK_MODE_MOUSE},
    {"?", 1003, .mode = TK_MODE_MOUSE},
    {"?", 1004, .mode = TK_MODE_FOCUS},
    {"?", 1005, .mode = TK_MODE_MOUSE_ENCODING},
    {"?", 1006, .mode = TK_MODE_MOUSE_ENCODING},
    {"?", 1015, .mode = TK_MODE_MOUSE_ENCODING},
    {"?", 1016, .mode = TK_MODE_MOUSE_ENCODING},
    {"?", 2026, .mode = TK_MODE_SYNCHRONIZED},
    {"?", 4, .mode = NO_MODE},    /* smooth scrolling */
    {"?", 1034, .mode = NO_MODE}, /* the meta key, which readline switches on for good */
    {"?", 7727, .mode = NO_MODE}, /* mintty's escape key, which tmux asks of any xterm */
};

static void flip(tk_screen *screen, const struct switchable *which, bool on) {
    if (which->for_libvterm)
        tk_screen_tell_both(screen, "\033[%s%d%c", which->prefix, which->number, on ? 'h' : 'l');
    if (which->mode != NO_MODE) note(screen, (tk_mode)which->mode, on != which->starts_on);
}

static bool set_mode(tk_screen *screen, bool private, int number, bool on) {
    if (private && (number == 47 || number == 1047 || number == 1049)) {
        switch_page(screen, on, number == 1049);
        return true;
    }
    if (private && number == 1048) return (on ? save_cursor : restore_cursor)(screen, NULL);
    if (private && (number == 3 || number == 69)) return !on; /* 132 columns and margins, which stay off */
    for (size_t i = 0; i < COUNT(switches); i++) {
        if (switches[i].number != number || (*switches[i].prefix == '?') != private) continue;
        flip(screen, &switches[i], on);
        return true;
    }
    return false;
}

static bool set_modes(tk_screen *screen, const tk_sequence *sequence) {
    bool known = true;
    for (int i = 0; i < sequence->count; i++)
        known &=
            set_mode(screen, *sequence->name == '?', sequence->arguments[i], strchr(sequence->name, 'h'));
    return known;
}

static bool set_keypad(tk_screen *screen, const tk_sequence *sequence) {
    return note(screen, TK_MODE_KEYPAD, *sequence->name == '=');
}

/* A soft reset leaves the text and the cursor where they are. */
static bool reset(tk_screen *screen, const tk_sequence *sequence) {
    bool hard = *sequence->name == 'c';
    if (hard) switch_page(screen, false, false);
    VTermPos cursor = tk_screen_position(screen->page);
    for (size_t i = 0; i < COUNT(switches); i++)
        if (hard || switches[i].soft) flip(screen, &switches[i], switches[i].starts_on);
    tk_screen_tell_both(screen, "\033[r\033[m\033(B\033)B\017");
    screen->style = 0;
    note(screen, TK_MODE_KEYPAD, false);
    for (tk_mode mode = hard ? 0 : TK_MODE_REGION; mode < TK_MODE_TITLE; mode++) note(screen, mode, false);
    move_to(screen->page, cursor);
    if (!hard) return true;
    tk_screen_tell_both(screen, "\033c");
    screen->main.keyboard_depth = screen->alternate.keyboard_depth = screen->row_before_homing = 0;
    return save_cursor(screen, NULL);
}

/* 1 and 2 are blocks, which terminfo has for the normal shape. */
static bool set_cursor_shape(tk_screen *screen, const tk_sequence *sequence) {
    return first(sequence) <= 6 && note(screen, TK_MODE_CURSOR_SHAPE, first(sequence) > 2);
}

static bool set_other_keys(tk_screen *screen, const tk_sequence *sequence) {
    return first(sequence) == 4 && note(screen, TK_MODE_OTHER_KEYS, tk_sequence_argument(sequence, 1, 0));
}

/* Each screen has its own stack of flags in the kitty keyboard protocol. */
static bool stack_keyboard(tk_screen *screen, const tk_sequence *sequence) {
    int *depth = &screen->page->keyboard_depth;
    *depth += *sequence->name == '>' ? 1 : -at_least_one(sequence, 0);
    if (*depth < 0) *depth = 0;
    return note(screen, screen->page == &screen->main ? TK_MODE_MAIN_KEYBOARD : TK_MODE_ALTERNATE_KEYBOARD,
                *depth);
}

static bool window(tk_screen *screen, const tk_sequence *sequence) {
    bool icon_only = tk_sequence_argument(sequence, 1, 0) == 1;
    switch (first(sequence)) {
    case 18: tk_text_format(&screen->input, "\033[8;%d;%dt", screen->rows, screen->columns); return true;
    case 22:
        if (!icon_only) screen->titles = screen->titles << 1 | tk_modes_has(&screen->modes, TK_MODE_TITLE);
        return true;
    case 23:
        if (icon_only) return true;
        note(screen, TK_MODE_TITLE, screen->titles & 1);
        screen->titles >>= 1;
        return true;
    default: return first(sequence) == 14 || first(sequence) == 16; /* sizes in pixels go unanswered */
    }
}

static bool answer(tk_screen *screen, const tk_sequence *sequence) {
    const char *name = sequence->name;
    if (*name == 'n' && first(sequence) != 5 && first(sequence) != 6) return false;
    if (name[1])
        tk_screen_tell(screen->page, "\033[%c%d%s", *name, first(sequence), name + 1);
    else
        tk_screen_tell(screen->page, "\033[%d%s", first(sequence), name);
    return true;
}

/* For queries to which silence means "not supported", and for Vim's probe `%m`. */
static bool stay_silent(tk_screen *screen, const tk_sequence *sequence) {
    (void)screen, (void)sequence;
    return true;
}

static bool system_command(tk_screen *screen, const tk_sequence *sequence) {
    const char *end = sequence->start + sequence->length;
    bool asks = memcmp(end - (end[-1] == '\a' ? 3 : 4), ";?", 2) == 0;
    int number = tk_sequence_argument(sequence, 0, INT_MAX);
    switch (number) {
    case 0:
    case 2: return note(screen, TK_MODE_TITLE, true);
    case 4: return asks || note(screen, TK_MODE_PALETTE, true);
    case 104: return note(screen, TK_MODE_PALETTE, false);
    case 10 ... 12: return asks || note(screen, TK_MODE_FOREGROUND + number - 10, true);
    case 110 ... 112: return note(screen, TK_MODE_FOREGROUND + number - 110, false);
    /* The icon's name, the directory, a link, the clipboard and a prompt's marks change no cell. */
    default: return number == 1 || number == 7 || number == 8 || number == 52 || number == 133;
    }
}

/* Queries for capabilities and settings; and the nonsense by which Vim sees whether a DCS is skipped. */
static bool device_control(tk_screen *screen, const tk_sequence *sequence) {
    (void)screen;
    const char *body = sequence->start + 2;
    return memcmp(body, "+q", 2) == 0 || memcmp(body, "$q", 2) == 0 || strncmp(body, "zz\033", 3) == 0;
}

/* Names are between bars. */
static const struct {
    tk_sequence_kind kind;
    const char *names;
    handler *handle;
} known[] = {
    {TK_SEQUENCE_CSI, "|m|", tk_screen_set_style},
    {TK_SEQUENCE_CSI, "|H|f|", position},
    {TK_SEQUENCE_CSI, "|@|A|B|C|D|E|F|G|I|L|M|P|S|T|X|Z|`|a|d|e|", pass_count},
    {TK_SEQUENCE_CSI, "|J|K|", erase},
    {TK_SEQUENCE_CSI, "|b|", repeat},
    {TK_SEQUENCE_CSI, "|g|", clear_tabs},
    {TK_SEQUENCE_CSI, "|h|l|?h|?l|", set_modes},
    {TK_SEQUENCE_CSI, "|r|", set_region},
    {TK_SEQUENCE_CSI, "|s|", save_cursor},
    {TK_SEQUENCE_CSI, "|u|", restore_cursor},
    {TK_SEQUENCE_CSI, "|t|", window},
    {TK_SEQUENCE_CSI, "|!p|", reset},
    {TK_SEQUENCE_CSI, "| q|", set_cursor_shape},
    {TK_SEQUENCE_CSI, "|>m|", set_other_keys},
    {TK_SEQUENCE_CSI, "|>u|<u|", stack_keyboard},
    {TK_SEQUENCE_CSI, "|c|>c|n|?$p|", answer},
    {TK_SEQUENCE_CSI, "|?u|>q|?m|%m|", stay_silent},
    {TK_SEQUENCE_ESCAPE, "|D|E|H|M|", pass_escape},
    {TK_SEQUENCE_ESCAPE, "|(B|(0|)B|)0|", designate},
    {TK_SEQUENCE_ESCAPE, "|7|", save_cursor},
    {TK_SEQUENCE_ESCAPE, "|8|", restore_cursor},
    {TK_SEQUENCE_ESCAPE, "|=|>|", set_keypad},
    {TK_SEQUENCE_ESCAPE, "|c|", reset},
    {TK_SEQUENCE_STRING, "|]|", system_command},
    {TK_SEQUENCE_STRING, "|P|", device_control},
};

static bool is_listed(const char *names, const char *name) {
    size_t length = strlen(name);
    if (strchr(name, '|')) return false;
    for (const char *bar = names; bar[1]; bar = strchr(bar + 1, '|'))
        if (strncmp(bar + 1, name, length) == 0 && bar[length + 1] == '|') return true;
    return false;
}

bool tk_screen_interpret(tk_screen *screen, const tk_sequence *sequence) {
    if (sequence->kind == TK_SEQUENCE_CHARACTER) return write_character(screen, sequence);
    if (sequence->kind == TK_SEQUENCE_CONTROL) return control(screen, sequence);
    for (size_t i = 0; i < COUNT(known); i++)
        if (known[i].kind == sequence->kind && is_listed(known[i].names, sequence->name))
            return known[i].handle(screen, sequence);
    return false;
}
