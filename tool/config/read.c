/* Reading .testkit.yaml: its schema, the rules for its values, and the line of a mistake. */
#include "config/config.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <cyaml/cyaml.h>
#include <errno.h>
#include <sys/stat.h>

enum { FORMAT_VERSION = 1, MAX_CONFIG_BYTES = 1024 * 1024 };

typedef struct {
    char *directory, *comment;
} OutputSection;

typedef struct {
    char *stub_type;
} NamingSection;

typedef struct {
    char *name, **paths, **uses, **portable, *lines, *branches, *efficacy, *reach, *error_prefix;
    unsigned paths_count, uses_count, portable_count;
} LayerEntry;

typedef struct {
    char *directory, *constant, *dialect;
} MigrationsEntry;

typedef struct {
    char **exclude, **tests, **public_headers;
    LayerEntry *layers;
    unsigned exclude_count, tests_count, public_headers_count, layers_count;
    MigrationsEntry *migrations;
    char **proto_paths, *changelog, *requirement_pattern;
    unsigned migrations_count, proto_paths_count;
} ValidateSection;

typedef struct {
    char *baseline, *threshold;
} BenchSection;

typedef struct {
    char *version;
    OutputSection *output;
    NamingSection *naming;
    ValidateSection *validate;
    BenchSection *bench;
} Document;

/* A key may be empty or null, as it is when the lines below it are commented out. */
#define MAY_BE_EMPTY (CYAML_FLAG_OPTIONAL | CYAML_FLAG_POINTER_NULL_STR)
#define TEXT(key, Type, member) CYAML_FIELD_STRING_PTR(key, MAY_BE_EMPTY, Type, member, 0, CYAML_UNLIMITED)
#define TEXTS(key, Type, member) \
    CYAML_FIELD_SEQUENCE(key, MAY_BE_EMPTY, Type, member, &text_schema, 0, CYAML_UNLIMITED)
#define SECTION(member) CYAML_FIELD_MAPPING_PTR(#member, MAY_BE_EMPTY, Document, member, member##_keys)

/* NOLINTBEGIN(bugprone-sizeof-expression): in libcyaml's macros */
static const cyaml_schema_value_t text_schema = {
    CYAML_VALUE_STRING(CYAML_FLAG_POINTER, char, 0, CYAML_UNLIMITED)};
static const cyaml_schema_field_t output_keys[] = {TEXT("directory", OutputSection, directory),
                                                   TEXT("comment", OutputSection, comment), CYAML_FIELD_END};
static const cyaml_schema_field_t naming_keys[] = {TEXT("stub-type", NamingSection, stub_type),
                                                   CYAML_FIELD_END};
static const cyaml_schema_field_t layer_keys[] = {TEXT("name", LayerEntry, name),
                                                  TEXTS("paths", LayerEntry, paths),
                                                  TEXTS("uses", LayerEntry, uses),
                                                  TEXTS("portable", LayerEntry, portable),
                                                  TEXT("lines", LayerEntry, lines),
                                                  TEXT("branches", LayerEntry, branches),
                                                  TEXT("efficacy", LayerEntry, efficacy),
                                                  TEXT("reach", LayerEntry, reach),
                                                  TEXT("error-prefix", LayerEntry, error_prefix),
                                                  CYAML_FIELD_END};
static const cyaml_schema_value_t layer_schema = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, LayerEntry, layer_keys)};
static const cyaml_schema_field_t migrations_keys[] = {
    TEXT("directory", MigrationsEntry, directory), TEXT("constant", MigrationsEntry, constant),
    TEXT("dialect", MigrationsEntry, dialect), CYAML_FIELD_END};
static const cyaml_schema_value_t migrations_schema = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, MigrationsEntry, migrations_keys)};
static const cyaml_schema_field_t validate_keys[] = {
    TEXTS("exclude", ValidateSection, exclude),
    TEXTS("tests", ValidateSection, tests),
    TEXTS("public", ValidateSection, public_headers),
    CYAML_FIELD_SEQUENCE("layers", MAY_BE_EMPTY, ValidateSection, layers, &layer_schema, 0, CYAML_UNLIMITED),
    CYAML_FIELD_SEQUENCE("migrations", MAY_BE_EMPTY, ValidateSection, migrations, &migrations_schema, 0,
                         CYAML_UNLIMITED),
    TEXT("changelog", ValidateSection, changelog),
    TEXTS("proto-paths", ValidateSection, proto_paths),
    TEXT("requirement-pattern", ValidateSection, requirement_pattern),
    CYAML_FIELD_END};
static const cyaml_schema_field_t bench_keys[] = {
    TEXT("baseline", BenchSection, baseline), TEXT("threshold", BenchSection, threshold), CYAML_FIELD_END};
static const cyaml_schema_field_t version_keys[] = {TEXT("version", Document, version), CYAML_FIELD_END};
static const cyaml_schema_field_t document_keys[] = {TEXT("version", Document, version),
                                                     SECTION(output),
                                                     SECTION(naming),
                                                     SECTION(validate),
                                                     SECTION(bench),
                                                     CYAML_FIELD_END};
/* NOLINTEND(bugprone-sizeof-expression) */

/* What came of reading some text. */
typedef struct {
    Config config;
    const char *problem; /* NULL if there is none */
    Names log;           /* libcyaml's: a complaint, and then the keys around it from the inside out */
} Attempt;

static G_GNUC_PRINTF(3, 0) void keep_message(cyaml_log_t level, void *log, const char *format,
                                             va_list arguments) {
    (void)level;
    PUSH(*(Names *)log, pool_take(g_strchomp(g_strdup_vprintf(format, arguments))));
}

static const char *after(const char *text, const char *prefix) {
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

/* The keys that lead to a complaint, as in `output.comment`. */
static const char *place_of(Names log) {
    const char *place = NULL;
    EACH (line, log) {
        const char *key = after(line, "  in mapping field '");
        if (!key) continue;
        key = pool_span(key, strcspn(key, "'"));
        place = place ? pool_format("%s.%s", key, place) : key;
    }
    return place;
}

static const char *keys_of(const char *section) {
    const cyaml_schema_field_t *keys = document_keys;
    g_auto(GStrv) steps = g_strsplit(section ? section : "", ".", -1);
    for (char **step = steps; *step; step++)
        for (const cyaml_schema_field_t *field = keys; field->key; field++) {
            const cyaml_schema_value_t *value =
                field->value.type == CYAML_SEQUENCE ? field->value.sequence.entry : &field->value;
            if (same(field->key, *step) && value->type == CYAML_MAPPING) keys = value->mapping.fields;
        }
    Names names = {0};
    for (; keys->key; keys++) PUSH(names, keys->key);
    return names_join(names, ", ");
}

/* For the usual slips, which libyaml describes from a scanner's point of view. */
static const char *syntax_hint(const char *complaint) {
    if (strstr(complaint, "cannot start any token") || strstr(complaint, "tab character"))
        return "; indent with spaces, and quote text that starts with '@', '%' or '`'";
    return strstr(complaint, "alphabetic or numeric") ? "; quote text that starts with '*' or '&'" : "";
}

/* libcyaml speaks of events and schemas. */
static const char *reword(Names log) {
    const char *complaint = log.items[0], *place = place_of(log), *rest;
    const char *subject = place ? pool_format("'%s'", place) : "the file";
    if ((rest = after(complaint, "Load: Unexpected key: ")))
        return pool_format("unknown key '%s'; the keys of %s are: %s", rest, subject, keys_of(place));
    if ((rest = after(complaint, "Load: Mapping field already seen: ")))
        return pool_format("'%s' is given twice", rest);
    if ((rest = after(complaint, "Load: libyaml: ")))
        return pool_format("this is not YAML: %s%s", rest, syntax_hint(rest));
    if (after(complaint, "Load: Expecting MAPPING"))
        return pool_format("%s must hold keys and their values", subject);
    if (after(complaint, "Load: Expecting SEQUENCE")) return pool_format("%s must be a list", subject);
    if (after(complaint, "Load: Expecting STRING"))
        return pool_format("%s takes text here; quote text that starts with '{' or '['", subject);
    if (after(complaint, "Ignoring documents")) return "the file must be one YAML document";
    return (rest = after(complaint, "Load: ")) ? rest : complaint;
}

static const char *kept(const char *text) { return text ? pool_string(text) : NULL; }

static Names kept_list(char *const *texts, unsigned count) {
    Names names = {0};
    for (unsigned i = 0; i < count; i++) PUSH(names, kept(texts[i]));
    return names;
}

#define KEPT_LIST(owner, member) kept_list((owner)->member, (owner)->member##_count)

static void take_validation(Config *config, const ValidateSection *section) {
    config->excluded = KEPT_LIST(section, exclude);
    config->tests = KEPT_LIST(section, tests);
    config->public_headers = KEPT_LIST(section, public_headers);
    config->proto_paths = KEPT_LIST(section, proto_paths);
    config->changelog = kept(section->changelog);
    config->requirement_pattern = kept(section->requirement_pattern);
    for (unsigned i = 0; i < section->migrations_count; i++) {
        const MigrationsEntry *entry = &section->migrations[i];
        PUSH(config->migrations,
             NEW(Migrations, kept(entry->directory), kept(entry->constant), kept(entry->dialect)));
    }
    for (const LayerEntry *entry = section->layers; entry && entry < section->layers + section->layers_count;
         entry++)
        PUSH(config->layers, NEW(Layer, kept(entry->name), KEPT_LIST(entry, paths), KEPT_LIST(entry, uses),
                                 KEPT_LIST(entry, portable), kept(entry->lines), kept(entry->branches),
                                 kept(entry->efficacy), kept(entry->reach), kept(entry->error_prefix)));
}

static void take_settings(Config *config, const Document *document) {
    if (document->output) {
        config->output_directory = kept(document->output->directory);
        config->comment = kept(document->output->comment);
    }
    if (document->bench) {
        config->baseline = kept(document->bench->baseline);
        config->threshold = kept(document->bench->threshold);
    }
    if (document->naming) config->stub_type = kept(document->naming->stub_type);
    if (document->validate) take_validation(config, document->validate);
}

static const char *version_problem(const char *version) {
    guint64 number = FORMAT_VERSION;
    if (version && !g_ascii_string_to_unsigned(version, 10, 1, G_MAXUINT64, &number, NULL))
        return pool_format("'version' must be a whole number from 1, not '%s'", version);
    if (number <= FORMAT_VERSION) return NULL;
    return pool_format("this file has version %s, and testkit " TESTKIT_VERSION " reads up to version %d",
                       version, FORMAT_VERSION);
}

static bool is_relative(const char *path) { return *path && *path != '~' && !g_path_is_absolute(path); }

/* libcyaml takes any scalar for text, but whoever writes one of these means a switch. */
static bool is_boolean(const char *text) {
    return text &&
           names_contain(words_split("true false yes no on off"), pool_take(g_ascii_strdown(text, -1)));
}

static const char *pattern_problem(const char *key, Names patterns) {
    EACH (pattern, patterns)
        if (!is_relative(pattern) || strstr(pattern, "**") || strstr(pool_format("/%s/", pattern), "/../") ||
            *pattern == '!')
            return pool_format("'%s' takes paths below this file, with '*', '?' and '[]' as wildcards", key);
    return NULL;
}

static const char *layers_problem(const Config *config) {
    Names names = {0};
    EACH (layer, config->layers) {
        if (!layer->name || !layer->paths.count)
            return "each of 'validate.layers' needs a 'name' and 'paths'";
        if (names_contain(names, layer->name)) return pool_format("there are two layers '%s'", layer->name);
        PUSH(names, layer->name);
        if (layer->error_prefix && !is_identifier(layer->error_prefix))
            return pool_format("the 'error-prefix' of the layer '%s' must be a C name, such as store",
                               layer->name);
        const char *const figures[] = {layer->lines, layer->branches, layer->efficacy, layer->reach};
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
            if (figures[i] && (config_percentage(figures[i]) < 0 || config_percentage(figures[i]) > 100))
                return pool_format("the layer '%s' needs a percentage such as 90%%, not '%s'", layer->name,
                                   figures[i]);
        if (pattern_problem("validate.layers.paths", layer->paths))
            return pattern_problem("validate.layers.paths", layer->paths);
    }
    EACH (layer, config->layers)
        EACH (used, layer->uses)
            if (!names_contain(names, used))
                return pool_format("the layer '%s' uses '%s', which is no layer", layer->name, used);
    return NULL;
}

static const char *records_problem(const Config *config) {
    EACH (folder, config->migrations) {
        if (!folder->directory || !is_relative(folder->directory))
            return "each of 'validate.migrations' needs a 'directory', relative to this file";
        if (folder->constant && !is_identifier(folder->constant))
            return "'validate.migrations.constant' must be a C name";
    }
    if (config->changelog && !is_relative(config->changelog))
        return "'validate.changelog' must be a path relative to this file";
    EACH (path, config->proto_paths)
        if (!is_relative(path)) return "'validate.proto-paths' takes paths relative to this file";
    const char *ids = config->requirement_pattern;
    g_autoptr(GRegex) regex = ids ? g_regex_new(pool_format("(?:%s)", ids), G_REGEX_RAW, 0, NULL) : NULL;
    return ids && !regex ? "'validate.requirement-pattern' must be a regular expression" : NULL;
}

static const char *value_problem(const Config *config) {
    Config rooted = *config;
    rooted.directory = "/";
    const char *directory = config_output_directory(&rooted, "x"), *type = config_stub_type(config, "x");
    if (directory && (!is_relative(config->output_directory) || is_boolean(config->output_directory)))
        return "'output.directory' must be a path relative to this file";
    if (directory && strpbrk(directory, "{}"))
        return "the only placeholder of 'output.directory' is {target}";
    const char *comment = config->comment;
    if (is_boolean(comment)) return "'output.comment' takes text, not a boolean";
    if (comment && (strstr(comment, "*/") || strstr(comment, "/*") || strstr(comment, "?\?/") ||
                    strchr(comment, '\r') || strstr(comment, "\\\n")))
        return "'output.comment' goes into a C comment, so it cannot hold '/*', '*/' or a line continuation";
    if (type && (!is_identifier(type) || same(type, config->stub_type)))
        return "'naming.stub-type' must be a C name with {name} or {Name} in it";
    if (config->baseline && (!is_relative(config->baseline) || is_boolean(config->baseline)))
        return "'bench.baseline' must be a path relative to this file";
    if (config_threshold(config) < 0)
        return "'bench.threshold' must be a percentage above zero, such as 5% or 7.5%";
    const char *problem = pattern_problem("validate.exclude", config->excluded);
    if (!problem) problem = pattern_problem("validate.tests", config->tests);
    if (!problem) problem = pattern_problem("validate.public", config->public_headers);
    if (!problem) problem = records_problem(config);
    return problem ? problem : layers_problem(config);
}

static Attempt load(const char *text, size_t length, const cyaml_schema_field_t *keys) {
    Attempt attempt = {0};
    const cyaml_schema_value_t schema = {CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER_NULL, Document, keys)};
    const cyaml_config_t settings = {.log_fn = keep_message,
                                     .log_ctx = &attempt.log,
                                     .log_level = CYAML_LOG_WARNING,
                                     .mem_fn = cyaml_mem,
                                     .flags = CYAML_CFG_NO_ALIAS |
                                              (keys == version_keys ? CYAML_CFG_IGNORE_UNKNOWN_KEYS : 0)};
    Document *document = NULL;
    cyaml_err_t failure =
        cyaml_load_data((const uint8_t *)text, length, &settings, &schema, (cyaml_data_t **)&document, NULL);
    if (document) take_settings(&attempt.config, document);
    if (keys == version_keys)
        attempt.problem = document ? version_problem(document->version) : NULL;
    else if (failure == CYAML_ERR_ALIAS)
        attempt.problem = "aliases are not supported; quote text that starts with '*'";
    else if (attempt.log.count)
        attempt.problem = reword(attempt.log);
    else
        attempt.problem = failure ? cyaml_strerror(failure) : value_problem(&attempt.config);
    cyaml_free(&settings, &schema, document, 0);
    return attempt;
}

/* The version comes first, since a later one may have any keys. */
static Attempt try_text(const char *text, size_t length) {
    Attempt attempt = load(text, length, version_keys);
    if (attempt.problem) return (Attempt){.problem = attempt.problem};
    return load(text, length, document_keys);
}

/* libcyaml gives the line of the last thing that was right, or none. So look for the line from which on the
 * opening of the file draws the same complaint as the whole. */
static Location locate(SourceFile *file, const Attempt *whole) {
    size_t low = 0, high = location_line((Location){file, file->length}) - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        Attempt part = try_text(file->text, file->line_starts.items[middle + 1]);
        if (same(part.problem, whole->problem) && same(names_join(part.log, ""), names_join(whole->log, "")))
            high = middle;
        else
            low = middle + 1;
    }
    size_t start = file->line_starts.items[low];
    return (Location){file, start + strspn(file->text + start, " ")};
}

/* Text pasted from a web page looks right, and the complaint alone would make no sense. */
static const char *blank_hint(SourceFile *file) {
    const char *blank = strstr(file->text, "\u00a0");
    if (!blank) return "";
    size_t line = location_line((Location){file, (size_t)(blank - file->text)});
    return pool_format("; line %zu has a no-break space (U+00A0), which YAML does not take for a space",
                       line);
}

static SourceFile *read_file(const char *path) {
    struct stat status;
    char *text = NULL;
    gsize length = 0;
    const char *problem = stat(path, &status) != 0                           ? g_strerror(errno)
                          : !S_ISREG(status.st_mode)                         ? "it is not a regular file"
                          : status.st_size > MAX_CONFIG_BYTES                ? "it is larger than 1 MiB"
                          : !g_file_get_contents(path, &text, &length, NULL) ? g_strerror(errno)
                                                                             : NULL;
    if (!problem) return NEW(SourceFile, .path = path, .text = pool_take(text), .length = length);
    error_at(NOWHERE, "cannot read '%s': %s", path, problem);
    return NULL;
}

const Config *config_read(const char *path) {
    if (!path || same(path, "/dev/null")) return pool_alloc(sizeof(Config));
    SourceFile *file = read_file(path);
    if (!file) return NULL;
    Attempt attempt = try_text(file->text, file->length);
    if (attempt.problem) {
        error_at(locate(file, &attempt), "%s%s", attempt.problem, blank_hint(file));
        return NULL;
    }
    attempt.config.path = pool_take(g_canonicalize_filename(path, NULL));
    attempt.config.directory = path_real(path_parent(attempt.config.path));
    return pool_copy(&attempt.config, sizeof(Config));
}
