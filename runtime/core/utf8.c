/* Decodes one character of UTF-8. */
#include "core/utf8.h"

#include <stdbool.h>
#include <stdint.h>

size_t tk_printable_length(const char *start, size_t available) {
    const unsigned char *text = (const unsigned char *)start;
    static const uint32_t smallest[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    if (*text < 0x80) return (*text >= ' ' && *text != 0x7F) || *text == '\n' || *text == '\t';
    size_t length = 0;
    while (*text & (0x80U >> length)) length++;
    if (length < 2 || length > 4 || length > available) return 0;
    uint32_t code = *text & (0x7FU >> length);
    for (size_t index = 1; index < length; index++) {
        if ((text[index] & 0xC0U) != 0x80) return 0;
        code = code << 6U | (text[index] & 0x3FU);
    }
    bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !reserved ? length : 0;
}
