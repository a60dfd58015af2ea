/* Applies a project's conventions to what the generators make. */
#include "cli/conventions.h"

#include "emit/writer.h"
#include "support/diagnostic.h"

#include <stdlib.h>
#include <string.h>

/* Returns the number of lines. */
static size_t append_comment(GString *text, const char *comment) {
    g_auto(GStrv) lines = g_strsplit(pool_take(g_strchomp(g_strdup(comment))), "\n", -1);
    size_t count = 0;
    for (; lines[count]; count++)
        g_string_append_printf(text, "%s%s%s%s\n", count ? " *" : "/*", *lines[count] ? " " : "",
                               lines[count], lines[count + 1] ? "" : " */");
    return count;
}

const GString *with_comment(const Config *config, const GString *text, const char *name) {
    if (!config->comment) return text;
    const char *rest = strchr(text->str, '\n') + 1;
    GString *result = g_string_append_len(pool_text(), text->str, rest - text->str);
    size_t added = append_comment(result, config->comment);

    /* Each #line that returns to this file has to count the new lines too. */
    Writer own_name = {.text = pool_text()};
    emit(&own_name, " %q\n", name);
    for (const char *number; (number = strstr(rest, "\n#line "));) {
        number += strlen("\n#line ");
        char *end;
        size_t line = strtoul(number, &end, 10);
        bool is_own = strncmp(end, own_name.text->str, own_name.text->len) == 0;
        g_string_append_len(result, rest, number - rest);
        g_string_append_printf(result, "%zu", is_own ? line + added : line);
        rest = end;
    }
    return g_string_append(result, rest);
}

void name_stubs(const Config *config, const Stubs *stubs) {
    if (!config->stub_type) return;
    GHashTable *taken = pool_names();
    EACH (stub, stubs->stubs) {
        stub->type = config_stub_type(config, stub->prefix);
        if (unit_find(stub->unit, stub->type) || unit_find_macro(stub->unit, stub->type) ||
            !g_hash_table_add(taken, (gpointer)stub->type))
            error_at(NOWHERE, "'naming.stub-type' in %s gives '%s', which is taken", config->path,
                     stub->type);
    }
}
