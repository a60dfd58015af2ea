/* Spelling numbers, strings and addresses so that a C compiler reads the same value back. */
#include "value/literal.h"

#include "core/own.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tk_literal_integer(const tk_type *type, tk_wide number, tk_text *into) {
    uint64_t low = (uint64_t)number;
    if (number != tk_wide_truncate(number, 64, type->is_signed)) {
        uint64_t high = (uint64_t)(number >> (TK_WIDE_BITS / 2));
        tk_text_format(into, "%s((unsigned __int128)0x%" PRIx64 " << 64 | 0x%" PRIx64 ")",
                       type->is_signed ? "(__int128)" : "", high, low);
    } else if (!type->is_signed) {
        tk_text_format(into, "%" PRIu64 "%s", low, low > INT64_MAX ? "U" : "");
    } else if ((int64_t)low == INT64_MIN) {
        tk_text_add(into, "INT64_MIN"); /* its digits alone fit no signed type */
    } else {
        tk_text_format(into, "%" PRId64, (int64_t)low);
    }
}

static long double read_back(const tk_type *type, const char *digits) {
    if (type->size == sizeof(float)) return strtof(digits, NULL);
    return type->size == sizeof(double) ? strtod(digits, NULL) : strtold(digits, NULL);
}

void tk_literal_float(const tk_type *type, long double number, tk_text *into) {
    TK_RUNTIME_SCOPE;
    if (!isfinite(number)) {
        tk_text_format(into, "%s%s", number < 0 ? "-" : "", isnan(number) ? "NAN" : "INFINITY");
        return;
    }
    const tk_float_format *format = tk_float_format_of(type);
    char digits[64] = "";
    locale_t neutral = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t before = uselocale(neutral);
    for (int precision = format->digits; precision <= format->round_trip_digits; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*Lg", precision, number);
        if (read_back(type, digits) == number) break;
    }
    uselocale(before);
    freelocale(neutral);
    tk_text_format(into, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", format->suffix);
}

/* Returns the characters that the escape would swallow if they came next. */
static const char *add_character(char previous, char character, tk_text *into) {
    static const char special[] = "\"\\\n\r\t";
    static const char letters[] = "\"\\nrt";
    const char *found = memchr(special, character, sizeof special - 1);
    /* The literal may be quoted inside a comment. */
    bool delimits_comment = (previous == '*' && character == '/') || (previous == '/' && character == '*');
    if (found) {
        tk_text_format(into, "\\%c", letters[found - special]);
    } else if (previous == '?' && character == '?') {
        tk_text_add(into, "\\?"); /* or it might start a trigraph */
    } else if (character == '\0') {
        tk_text_add(into, "\\0");
        return "0123456789";
    } else if (character < ' ' || character > '~' || delimits_comment) {
        tk_text_format(into, "\\x%02x", (unsigned char)character);
        return "0123456789abcdefABCDEF";
    } else {
        tk_text_add_span(into, &character, 1);
    }
    return "";
}

void tk_literal_string(tk_span span, tk_text *into) {
    if (!span.start) {
        tk_text_add(into, "NULL");
    } else {
        const char *swallowed = "";
        char previous = '\0';
        tk_text_add(into, "\"");
        for (size_t index = 0; index < span.length && index < TK_LITERAL_BYTES; index++) {
            char character = span.start[index];
            if (character && strchr(swallowed, character)) tk_text_add(into, "\" \"");
            swallowed = add_character(previous, character, into);
            previous = character;
        }
        tk_text_add(into, "\"");
    }
    if (span.length > (span.start ? TK_LITERAL_BYTES : 0))
        tk_text_format(into, " /* %zu bytes */", span.length);
}

enum { MOST_NUMBERED = 1024 };

static struct {
    bool is_on;
    size_t count;
    const void *seen[MOST_NUMBERED];
} numbering;

void tk_literal_number_addresses(void) { numbering.is_on = true; }

/* Those past the table share its last number. */
static size_t number_of(const void *address) {
    size_t i = 0;
    while (i < numbering.count && numbering.seen[i] != address) i++;
    if (i == numbering.count && i < MOST_NUMBERED) numbering.seen[numbering.count++] = address;
    return i + 1;
}

void tk_literal_pointer(const void *pointer, tk_text *into) {
    if (numbering.is_on && (uintptr_t)pointer > UINT16_MAX)
        tk_text_format(into, "address_%zu", number_of(pointer));
    else if (pointer)
        tk_text_format(into, "(void *)0x%" PRIxPTR, (uintptr_t)pointer);
    else
        tk_text_add(into, "NULL");
}
