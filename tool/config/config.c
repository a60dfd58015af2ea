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

bool config_matches(const Config *config, Names patterns, const char *path) {
    const char *relative = config->path ? path_within(path, config->directory) : NULL;
    if (!relative) return false;
    EACH (written, patterns) {
        const char *pattern = pool_take(g_canonicalize_filename(written, "/")) + 1;
        if (!*pattern || fnmatch(pattern, relative, FNM_PATHNAME | FNM_LEADING_DIR) == 0) return true;
    }
    return false;
}

bool config_excludes(const Config *config, const char *path) {
    return config_matches(config, config->excluded, path);
}

const Layer *config_layer_of(const Config *config, const char *path) {
    EACH (layer, config->layers)
        if (config_matches(config, layer->paths, path)) return layer;
    return NULL;
}

double config_percentage(const char *text) {
    char *end = NULL;
    double percent = g_ascii_strtod(text, &end);
    return end != text && strcmp(end + strspn(end, " "), "%") == 0 && percent >= 0 ? percent : -1;
}

double config_threshold(const Config *config) {
    double percent = config_percentage(config->threshold ? config->threshold : "5%");
    return percent > 0 && percent <= 10000 ? percent / 100 : -1;
}
