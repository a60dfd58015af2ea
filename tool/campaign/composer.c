/* Choices, lines and literals of a program that is being written. */
#include "campaign/composer.h"

#include "support/words.h"

guint32 choose(Composer *composer, guint32 count) {
    const Choices *recorded = composer->recorded;
    size_t at = composer->choices.count;
    guint64 drawn = !recorded              ? random_next(&composer->random)
                    : at < recorded->count ? recorded->items[at]
                                           : 0;
    guint32 choice = (guint32)(drawn % count);
    PUSH(composer->choices, choice);
    return choice;
}

void line(Composer *composer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    composer->depth -= *text == '}';
    g_string_append_printf(composer->body, "%*s%s\n", (int)composer->depth * 4, "", text);
    composer->depth += g_str_has_suffix(text, "{");
}

const char *fresh_name(Composer *composer, const char *stem) {
    return pool_format("tk_%s_%u", stem, ++composer->variables);
}

const char *c_literal(const char *bytes, size_t length) {
    GString *text = g_string_append_c(pool_text(), '"');
    for (size_t i = 0; i < length; i++) {
        if (i && i % 64 == 0) g_string_append(text, "\"\n            \"");
        if (g_ascii_isprint(bytes[i]) && !strchr("\"\\?$", bytes[i]))
            g_string_append_c(text, bytes[i]);
        else
            g_string_append_printf(text, "\\%03o", (unsigned char)bytes[i]);
    }
    return g_string_append_c(text, '"')->str;
}

long double constant_of(const Repertoire *repertoire, const char *expression) {
    const long double *value = g_hash_table_lookup(repertoire->constants, expression);
    return *value;
}
