/* The grammar of ECMA-48, over UTF-8. */
#include "term/sequence.h"

#include "core/utf8.h"

#include <string.h>

enum { ESC = 0x1b, DEL = 0x7f, LARGEST_ARGUMENT = 65535, LONGEST_QUOTE = 200 };

static bool within(char byte, char low, char high) { return byte >= low && byte <= high; }

static bool end_at(tk_sequence *sequence, size_t length, tk_sequence_kind kind) {
    sequence->length = length;
    sequence->kind = kind;
    return true;
}

static bool read_character(size_t available, tk_sequence *sequence) {
    unsigned char lead = (unsigned char)*sequence->start;
    size_t needed = lead < 0xc2 || lead > 0xf4 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < needed; i++) {
        if (i == available) return false;
        if ((sequence->start[i] & 0xc0) != 0x80) return end_at(sequence, i, TK_SEQUENCE_MALFORMED);
    }
    bool control = lead == 0xc2 && (unsigned char)sequence->start[1] < 0xa0;
    bool printable = !control && tk_printable_length(sequence->start, needed);
    return end_at(sequence, needed, printable ? TK_SEQUENCE_CHARACTER : TK_SEQUENCE_MALFORMED);
}

/* The intermediate bytes and the final one. */
static bool read_name(size_t at, size_t available, tk_sequence *sequence, tk_sequence_kind kind) {
    for (size_t used = strlen(sequence->name); at < available; at++) {
        char byte = sequence->start[at];
        if (!within(byte, ' ', '~') || used >= sizeof sequence->name - 1)
            return end_at(sequence, at + (byte != ESC), TK_SEQUENCE_MALFORMED);
        sequence->name[used++] = byte;
        if (byte <= '/') continue;
        return end_at(sequence, at + 1, kind == TK_SEQUENCE_CSI && byte < '@' ? TK_SEQUENCE_MALFORMED : kind);
    }
    return false;
}

/* Returns where they end. */
static size_t read_arguments(size_t at, size_t available, tk_sequence *sequence) {
    sequence->arguments[sequence->count++] = TK_SEQUENCE_ABSENT;
    for (; at < available && within(sequence->start[at], '0', ';'); at++) {
        char byte = sequence->start[at];
        int *last = &sequence->arguments[sequence->count - 1];
        if (byte <= '9') {
            *last = (*last == TK_SEQUENCE_ABSENT ? 0 : *last * 10) + (byte - '0');
            if (*last > LARGEST_ARGUMENT) *last = LARGEST_ARGUMENT;
        } else if (sequence->count == TK_SEQUENCE_MOST_ARGUMENTS) {
            break;
        } else {
            sequence->after_colon[sequence->count] = byte == ':';
            sequence->arguments[sequence->count++] = TK_SEQUENCE_ABSENT;
        }
    }
    return at;
}

static bool read_string(size_t available, tk_sequence *sequence) {
    const char *bytes = sequence->start;
    sequence->name[0] = bytes[1];
    read_arguments(2, available, sequence);
    for (size_t at = 2; at < available; at++) {
        if (bytes[at] == '\a' && bytes[1] == ']') return end_at(sequence, at + 1, TK_SEQUENCE_STRING);
        if (bytes[at] != ESC || at + 1 == available) continue;
        if (bytes[at + 1] != '\\') return end_at(sequence, at, TK_SEQUENCE_MALFORMED);
        return end_at(sequence, at + 2, TK_SEQUENCE_STRING);
    }
    return false;
}

bool tk_sequence_read(const char *start, size_t available, tk_sequence *sequence) {
    if (!available) return false;
    *sequence = (tk_sequence){.start = start};
    if (*start != ESC) {
        if ((unsigned char)*start < ' ' || *start == DEL) return end_at(sequence, 1, TK_SEQUENCE_CONTROL);
        return read_character(available, sequence);
    }
    if (available < 2) return false;
    if (start[1] && strchr("]PX^_", start[1])) return read_string(available, sequence);
    if (start[1] != '[') return read_name(1, available, sequence, TK_SEQUENCE_ESCAPE);
    size_t at = 2;
    if (at < available && within(start[at], '<', '?')) sequence->name[0] = start[at++];
    return read_name(read_arguments(at, available, sequence), available, sequence, TK_SEQUENCE_CSI);
}

void tk_sequence_quote(const char *start, size_t length, tk_text *into) {
    static const char special[] = "\033\a\b\t\n\r\"\\", letters[] = "eabtnr\"\\";
    tk_text_add(into, "\"");
    size_t at = 0;
    for (tk_sequence next; at < length && at < LONGEST_QUOTE; at += next.length) {
        const char *escaped = start[at] ? strchr(special, start[at]) : NULL;
        if (!escaped && tk_sequence_read(start + at, length - at, &next) &&
            next.kind == TK_SEQUENCE_CHARACTER) {
            tk_text_add_span(into, next.start, next.length);
            continue;
        }
        if (escaped)
            tk_text_format(into, "\\%c", letters[escaped - special]);
        else
            tk_text_format(into, "\\x%02x", (unsigned char)start[at]);
        next.length = 1;
    }
    tk_text_add(into, at < length ? "\"..." : "\"");
}
