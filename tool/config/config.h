/* The settings of .testkit.yaml. docs/configuration.md describes them. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "support/pool.h"

#define CONFIG_NAME ".testkit.yaml"

/* A part of the project. Its figures are percentages, or NULL. */
typedef struct {
    const char *name;
    Names paths, uses, portable;
    const char *lines, *branches, *efficacy, *reach;
    const char *error_prefix;
} Layer;

/* A folder of SQL migrations. */
typedef struct {
    const char *directory, *constant, *dialect;
} Migrations;

/* Whatever the file does not set is NULL or empty. */
typedef struct {
    const char *path, *directory; /* absolute; NULL without a file */
    const char *output_directory, *comment;
    const char *stub_type;
    Names excluded, tests, public_headers;
    LIST(const Layer *) layers;
    LIST(const Migrations *) migrations;
    Names proto_paths;
    const char *changelog, *requirement_pattern;
    const char *baseline, *threshold;
} Config;

/* The nearest file from `directory` up to its repository's root. NULL if there is none. */
const char *config_find(const char *directory);

/* The defaults if `path` is NULL. NULL, after saying why, if the file has a mistake. */
const Config *config_read(const char *path);

/* These give NULL if their key is not set. `name` is in snake case. */
const char *config_output_directory(const Config *config, const char *target);
const char *config_stub_type(const Config *config, const char *name);

/* By how much a benchmark may slow down, as a fraction. Negative if the key is malformed. */
double config_threshold(const Config *config);

/* Whether validators pass over the file at this real path. */
bool config_excludes(const Config *config, const char *path);

/* Whether one of these patterns, relative to the file, covers the real path. */
bool config_matches(const Config *config, Names patterns, const char *path);

/* The first layer that covers it, or NULL. */
const Layer *config_layer_of(const Config *config, const char *path);

/* From text such as 7.5%. Negative if it is malformed. */
double config_percentage(const char *text);

#endif
