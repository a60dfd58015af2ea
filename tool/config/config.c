/* Finding .testkit.yaml, and what its settings mean. */
#include "config/config.h"

#include "config/paths.h"

#include <fnmatch.h>

const char *config_find(const char *directory) {
    for (const char *at = path_real(directory); at; at = path_parent(at)) {
        if (path_has(at, CONFIG_NAME)) return path_join(at, CONFIG_NAME);
        if (path_has(at, ".git")) break;
    }
    return NULL;
}

static const char *fill(const char *pattern, const char *placeholder, const char *value) {
    GString *text = g_string_append(pool_text(), pattern);
    g_string_replace(text, placeholder, value, 0);
    return text->str;
}

const char *config_output_directory(const Config *config, const char *target) {
    if (!config->output_directory) return NULL;
    const char *directory = fill(config->output_directory, "{target}", target);
    return pool_take(g_canonicalize_filename(directory, config->directory));
}

const char *config_stub_type(const Config *config, const char *name) {
    if (!config->stub_type) return NULL;
    GString *camel = pool_text();
    for (const char *c = name; *c; c++)
        if (*c != '_') g_string_append_c(camel, c == name || c[-1] == '_' ? g_ascii_toupper(*c) : *c);
    return fill(fill(config->stub_type, "{name}", name), "{Name}", camel->str);
}

bool config_excludes(const Config *config, const char *path) {
    const char *relative = config->path ? path_within(path, config->directory) : NULL;
    if (!relative) return false;
    EACH (written, config->excluded) {
        const char *pattern = pool_take(g_canonicalize_filename(written, "/")) + 1;
        if (!*pattern || fnmatch(pattern, relative, FNM_PATHNAME | FNM_LEADING_DIR) == 0) return true;
    }
    return false;
}

double config_threshold(const Config *config) {
    char *end = NULL;
    double percent = g_ascii_strtod(config->threshold ? config->threshold : "5%", &end);
    return strcmp(end + strspn(end, " "), "%") == 0 && percent > 0 && percent <= 10000 ? percent / 100 : -1;
}
