/* Prints messages with their source line and a caret. */
#include "support/diagnostic.h"

#include "support/bounds.h"

#include <stdio.h>

enum { EXCERPT_REACH = 120 };

static struct {
    GString *sink;
    GHashTable *seen; /* what is inherited by many methods is still one mistake */
    unsigned errors, shown;
    bool last_was_shown;
} state;

unsigned error_count(void) { return state.errors; }

bool messages_exhausted(void) { return state.errors && state.shown > MAX_MESSAGES; }

void diagnostics_reset(GString *sink) {
    if (state.seen) g_hash_table_destroy(state.seen);
    state = (__typeof__(state)){.sink = sink};
}

static void append_printable(GString *out, char c) {
    g_string_append_c(out, g_ascii_iscntrl(c) && c != '\t' ? '?' : c);
}

static void append_excerpt(GString *out, Location at) {
    const SourceFile *file = at.file;
    size_t first = at.offset - MIN(location_column(at) - 1, EXCERPT_REACH);
    size_t last = MIN(file->length, at.offset + EXCERPT_REACH);
    for (size_t i = first; i < last && !source_line_end(file, i); i++) append_printable(out, file->text[i]);
    g_string_append_c(out, '\n');
    for (size_t i = first; i < at.offset; i++) {
        bool continues_character = (file->text[i] & 0xc0) == 0x80;
        if (!continues_character) g_string_append_c(out, file->text[i] == '\t' ? '\t' : ' ');
    }
    g_string_append(out, "^\n");
}

static void show(const char *text) {
    if (state.sink)
        g_string_append(state.sink, text);
    else
        (void)fputs(text, stderr);
}

static bool admit(const char *message) {
    if (!state.seen) state.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_add(state.seen, g_strdup(message))) return false;
    if (state.shown++ < MAX_MESSAGES) return true;
    show("testkit: error: too many messages; the rest are left out\n");
    return false;
}

static G_GNUC_PRINTF(4, 0) void report(const char *severity, bool is_note, Location at, const char *format,
                                       va_list arguments) {
    if (state.shown > MAX_MESSAGES) return;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    if (at.file)
        g_string_append_printf(out, "%s:%u:%u: %s: ", at.file->path, location_line(at), location_column(at),
                               severity);
    else
        g_string_append_printf(out, "testkit: %s: ", severity);
    for (const char *c = message; *c; c++) append_printable(out, *c);
    g_string_append_c(out, '\n');
    if (!is_note) state.last_was_shown = admit(out->str);
    if (!state.last_was_shown) return;
    if (at.file) append_excerpt(out, at);
    show(out->str);
}

void error_at(Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    state.errors++;
    report("error", false, at, format, arguments);
    va_end(arguments);
}

void warning_at(Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("warning", false, at, format, arguments);
    va_end(arguments);
}

void note_at(Location at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("note", true, at, format, arguments);
    va_end(arguments);
}
