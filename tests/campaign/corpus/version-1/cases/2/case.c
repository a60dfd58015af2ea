/* Case 2 of a campaign on portable, from version 1 of testkit's generator. */
#include "portable.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#pragma GCC diagnostic ignored "-Wsign-compare"

typedef struct { void *ptr; size_t len; } tk_span;
static size_t tk_least(size_t left, size_t right) { return left < right ? left : right; }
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
static void tk_show_unsigned(const char *label, unsigned long value) { tk_say("tk> %s %lu\n", label, value); }
/* SIZE_MAX and error codes are shown as they are in 32 bits. */
static void tk_show_size(const char *label, size_t value) {
    tk_show_unsigned(label, value > SIZE_MAX - 4096 ? (uint32_t)value : (unsigned long)value);
}
static void tk_show_float(const char *label, double value) {
    if (value != value) tk_show_word(label, "nan");
    else tk_say("tk> %s %.17g\n", label, value);
}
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
        tk_show_word("call", "find_dot");
        size_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static _Alignas(16) char tk_text_1[] = "g\000";
        static tk_span tk_in = {.ptr = (void *)tk_text_1, .len = sizeof tk_text_1 - 1};
        errno = 0;
        __auto_type tk_ret = (tk_out = find_dot(tk_in.ptr, tk_in.len));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_size("out", tk_out);
        }
    }
    {
        tk_show_word("call", "mix");
        uint32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static int32_t tk_in1 = -11;
        static uint8_t tk_in2 = 3;
        errno = 0;
        __auto_type tk_ret = (tk_out = mix(tk_in1, tk_in2));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_unsigned("out", tk_out);
        }
    }
    {
        tk_show_word("call", "find_dot");
        size_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static _Alignas(16) char tk_text_2[] = "asbtdvefqnolisxemjzzax";
        static tk_span tk_in = {.ptr = (void *)tk_text_2, .len = sizeof tk_text_2 - 1};
        errno = 0;
        __auto_type tk_ret = (tk_out = find_dot(tk_in.ptr, tk_in.len));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_size("out", tk_out);
        }
    }
    {
        tk_show_word("call", "checksum");
        int32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static char tk_text_3[] = "9";
        char *tk_in = (void *)tk_text_3;
        errno = 0;
        __auto_type tk_ret = (tk_out = checksum(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_signed("out", tk_out);
        }
    }
    {
        tk_show_word("call", "checksum");
        int32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static char tk_text_4[] = ":/bY";
        char *tk_in = (void *)tk_text_4;
        errno = 0;
        __auto_type tk_ret = (tk_out = checksum(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_signed("out", tk_out);
        }
    }
    {
        tk_show_word("call", "shout");
        static char tk_text_5[] = "";
        char *tk_in = (void *)tk_text_5;
        static _Alignas(16) char tk_out_bytes[8];
        struct { void *ptr; size_t len; } tk_out = {.ptr = (void *)tk_out_bytes, .len = 8};
        errno = 0;
        int tk_ret = shout(tk_in, tk_out.ptr, sizeof tk_out_bytes, &tk_out.len);
        const char *tk_status = tk_ret == (0) ? "ok" : tk_ret == (-1) ? "invalid" : tk_ret == (-2) ? "small" : "failure";
        tk_show_word("status", tk_status);
        tk_show_signed("result", tk_ret);
        if (!strcmp(tk_status, "ok")) {
            tk_show_text("out", tk_out.ptr, tk_least((size_t)tk_out.len, sizeof tk_out_bytes));
        }
    }
    {
        tk_show_word("call", "find_dot");
        size_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static _Alignas(16) char tk_text_6[] = "\042Y_-9%b\134%Y.\0119%%X_c%9/-\012ba \134%a%1%";
        static tk_span tk_in = {.ptr = (void *)tk_text_6, .len = sizeof tk_text_6 - 1};
        errno = 0;
        __auto_type tk_ret = (tk_out = find_dot(tk_in.ptr, tk_in.len));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_size("out", tk_out);
        }
    }
    {
        tk_show_word("call", "scramble");
        unsigned long tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static unsigned long tk_in = 9;
        errno = 0;
        __auto_type tk_ret = (tk_out = scramble(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_unsigned("out", tk_out);
        }
    }
    {
        tk_show_word("call", "halve");
        static double tk_in = -0x1.38a7ef9db22d1p+4;
        errno = 0;
        double tk_ret = halve(tk_in);
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        tk_show_float("result", (double)tk_ret);
    }
    {
        tk_show_word("call", "name_of");
        static enum colour tk_in = BLUE;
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
        tk_show_word("call", "name_of");
        static enum colour tk_in = BLUE;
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
        tk_show_word("call", "mix");
        uint32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static int32_t tk_in1 = -115511986;
        static uint8_t tk_in2 = 13;
        errno = 0;
        __auto_type tk_ret = (tk_out = mix(tk_in1, tk_in2));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_unsigned("out", tk_out);
        }
    }
    {
        tk_show_word("call", "checksum");
        int32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static char tk_text_7[] = "";
        char *tk_in = (void *)tk_text_7;
        errno = 0;
        __auto_type tk_ret = (tk_out = checksum(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_signed("out", tk_out);
        }
    }
    {
        tk_show_word("call", "checksum");
        int32_t tk_out;
        memset((void *)&tk_out, 0, sizeof tk_out);
        static char tk_text_8[] = "\011\012Y\012 0a\134Z\134aYbcc_1\011\012\042.b%-c/X1Z/\011\0421\1341_b1%-";
        char *tk_in = (void *)tk_text_8;
        errno = 0;
        __auto_type tk_ret = (tk_out = checksum(tk_in));
        const char *tk_status = "ok";
        tk_show_word("status", tk_status);
        (void)tk_ret;
        if (!strcmp(tk_status, "ok")) {
            tk_show_signed("out", tk_out);
        }
    }
    {
        tk_show_word("call", "shout");
        static char tk_text_9[] = "0523589111880681045546976";
        char *tk_in = (void *)tk_text_9;
        static _Alignas(16) char tk_out_bytes[16384];
        struct { void *ptr; size_t len; } tk_out = {.ptr = (void *)tk_out_bytes, .len = 16384};
        errno = 0;
        int tk_ret = shout(tk_in, tk_out.ptr, sizeof tk_out_bytes, &tk_out.len);
        const char *tk_status = tk_ret == (0) ? "ok" : tk_ret == (-1) ? "invalid" : tk_ret == (-2) ? "small" : "failure";
        tk_show_word("status", tk_status);
        tk_show_signed("result", tk_ret);
        if (!strcmp(tk_status, "ok")) {
            tk_show_text("out", tk_out.ptr, tk_least((size_t)tk_out.len, sizeof tk_out_bytes));
        }
    }
    return tk_end();
}
