/* Buffered writing and escaping that is safe in a signal handler. */
#include "runner/output.h"

#include "core/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void tk_output_flush(tk_output *output) {
    for (size_t done = 0; done < output->length && !output->error;) {
        ssize_t written = write(output->descriptor, output->buffer + done, output->length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            output->error = errno;
    }
    output->length = 0;
}

static void add_span(tk_output *output, const char *start, size_t length) {
    for (size_t index = 0; index < length; index++) {
        if (output->length == sizeof output->buffer) tk_output_flush(output);
        output->buffer[output->length++] = start[index];
    }
}

void tk_output_add(tk_output *output, const char *text) { add_span(output, text, strlen(text)); }

void tk_output_format(tk_output *output, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tk_output_add(output, text);
}

static void add_ascii(tk_output *output, char character, tk_escape *escape) {
    const char *spelling = escape ? escape(character) : NULL;
    if (spelling)
        tk_output_add(output, spelling);
    else
        add_span(output, &character, 1);
}

void tk_output_escaped(tk_output *output, const char *text, size_t length, tk_escape *escape) {
    for (const char *end = text + length; text < end;) {
        size_t size = tk_printable_length(text, (size_t)(end - text));
        if (size > 1) {
            add_span(output, text, size);
        } else if (size == 1) {
            add_ascii(output, *text, escape);
        } else {
            add_ascii(output, '\\', escape);
            tk_output_format(output, "x%02x", (unsigned char)*text);
        }
        text += size ? size : 1;
    }
}

void tk_output_lines(tk_output *output, const char *prefix, const char *text) {
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        tk_output_add(output, prefix);
        tk_output_escaped(output, text, length, NULL);
        tk_output_add(output, "\n");
    }
}
