/* Writes C source. */
#include "emit/writer.h"

#include "support/words.h"

/* Octal escapes, because a hexadecimal one would swallow a digit after it; `\?` keeps trigraphs apart. */
static void append_literal(GString *text, const char *string) {
    g_string_append_c(text, '"');
    for (const char *c = string; *c; c++) {
        if (*c == '"' || *c == '\\' || (*c == '?' && c > string && c[-1] == '?'))
            g_string_append_c(text, '\\');
        if (g_ascii_isprint(*c))
            g_string_append_c(text, *c);
        else
            g_string_append_printf(text, "\\%03o", (unsigned char)*c);
    }
    g_string_append_c(text, '"');
}

static void append_number(GString *text, size_t number) {
    if (number >= 10) append_number(text, number / 10);
    g_string_append_c(text, (char)('0' + number % 10));
}

void emit(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at += 2) {
        const char *next = strchrnul(at, '%');
        g_string_append_len(writer->text, at, next - at);
        at = next;
        if (!*at) break;
        switch (at[1]) {
        case 's': g_string_append(writer->text, va_arg(arguments, const char *)); break;
        case 'q': append_literal(writer->text, va_arg(arguments, const char *)); break;
        case 'u': append_number(writer->text, va_arg(arguments, unsigned)); break;
        case 'z': append_number(writer->text, va_arg(arguments, size_t)); break;
        default: g_assert_not_reached();
        }
    }
    va_end(arguments);
}

Writer *writer_new(const char *name, const char *generator, const char *include) {
    Writer *writer = NEW(Writer, .text = pool_text(), .name = name, .identifiers = pool_names(),
                         .descriptors = pool_addresses());
    /* A path may hold the two characters that end a comment. */
    const char *shown = pool_take(g_strdelimit(g_strdup(include), "*", '_'));
    emit(writer, "/* " GENERATED_MARK " %s from %s. Do not edit. */\n", generator, shown);
    return writer;
}

void emit_blame(Writer *writer, Location at) {
    emit(writer, "#line %u %q\n", location_line(at), source_name(at.file));
}

void emit_unblame(Writer *writer) {
    const char *text = writer->text->str;
    for (const char *end = text + writer->counted; (end = strchr(end, '\n')); end++) writer->lines++;
    writer->counted = writer->text->len;
    emit(writer, "#line %z %q\n", writer->lines + 2, writer->name);
}

void emit_origin(Writer *writer, Location at) {
    emit(writer, "{%q, %u}", source_name(at.file), location_line(at));
}

static void append_word(GString *text, const char *word) {
    g_string_append_c(text, '_');
    for (const char *c = word; *c; c++)
        if (is_identifier_part(*c) || text->str[text->len - 1] != '_')
            g_string_append_c(text, is_identifier_part(*c) ? *c : '_');
}

const char *writer_identifier(Writer *writer, const char *first, const char *second, const char *third) {
    g_autoptr(GString) text = g_string_new("tk");
    append_word(text, first);
    append_word(text, second);
    if (third) append_word(text, third);
    const char *wanted = pool_span(text->str, text->len), *name = wanted;
    for (unsigned number = 2; !g_hash_table_add(writer->identifiers, (gpointer)name); number++)
        name = pool_format("%s_%u", wanted, number);
    return name;
}

const char *constant_name(const char *text) {
    char *name = pool_copy(text, strlen(text) + 1);
    for (char *c = name; *c; c++) *c = is_identifier_part(*c) ? g_ascii_toupper(*c) : '_';
    return name;
}
