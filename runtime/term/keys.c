/* Keys: which exist, which a text takes to type, and the bytes that xterm sends for them. */
#include "term/screen.h"

#include <string.h>

enum { MODIFIERS = TK_KEY_SHIFT | TK_KEY_ALT | TK_KEY_CONTROL, FUNCTION_KEYS = 12 };

static const VTermKey named_keys[] = {
    VTERM_KEY_ENTER, VTERM_KEY_TAB,  VTERM_KEY_BACKSPACE, VTERM_KEY_ESCAPE,  VTERM_KEY_UP,
    VTERM_KEY_DOWN,  VTERM_KEY_LEFT, VTERM_KEY_RIGHT,     VTERM_KEY_INS,     VTERM_KEY_DEL,
    VTERM_KEY_HOME,  VTERM_KEY_END,  VTERM_KEY_PAGEUP,    VTERM_KEY_PAGEDOWN};

bool tk_key_is_valid(int32_t key) {
    key &= ~MODIFIERS;
    if (key > TK_KEY_PAGE_DOWN) return key >= TK_KEY_F(1) && key <= TK_KEY_F(FUNCTION_KEYS);
    return (key >= ' ' && key <= '~') || (key >= 0xa0 && (key < 0xd800 || key > 0xdfff));
}

size_t tk_key_read(const char *text, int32_t *key) {
    if (*text == '\n' || *text == '\t') {
        *key = *text == '\n' ? TK_KEY_ENTER : TK_KEY_TAB;
        return 1;
    }
    tk_sequence next;
    if (!tk_sequence_read(text, strnlen(text, 4), &next) || next.kind != TK_SEQUENCE_CHARACTER) return 0;
    *key = *text & (next.length == 1 ? 0x7f : 0x7f >> next.length);
    for (size_t i = 1; i < next.length; i++) *key = *key << 6 | (text[i] & 0x3f);
    return next.length;
}

void tk_utf8_print(uint32_t character, tk_text *into) {
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, character >>= 6) bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(length == 1 ? character : 0xff00U >> length | character);
    tk_text_add_span(into, bytes, length);
}

/* libvterm would send some of these in a protocol that the program has not asked for. */
static bool press_character(tk_screen *screen, int32_t character, int32_t modifiers) {
    bool lower = character >= 'a' && character <= 'z', upper = character >= 'A' && character <= 'Z';
    if (modifiers & TK_KEY_SHIFT) {
        if (!lower && !upper) return false;
        character &= ~0x20;
    }
    if (modifiers & TK_KEY_CONTROL) {
        if (!lower && character != ' ' && (character < '@' || character > '_')) return false;
        character &= 0x1f;
    }
    if (modifiers & TK_KEY_ALT) tk_text_add(&screen->input, "\033");
    tk_utf8_print((uint32_t)character, &screen->input);
    return true;
}

bool tk_screen_press(tk_screen *screen, int32_t key) {
    int32_t plain = key & ~MODIFIERS;
    if (plain < TK_KEY_ENTER) return press_character(screen, plain, key & MODIFIERS);
    if (plain <= TK_KEY_ESCAPE && key != (TK_KEY_SHIFT | TK_KEY_TAB))
        return press_character(screen, "\r\t\177\033"[plain - TK_KEY_ENTER], key & MODIFIERS);
    int modifiers = (key & TK_KEY_SHIFT ? VTERM_MOD_SHIFT : 0) | (key & TK_KEY_ALT ? VTERM_MOD_ALT : 0) |
                    (key & TK_KEY_CONTROL ? VTERM_MOD_CTRL : 0);
    VTermKey named = plain > TK_KEY_PAGE_DOWN ? (VTermKey)VTERM_KEY_FUNCTION(plain - TK_KEY_F(0))
                                              : named_keys[plain - TK_KEY_ENTER];
    if (plain >= TK_KEY_F(1) && plain <= TK_KEY_F(4) && !modifiers) /* libvterm 0.1 differs from terminfo */
        tk_text_format(&screen->input, "\033O%c", 'P' + plain - TK_KEY_F(1));
    else
        vterm_keyboard_key(screen->page->vterm, named, (VTermModifier)modifiers);
    return true;
}

void tk_screen_paste(tk_screen *screen, const char *text) {
    vterm_keyboard_start_paste(screen->page->vterm);
    for (; *text; text++) tk_text_add_span(&screen->input, *text == '\n' ? "\r" : text, 1);
    vterm_keyboard_end_paste(screen->page->vterm);
}
