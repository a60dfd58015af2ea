/* Buffered writing without the heap or a lock, so that a crashed check can still be reported. */
#ifndef TK_RUNNER_OUTPUT_H
#define TK_RUNNER_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <testkit/test.h>

typedef struct tk_output {
    int descriptor;
    int error; /* the errno of the first write that failed */
    size_t length;
    char buffer[4096];
} tk_output;

void tk_output_add(tk_output *output, const char *text);

/* For numbers and fixed words: the result must be under 256 bytes. */
void tk_output_format(tk_output *output, const char *format, ...) TK_PRINTF(2, 3);

/* How a format spells an ASCII character; NULL for the default. */
typedef const char *tk_escape(char character);

/* Adds any bytes as valid UTF-8. By default, control characters other than newline and tab, and bytes that
 * are not UTF-8, become `\xNN`, with the backslash escaped in its turn. */
void tk_output_escaped(tk_output *output, const char *text, size_t length, tk_escape *escape);

/* Adds each line of `text`, escaped by default, between `prefix` and a newline. */
void tk_output_lines(tk_output *output, const char *prefix, const char *text);

void tk_output_flush(tk_output *output);

#endif
