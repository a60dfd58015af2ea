/* The ledger of what a program has changed about its terminal, and of the order in which it undid that. */
#ifndef TK_TERM_MODES_H
#define TK_TERM_MODES_H

#include "core/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TK_MODE_ALTERNATE_SCREEN,
    TK_MODE_HIDDEN_CURSOR,
    TK_MODE_BLINKING_CURSOR,
    TK_MODE_CURSOR_SHAPE,
    TK_MODE_CURSOR_KEYS,
    TK_MODE_KEYPAD,
    TK_MODE_OTHER_KEYS,
    TK_MODE_MAIN_KEYBOARD,
    TK_MODE_ALTERNATE_KEYBOARD,
    TK_MODE_MOUSE,
    TK_MODE_MOUSE_ENCODING,
    TK_MODE_FOCUS,
    TK_MODE_PASTE,
    TK_MODE_SYNCHRONIZED,
    TK_MODE_REVERSE_VIDEO,
    TK_MODE_ORIGIN,
    TK_MODE_NO_WRAP,
    TK_MODE_INSERT,
    TK_MODE_NEWLINE,
    /* Those from here on come and go while a program draws, so their order says nothing. */
    TK_MODE_REGION,
    TK_MODE_STYLE,
    TK_MODE_LINE_DRAWING,
    TK_MODE_SHIFTED,
    TK_MODE_TITLE,
    TK_MODE_PALETTE,
    TK_MODE_FOREGROUND,
    TK_MODE_BACKGROUND,
    TK_MODE_CURSOR_COLOR,
    TK_MODE_COUNT
} tk_mode;

/* Zeroed, it is a terminal as a shell leaves it. */
typedef struct {
    uint64_t now;                       /* counts sequences; the modes of one sequence have no order */
    uint64_t changed_at[TK_MODE_COUNT]; /* zero for a mode that is as it was */
    uint64_t undone_at[TK_MODE_COUNT];
    uint32_t undone_before[TK_MODE_COUNT]; /* as bits: the later changes that outlived its last undoing */
} tk_modes;

void tk_modes_set(tk_modes *modes, tk_mode mode, bool changed);
static inline bool tk_modes_has(const tk_modes *modes, tk_mode mode) { return modes->changed_at[mode] != 0; }

/* Each fault is a newline and an indented line. */
void tk_modes_print_left(const tk_modes *modes, tk_text *into);
void tk_modes_print_unreversed(const tk_modes *modes, tk_text *into);

#endif
