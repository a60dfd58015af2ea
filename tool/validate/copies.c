/* Which generated files are copied where. */
#include "validate/copies.h"

#include "config/config.h"
#include "config/paths.h"
#include "emit/writer.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <stdio.h>

const GString *file_text(const char *path) {
    g_autofree char *text = NULL;
    gsize length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &length, NULL))
        return NULL;
    return g_string_append_len(pool_text(), text, (gssize)length);
}

bool is_current(const GString *present, const GString *wanted) {
    GString *text = g_string_append_len(pool_text(), present->str, (gssize)present->len);
    g_string_replace(text, "\r\n", "\n", 0);
    return g_string_equal(text, wanted);
}

bool has_banner(const char *text) { return g_str_has_prefix(text, "/* " GENERATED_MARK); }

bool file_has_banner(const char *path) {
    char opening[sizeof "/* " GENERATED_MARK];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "r") : NULL;
    if (!file) return false;
    bool found = fgets(opening, sizeof opening, file) && has_banner(opening);
    (void)fclose(file);
    return found;
}

/* NULL if it is left to a configuration that names none. */
static const char *directory_of(const char *place) {
    const char *sign = strchr(place, '@');
    if (!sign || !g_str_has_suffix(place, CONFIG_NAME)) return place;
    const Config *config = config_read(sign + 1);
    return config ? config_output_directory(config, pool_span(place, (size_t)(sign - place))) : NULL;
}

static void add_copies(Copies *copies, const char *source, const char *directory) {
    if (!g_str_has_suffix(source, ".c") || !file_has_banner(source)) {
        error_at(NOWHERE, "'%s' is not a .c file that testkit has generated", source);
        return;
    }
    if (!*directory) {
        error_at(NOWHERE, "the PLACE is empty for '%s'", source);
        return;
    }
    const char *stem = pool_span(source, strlen(source) - strlen(".c"));
    EACH (ending, words_split(".c .h _test.c")) {
        const char *original = pool_format("%s%s", stem, ending);
        const GString *text = file_text(original);
        if (!text || !has_banner(text->str)) continue;
        const char *path = path_join(directory, pool_take(g_path_get_basename(original)));
        PUSH(*copies, ((Copy){path_real(original), path_real(path), text}));
    }
}

Copies copies_of(Names pairs) {
    Copies copies = {0};
    for (size_t i = 0; i + 1 < pairs.count; i += 2) {
        const char *directory = directory_of(pairs.items[i + 1]);
        if (directory) add_copies(&copies, pairs.items[i], directory);
    }
    GHashTable *seen = pool_names();
    EACH (copy, copies)
        if (!g_hash_table_add(seen, (gpointer)copy.path))
            error_at(NOWHERE, "two rules generate '%s'; give one its own name or directory", copy.path);
    return copies;
}
