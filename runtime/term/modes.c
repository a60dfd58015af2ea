/* Keeps the ledger of modes, and names them. */
#include "term/modes.h"

_Static_assert(TK_MODE_COUNT <= 32, "a set of modes is a uint32_t");

static const struct {
    const char *name, *remedy;
} descriptions[TK_MODE_COUNT] = {
    [TK_MODE_ALTERNATE_SCREEN] = {"the alternate screen", "\\e[?1049l"},
    [TK_MODE_HIDDEN_CURSOR] = {"the hidden cursor", "\\e[?25h"},
    [TK_MODE_BLINKING_CURSOR] = {"the blinking cursor", "\\e[?12l"},
    [TK_MODE_CURSOR_SHAPE] = {"the cursor's shape", "\\e[0 q"},
    [TK_MODE_CURSOR_KEYS] = {"application cursor keys", "\\e[?1l"},
    [TK_MODE_KEYPAD] = {"the application keypad", "\\e>"},
    [TK_MODE_OTHER_KEYS] = {"modifyOtherKeys", "\\e[>4m"},
    [TK_MODE_MAIN_KEYBOARD] = {"the main screen's keyboard flags", "\\e[<u on the main screen"},
    [TK_MODE_ALTERNATE_KEYBOARD] = {"the alternate screen's keyboard flags",
                                    "\\e[<u before leaving that screen"},
    [TK_MODE_MOUSE] = {"mouse reporting", "\\e[?1000l"},
    [TK_MODE_MOUSE_ENCODING] = {"the mouse encoding", "\\e[?1006l"},
    [TK_MODE_FOCUS] = {"focus reporting", "\\e[?1004l"},
    [TK_MODE_PASTE] = {"bracketed paste", "\\e[?2004l"},
    [TK_MODE_SYNCHRONIZED] = {"synchronized output", "\\e[?2026l"},
    [TK_MODE_REVERSE_VIDEO] = {"reverse video", "\\e[?5l"},
    [TK_MODE_ORIGIN] = {"origin mode", "\\e[?6l"},
    [TK_MODE_NO_WRAP] = {"wrapping switched off", "\\e[?7h"},
    [TK_MODE_INSERT] = {"insert mode", "\\e[4l"},
    [TK_MODE_NEWLINE] = {"newline mode", "\\e[20l"},
    [TK_MODE_REGION] = {"the scrolling region", "\\e[r"},
    [TK_MODE_STYLE] = {"a colour or style of text", "\\e[m on the main screen"},
    [TK_MODE_LINE_DRAWING] = {"the line-drawing characters", "\\e(B"},
    [TK_MODE_SHIFTED] = {"the second character set", "\\x0f"},
    [TK_MODE_TITLE] = {"the window's title", "\\e[22t before setting it, and \\e[23t after"},
    [TK_MODE_PALETTE] = {"the palette", "\\e]104\\a"},
    [TK_MODE_FOREGROUND] = {"the default foreground", "\\e]110\\a"},
    [TK_MODE_BACKGROUND] = {"the default background", "\\e]111\\a"},
    [TK_MODE_CURSOR_COLOR] = {"the cursor's colour", "\\e]112\\a"},
};

void tk_modes_set(tk_modes *modes, tk_mode mode, bool changed) {
    if (changed == tk_modes_has(modes, mode)) return;
    if (!changed) {
        modes->undone_before[mode] = 0;
        modes->undone_at[mode] = modes->now;
        for (int other = 0; other < TK_MODE_REGION; other++) {
            if (modes->changed_at[other] > modes->changed_at[mode]) modes->undone_before[mode] |= 1U << other;
            if (modes->undone_at[other] == modes->now) modes->undone_before[other] &= ~(1U << mode);
        }
    }
    modes->changed_at[mode] = changed ? modes->now : 0;
}

void tk_modes_print_left(const tk_modes *modes, tk_text *into) {
    for (tk_mode mode = 0; mode < TK_MODE_COUNT; mode++)
        if (tk_modes_has(modes, mode))
            tk_text_format(into, "\n  not undone: %s; send %s", descriptions[mode].name,
                           descriptions[mode].remedy);
}

void tk_modes_print_unreversed(const tk_modes *modes, tk_text *into) {
    for (int mode = 0; mode < TK_MODE_REGION; mode++)
        for (int later = 0; later < TK_MODE_REGION; later++)
            if (modes->undone_before[mode] & 1U << later)
                tk_text_format(into, "\n  out of order: %s was set before %s, and undone before it too",
                               descriptions[mode].name, descriptions[later].name);
}
