/* Case 3 of a campaign on portable, from version 1 of testkit's generator. */
#include "portable.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t tk_length(const void *text, size_t most) {
    size_t length = 0;
    while (text && length < most && ((const char *)text)[length]) length++;
    return length;
}
static uint32_t tk_hash(uint32_t hash, unsigned char byte) { return (hash ^ byte) * UINT32_C(16777619); }
/* While entries come in no particular order, what would be printed is hashed. */
static int tk_unordered;
static uint32_t tk_entry;
static unsigned long tk_lines;
static void tk_say(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *at = text; *at; at++) {
        if (tk_unordered) tk_entry = tk_hash(tk_entry + 1, (unsigned char)*at);
        if (!tk_unordered) putchar(*at);
        if (!tk_unordered && *at == '\n') tk_lines++, fflush(stdout);
    }
}
static void tk_show_word(const char *label, const char *word) { tk_say("tk> %s %s\n", label, word); }
static void tk_show_signed(const char *label, long value) { tk_say("tk> %s %ld\n", label, value); }
static void tk_show_int64(const char *label, long long value) { tk_say("tk> %s %lld\n", label, value); }
static void tk_show_text(const char *label, const void *text, size_t length) {
    tk_say("tk> %s %s", label, text ? "\"" : "null");
    for (size_t i = 0; text && i < length; i++) {
        int byte = ((const unsigned char *)text)[i];
        tk_say(byte < 32 || byte > 126 || byte == '"' || byte == '\\' ? "\\%03o" : "%c", byte);
    }
    tk_say(text ? "\"\n" : "\n");
}
static int tk_end(void) { return tk_say("tk> end %lu\n", tk_lines), 0; }

int main(void) {
    tk_say("tk> testkit-observations 1\n");
    {
        tk_show_word("call", "name_of");
        static enum colour tk_in = GREEN;
        errno = 0;
        char *tk_ret = name_of(tk_in);
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        tk_show_text("result", tk_ret, tk_length(tk_ret, SIZE_MAX));
        if (!strcmp(tk_status, "ok")) {
            if (tk_ret) free((void *)tk_ret);
        }
    }
    {
        tk_show_word("call", "widen");
        int64_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static int64_t tk_in = 5;
        errno = 0;
        __auto_type tk_ret = (tk_out = widen(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_int64("out", tk_out);
        }
    }
    {
        tk_show_word("call", "checksum");
        int32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static char tk_text_1[] = "1a";
        char *tk_in = (void *)tk_text_1;
        errno = 0;
        __auto_type tk_ret = (tk_out = checksum(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_signed("out", tk_out);
        }
    }
    return tk_end();
}
