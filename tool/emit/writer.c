/* Writes C source. */
#include "emit/writer.h"

#include "support/words.h"

enum { PREFAULT_BYTES = 128 * 1024 };

static G_GNUC_NO_INLINE void make_room(Writer *writer, size_t size) {
    GString *text = writer->text;
    size_t length = text->len;
    size = MAX(size, MIN(length, PREFAULT_BYTES));
    g_string_truncate(g_string_set_size(text, length + size), length);
    pool_prefault(text->str + length, size);
    writer->ready = length + size;
}

/* Output comes a few bytes at a time, for which g_string_append_len costs several times the copy. */
static inline void append(Writer *writer, const char *start, size_t length) {
    GString *text = writer->text;
    if (text->len + length > MIN(writer->ready, text->allocated_len - 1)) make_room(writer, length);
    memcpy(text->str + text->len, start, length);
    text->len += length;
    text->str[text->len] = '\0';
}

void emit_span(Writer *writer, const char *start, size_t length) { append(writer, start, length); }

static bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?'; }

/* Octal escapes, because a hexadecimal one would swallow a digit after it; `\?` keeps trigraphs apart. */
static void append_literal(Writer *writer, const char *string) {
    append(writer, "\"", 1);
    for (const char *c = string;; c++) {
        const char *run = c;
        while (is_plain(*c)) c++;
        append(writer, run, (size_t)(c - run));
        if (!*c) break;
        if (*c != '?' || (c > string && c[-1] == '?')) append(writer, "\\", 1);
        if (g_ascii_isprint(*c))
            append(writer, c, 1);
        else
            g_string_append_printf(writer->text, "%03o", (unsigned char)*c);
    }
    append(writer, "\"", 1);
}

static void append_number(Writer *writer, size_t number) {
    char digits[3 * sizeof number], *end = digits + sizeof digits, *first = end;
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    append(writer, first, (size_t)(end - first));
}

static void append_string(Writer *writer, const char *string) {
    if (*string) append(writer, string, strlen(string));
}

void emit(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at += 2) {
        const char *next = strchrnul(at, '%');
        if (next > at) append(writer, at, (size_t)(next - at));
        at = next;
        if (!*at) break;
        switch (at[1]) {
        case 's': append_string(writer, va_arg(arguments, const char *)); break;
        case 'q': append_literal(writer, va_arg(arguments, const char *)); break;
        case 'u': append_number(writer, va_arg(arguments, unsigned)); break;
        case 'z': append_number(writer, va_arg(arguments, size_t)); break;
        default: g_assert_not_reached();
        }
    }
    va_end(arguments);
}

Writer *writer_new(const char *name, const char *generator, const char *include) {
    Writer *writer =
        NEW(Writer, .text = pool_text(), .name = name, .include = include, .identifiers = pool_names(),
            .descriptors = pool_addresses(), .arrays = pool_names());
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

const char *emit_shared_array(Writer *writer, size_t start, const char *type, const char *kind) {
    const char *name = g_hash_table_lookup(writer->arrays, writer->text->str + start);
    const char *items = name ? NULL : pool_string(writer->text->str + start);
    g_string_truncate(writer->text, start);
    if (name) return name;
    name = writer_identifier(writer, kind, pool_format("%u", g_hash_table_size(writer->arrays)), NULL);
    g_hash_table_insert(writer->arrays, (gpointer)items, (gpointer)name);
    emit(writer, "static const %s %s[] = {\n%s};\n\n", type, name, items);
    return name;
}

void emit_origin(Writer *writer, Location at) {
    emit(writer, "{%q, %u}", source_name(at.file), location_line(at));
}

static char *append_word(char *end, const char *word) {
    *end++ = '_';
    for (const char *c = word; *c; c++)
        if (is_identifier_part(*c))
            *end++ = *c;
        else if (end[-1] != '_')
            *end++ = '_';
    return end;
}

const char *writer_identifier(Writer *writer, const char *first, const char *second, const char *third) {
    char *wanted = pool_alloc(sizeof "tk___" + strlen(first) + strlen(second) + (third ? strlen(third) : 0));
    char *end = append_word(append_word(stpcpy(wanted, "tk"), first), second);
    if (third) append_word(end, third);
    const char *name = wanted;
    for (unsigned number = 2; !g_hash_table_add(writer->identifiers, (gpointer)name); number++)
        name = pool_format("%s_%u", wanted, number);
    return name;
}

const char *constant_name(const char *text) {
    char *name = pool_copy(text, strlen(text) + 1);
    for (char *c = name; *c; c++) *c = is_identifier_part(*c) ? g_ascii_toupper(*c) : '_';
    return name;
}
