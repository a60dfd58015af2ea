/* Writes any bytes so that they stay text. */
#include "picture/spelling.h"

#include "core/utf8.h"

#include <string.h>

typedef const char *const spellings[128];

static void spell(tk_text *into, const char *text, spellings special) {
    if (!text) return;
    for (const char *end = text + strlen(text); text < end;) {
        unsigned char first = (unsigned char)*text;
        size_t size = tk_printable_length(text, (size_t)(end - text));
        if (!size)
            tk_text_format(into, "%sx%02x", special['\\'], first);
        else if (size == 1 && special[first])
            tk_text_add(into, special[first]);
        else
            tk_text_add_span(into, text, size);
        text += size ? size : 1;
    }
}

void tk_spell_json(tk_text *into, const char *text) {
    static spellings json = {['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['\t'] = "\\t"};
    spell(into, text, json);
}

void tk_spell_html(tk_text *into, const char *text) {
    static spellings html = {
        ['"'] = "&quot;", ['\''] = "&#39;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['\\'] = "\\"};
    spell(into, text, html);
}

size_t tk_spelled_width(const char *text) {
    size_t width = 0;
    for (size_t left = text ? strlen(text) : 0, size; left; text += size, left -= size) {
        size = tk_printable_length(text, left);
        width += !size ? strlen("\\xNN") : size > 2 ? 2 : 1;
        size += !size;
    }
    return width;
}

const char *tk_moment_kind_name(tk_moment_kind kind) {
    static const char *const names[] = {
        [TK_MOMENT_NOTE] = "note",
        [TK_MOMENT_SYNC] = "sync",
        [TK_MOMENT_SWITCH] = "switch",
        [TK_MOMENT_BEGIN] = "begin",
        [TK_MOMENT_END] = "end",
        [TK_MOMENT_SEND] = "send",
        [TK_MOMENT_RECEIVE] = "receive",
        [TK_MOMENT_FAULT] = "fault",
        [TK_MOMENT_FAULT_BEGIN] = "fault-begin",
        [TK_MOMENT_FAULT_END] = "fault-end",
        [TK_MOMENT_VIOLATION] = "violation",
    };
    return names[kind];
}
