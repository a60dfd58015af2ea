/* Reading, storing and classifying runs of bytes. */
#include "value/span.h"

#include "value/scalar.h"

#include <string.h>

tk_span tk_span_load(const tk_type *type, const void *value) {
    if (type->kind == TK_KIND_TEXT) return (tk_span){value, strnlen(value, type->size)};
    if (type->kind == TK_KIND_STRING) {
        const char *string = tk_pointer_load(value);
        return (tk_span){string, string ? strlen(string) : 0};
    }
    tk_bytes bytes;
    memcpy(&bytes, value, sizeof bytes);
    return bytes.len ? (tk_span){bytes.ptr, bytes.len} : (tk_span){"", 0};
}

static char *aligned_copy(tk_span span, size_t size, size_t alignment, tk_arena *arena) {
    if (!span.start) return NULL;
    /* Allocators align only to powers of two; any other multiple is found inside a larger block. */
    bool irregular = (alignment & (alignment - 1)) != 0;
    char *block = tk_arena_alloc(arena, irregular ? size + alignment : size, irregular ? 0 : alignment);
    if (irregular) block += (alignment - (uintptr_t)block % alignment) % alignment;
    return memcpy(block, span.start, span.length);
}

void tk_span_store(const tk_type *type, tk_span span, size_t alignment, void *into, tk_arena *arena) {
    if (type->kind == TK_KIND_TEXT) {
        memmove(into, span.start, span.length);
        memset((char *)into + span.length, 0, type->size - span.length);
    } else if (type->kind == TK_KIND_STRING) {
        tk_pointer_store(aligned_copy(span, span.length + 1, 0, arena), into);
    } else {
        tk_bytes bytes = {aligned_copy(span, span.length, alignment, arena), span.length, span.length};
        memcpy(into, &bytes, sizeof bytes);
    }
}

bool tk_span_is_ascii(tk_span span) {
    for (size_t index = 0; index < span.length; index++)
        if (span.start[index] & 0x80) return false;
    return true;
}

static bool continues(char byte) { return (byte & 0xc0) == 0x80; }

/* The length of the well-formed sequence at `position`, or zero. The table is Unicode's table 3-7. */
static size_t sequence_length(tk_span span, size_t position) {
    static const struct {
        unsigned char first_low, first_high, second_low, second_high, length;
    } forms[] = {
        {0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3}, {0xe1, 0xec, 0x80, 0xbf, 3},
        {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3}, {0xf0, 0xf0, 0x90, 0xbf, 4},
        {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4},
    };
    const unsigned char *bytes = (const unsigned char *)span.start + position;
    if (bytes[0] < 0x80) return 1;
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        size_t length = forms[form].length;
        if (bytes[0] < forms[form].first_low || bytes[0] > forms[form].first_high) continue;
        if (length > span.length - position) return 0;
        if (bytes[1] < forms[form].second_low || bytes[1] > forms[form].second_high) return 0;
        for (size_t index = 2; index < length; index++)
            if (!continues(span.start[position + index])) return 0;
        return length;
    }
    return 0;
}

bool tk_span_is_utf8(tk_span span) {
    for (size_t position = 0; position < span.length;) {
        size_t length = sequence_length(span, position);
        if (!length) return false;
        position += length;
    }
    return true;
}

size_t tk_span_boundary(tk_span span, size_t position) {
    if (position >= span.length) return span.length;
    while (position && continues(span.start[position])) position--;
    return position;
}
