/* Paths, and what they say about a project's layout. */
#include "config/paths.h"

#include "support/words.h"

#include <stdlib.h>

const char *path_real(const char *path) {
    const char *absolute = pool_take(g_canonicalize_filename(path, NULL));
    char *real = realpath(path, NULL);
    for (const char *known = absolute; !real && (known = path_parent(known));) {
        g_autofree char *start = realpath(known, NULL);
        if (start) real = g_build_filename(start, absolute + strlen(known), NULL);
    }
    return real ? pool_take(real) : absolute;
}

const char *path_join(const char *directory, const char *name) {
    return pool_take(g_build_filename(directory, name, NULL));
}

const char *path_parent(const char *path) {
    const char *parent = pool_take(g_path_get_dirname(path));
    return same(parent, path) ? NULL : parent;
}

bool path_has(const char *directory, const char *name) {
    return g_file_test(path_join(directory, name), G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

const char *path_within(const char *path, const char *directory) {
    const char *prefix = path_join(directory, "/");
    return g_str_has_prefix(path, prefix) ? path + strlen(prefix) : NULL;
}

bool is_cmake_tree(const char *directory) { return path_has(directory, "CMakeCache.txt"); }

bool is_meson_tree(const char *directory) { return path_has(directory, "meson-private"); }

bool is_build_tree(const char *directory) { return is_cmake_tree(directory) || is_meson_tree(directory); }
