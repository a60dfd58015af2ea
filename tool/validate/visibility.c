/* Tells public headers from private ones. */
#include "validate/visibility.h"

#include "config/paths.h"
#include "support/words.h"

bool file_is_public(const Project *project, const File *file) {
    if (!file->is_owned || file->is_test || g_str_has_suffix(file->path, ".c")) return false;
    const Config *config = project->config;
    if (config->public_headers.count) return config_matches(config, config->public_headers, file->path);
    const char *relative = pool_format("/%s", path_within(file->path, project->source_directory));
    if (g_regex_match_simple("/(internal|private)/|[/_-](internal|private|priv)\\.h$", relative, G_REGEX_RAW,
                             0))
        return false;
    if (strstr(relative, "/include/") || g_str_has_suffix(relative, ".tk.h")) return true;
    /* Where a folder `include` holds the public ones, the others are private. */
    for (const char *folder = path_parent(file->path); folder; folder = path_parent(folder)) {
        if (path_has(folder, "include")) return false;
        if (same(folder, project->source_directory)) break;
    }
    return true;
}
