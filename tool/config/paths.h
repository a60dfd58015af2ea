/* Paths, and what they say about a project's layout. */
#ifndef CONFIG_PATHS_H
#define CONFIG_PATHS_H

#include "support/pool.h"

/* Absolute and without links, as far as it exists. */
const char *path_real(const char *path);

const char *path_join(const char *directory, const char *name);
const char *path_parent(const char *path); /* of an absolute path; NULL for the root */
bool path_has(const char *directory, const char *name);

/* The part of `path` below `directory`, or NULL if it is not there. Both are real. */
const char *path_within(const char *path, const char *directory);

bool is_cmake_tree(const char *directory);
bool is_meson_tree(const char *directory);
bool is_build_tree(const char *directory); /* CMake's or Meson's */

#endif
