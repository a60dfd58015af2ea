/* SGR, the sequence that sets colours and styles. libvterm gets one attribute at a time, in one spelling. */
#include "term/screen.h"

enum {
    BOLD = 1 << 0,
    FAINT = 1 << 1,
    ITALIC = 1 << 2,
    UNDERLINE = 1 << 3,
    BLINK = 1 << 4,
    REVERSE = 1 << 5,
    CONCEAL = 1 << 6,
    STRIKE = 1 << 7,
    OVERLINE = 1 << 8,
    FOREGROUND = 1 << 9,
    BACKGROUND = 1 << 10,
    UNDERLINE_COLOR = 1 << 11,
    ALL = (1 << 12) - 1,
    NOT_IN_CELLS = FAINT | CONCEAL | OVERLINE | UNDERLINE_COLOR,
};

static const struct {
    int first, last;
    unsigned sets, clears;
} attributes[] = {
    {0, 0, 0, ALL},          {1, 1, BOLD, 0},           {2, 2, FAINT, 0},
    {3, 3, ITALIC, 0},       {4, 4, UNDERLINE, 0},      {5, 5, BLINK, 0},
    {7, 7, REVERSE, 0},      {8, 8, CONCEAL, 0},        {9, 9, STRIKE, 0},
    {10, 10, 0, 0},          {21, 21, UNDERLINE, 0},    {22, 22, 0, BOLD | FAINT},
    {23, 23, 0, ITALIC},     {24, 24, 0, UNDERLINE},    {25, 25, 0, BLINK},
    {27, 27, 0, REVERSE},    {28, 28, 0, CONCEAL},      {29, 29, 0, STRIKE},
    {30, 37, FOREGROUND, 0}, {39, 39, 0, FOREGROUND},   {40, 47, BACKGROUND, 0},
    {49, 49, 0, BACKGROUND}, {53, 53, OVERLINE, 0},     {55, 55, 0, OVERLINE},
    {90, 97, FOREGROUND, 0}, {100, 107, BACKGROUND, 0}, {59, 59, 0, UNDERLINE_COLOR},
};

static bool set_attribute(tk_screen *screen, int number) {
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        if (number < attributes[i].first || number > attributes[i].last) continue;
        screen->style = (screen->style | attributes[i].sets) & ~attributes[i].clears;
        if ((attributes[i].sets | attributes[i].clears) & ~NOT_IN_CELLS)
            tk_screen_tell_both(screen, "\033[%dm", number);
        return true;
    }
    return false;
}

/* 38;5;N, 38;2;R;G;B, and the same with colons, where a colour space may come before R. Returns how many
 * arguments follow the first, or -1. */
static int set_color(tk_screen *screen, const tk_sequence *sequence, int at, int joined) {
    int target = sequence->arguments[at], form = tk_sequence_argument(sequence, at + 1, 0);
    int values = form == 5 ? 1 : 3, taken = form == 2 && joined == 5 ? 5 : values + 1;
    if ((form != 2 && form != 5) || at + taken >= sequence->count || (joined && joined != taken)) return -1;
    int value[3] = {0};
    for (int i = 0; i < values; i++)
        if ((value[i] = tk_sequence_argument(sequence, at + taken - values + 1 + i, 0)) > UINT8_MAX)
            return -1;
    screen->style |= target == 38 ? FOREGROUND : target == 48 ? BACKGROUND : UNDERLINE_COLOR;
    if (target != 58 && form == 5) tk_screen_tell_both(screen, "\033[%d;5;%dm", target, value[0]);
    if (target != 58 && form == 2)
        tk_screen_tell_both(screen, "\033[%d;2;%d;%d;%dm", target, value[0], value[1], value[2]);
    return taken;
}

bool tk_screen_set_style(tk_screen *screen, const tk_sequence *sequence) {
    for (int at = 0, taken; at < sequence->count; at += taken + 1) {
        int number = tk_sequence_argument(sequence, at, 0), joined = 0;
        while (at + joined + 1 < sequence->count && sequence->after_colon[at + joined + 1]) joined++;
        if (number == 38 || number == 48 || number == 58)
            taken = set_color(screen, sequence, at, joined);
        else if (number == 4 && joined == 1) /* a kind of underline */
            taken = set_attribute(screen, tk_sequence_argument(sequence, at + 1, 0) ? 4 : 24);
        else
            taken = !joined && set_attribute(screen, number) ? 0 : -1;
        if (taken < 0) return false;
    }
    tk_modes_set(&screen->modes, TK_MODE_STYLE, screen->style);
    return true;
}
