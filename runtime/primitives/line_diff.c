/* A line diff, by longest common subsequence. */
#include "core/own.h"
#include "primitives/diff.h"

#include <stdint.h>
#include <string.h>

enum {
    CONTEXT_LINES = 2,
    CHANGES_SHOWN = 100,
    WINDOW = 1000, /* lines of each side that are aligned at a time, which bounds time and memory */
};

/* Each line includes its newline. */
typedef struct lines {
    tk_span *at;
    size_t count;
} lines;

typedef struct edit {
    char mark; /* ' ', '-' or '+' */
    tk_span line;
    size_t number; /* in the wanted text */
} edit;

typedef struct alignment {
    lines got, want;
    size_t got_used, want_used;
    edit *edits;
    size_t count, changes;
} alignment;

static lines split(tk_span text) {
    size_t most = 1;
    for (size_t index = 0; index < text.length; index++) most += text.start[index] == '\n';
    lines all = {tk_own_alloc(most * sizeof *all.at, 0), 0};
    for (size_t start = 0; start < text.length;) {
        const char *newline = memchr(text.start + start, '\n', text.length - start);
        size_t end = newline ? (size_t)(newline - text.start) + 1 : text.length;
        all.at[all.count++] = (tk_span){text.start + start, end - start};
        start = end;
    }
    return all;
}

static void take(alignment *state, char mark) {
    tk_span line = mark == '+' ? state->got.at[state->got_used] : state->want.at[state->want_used];
    state->edits[state->count++] = (edit){mark, line, state->want_used + 1};
    state->got_used += mark != '-';
    state->want_used += mark != '+';
    state->changes += mark != ' ';
}

static lines window_of(lines all, size_t used) {
    return (lines){all.at + used, all.count - used < WINDOW ? all.count - used : WINDOW};
}

/* Cell [w][g] is the number of lines that the two have in common from there on. */
static uint16_t *count_common(lines want, lines got) {
    size_t width = got.count + 1;
    uint16_t *table = tk_own_alloc((want.count + 1) * width * sizeof *table, 0);
    for (size_t w = want.count; w--;) {
        for (size_t g = got.count; g--;) {
            uint16_t *cell = &table[w * width + g];
            uint16_t best = cell[1] > cell[width] ? cell[1] : cell[width];
            *cell = tk_diff_is_empty(got.at[g], want.at[w]) ? cell[width + 1] + 1 : best;
        }
    }
    return table;
}

/* Uses only half of a window, since choices near its edge lack the lines beyond. */
static void align_window(alignment *state) {
    lines want = window_of(state->want, state->want_used);
    lines got = window_of(state->got, state->got_used);
    uint16_t *table = count_common(want, got);
    for (size_t w = 0, g = 0; (w < want.count || g < got.count) && w < WINDOW / 2 && g < WINDOW / 2;) {
        const uint16_t *cell = &table[w * (got.count + 1) + g];
        char mark = w == want.count                           ? '+'
                    : g == got.count                          ? '-'
                    : tk_diff_is_empty(got.at[g], want.at[w]) ? ' '
                    : cell[got.count + 1] >= cell[1]          ? '-'
                                                              : '+';
        take(state, mark);
        w += mark != '+';
        g += mark != '-';
    }
    tk_own_free(table);
}

static void align(alignment *state) {
    while (state->changes <= CHANGES_SHOWN) {
        bool got_left = state->got_used < state->got.count;
        bool want_left = state->want_used < state->want.count;
        if (!got_left && !want_left) return;
        if (got_left && want_left &&
            tk_diff_is_empty(state->got.at[state->got_used], state->want.at[state->want_used]))
            take(state, ' ');
        else
            align_window(state);
    }
}

/* What a terminal would hide is escaped: control characters, and a changed line's last space. */
static void add_edit(edit shown, tk_text *into) {
    bool ended = shown.line.start[shown.line.length - 1] == '\n';
    size_t length = shown.line.length - ended;
    tk_text_format(into, "\n  %c ", shown.mark);
    for (size_t index = 0; index < length; index++) {
        unsigned char byte = (unsigned char)shown.line.start[index];
        if (byte == '\t' || byte == '\r')
            tk_text_add(into, byte == '\t' ? "\\t" : "\\r");
        else if (byte < ' ' || byte == 0x7f || (byte == ' ' && index + 1 == length && shown.mark != ' '))
            tk_text_format(into, "\\x%02x", byte);
        else
            tk_text_add_span(into, &shown.line.start[index], 1);
    }
    if (!ended && shown.mark != ' ') tk_text_add(into, " (no newline)");
}

static bool is_near_change(const alignment *state, size_t index) {
    size_t first = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0;
    for (size_t other = first; other < state->count && other <= index + CONTEXT_LINES; other++)
        if (state->edits[other].mark != ' ') return true;
    return false;
}

static void add_edits(const alignment *state, tk_text *into) {
    size_t changes = 0;
    bool in_hunk = false;
    for (size_t index = 0; index < state->count; index++) {
        edit next = state->edits[index];
        if (next.mark != ' ' && ++changes > CHANGES_SHOWN) {
            tk_text_add(into, "\n  (more differences follow)");
            return;
        }
        bool shown = is_near_change(state, index);
        if (shown && !in_hunk) tk_text_format(into, "\n  @ line %zu", next.number);
        if (shown) add_edit(next, into);
        in_hunk = shown;
    }
}

void tk_diff_lines(tk_span got, tk_span want, tk_text *into) {
    alignment state = {.got = split(got), .want = split(want)};
    state.edits = tk_own_alloc((state.got.count + state.want.count) * sizeof *state.edits, 0);
    align(&state);
    tk_text_add(into, "the lines differ (- want, + got)");
    add_edits(&state, into);
    tk_own_free(state.edits);
    tk_own_free(state.got.at);
    tk_own_free(state.want.at);
}
