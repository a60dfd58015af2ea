/* The validator that holds each layer to its shares of lines and branches, as gcovr counts them. */
#include "validate/coverage.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/sources.h"

#include <cyaml/cyaml.h>
#include <glib/gstdio.h>
#include <stdio.h>

enum { FORMAT_VERSION = 1, MOST_NAMED = 5 };

#define RESULTS "testkit-coverage.ini"
#define HEAD "testkit coverage"
#define FILE_GROUP "file "

typedef struct {
    char *filename;
    guint64 line_total, line_covered, branch_total, branch_covered;
} Entry;

typedef struct {
    Entry *files;
    unsigned files_count;
} Summary;

/* NOLINTBEGIN(bugprone-sizeof-expression): in libcyaml's macros. JSON is YAML too. */
#define COUNT(member) CYAML_FIELD_UINT(#member, CYAML_FLAG_DEFAULT, Entry, member)
static const cyaml_schema_field_t entry_keys[] = {
    CYAML_FIELD_STRING_PTR("filename", CYAML_FLAG_POINTER, Entry, filename, 0, CYAML_UNLIMITED),
    COUNT(line_total),
    COUNT(line_covered),
    COUNT(branch_total),
    COUNT(branch_covered),
    CYAML_FIELD_END};
static const cyaml_schema_value_t entry_schema = {CYAML_VALUE_MAPPING(CYAML_FLAG_DEFAULT, Entry, entry_keys)};
static const cyaml_schema_field_t summary_keys[] = {
    CYAML_FIELD_SEQUENCE("files", CYAML_FLAG_POINTER, Summary, files, &entry_schema, 0, CYAML_UNLIMITED),
    CYAML_FIELD_END};
static const cyaml_schema_value_t summary_schema = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER, Summary, summary_keys)};
/* NOLINTEND(bugprone-sizeof-expression) */

static bool is_counted(const Source *source) {
    Names words = source->compilation->words;
    return names_contain(words, "--coverage") || names_contain(words, "-coverage") ||
           names_contain(words, "-ftest-coverage");
}

static bool has_counters(const char *directory) {
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        const char *path = path_join(directory, name);
        if (g_str_has_suffix(name, ".gcda") ||
            (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && has_counters(path)))
            return true;
    }
    return false;
}

/* Counters are read by the gcov of the compiler that wrote them. NULL after an error. */
static const char *gcov_for(const Compilation *compilation) {
    if (g_getenv("GCOV")) return g_getenv("GCOV");
    Names words = compilation->words;
    bool is_launched = words.count > 1 && g_str_has_suffix(words.items[0], "ccache");
    const char *compiler = words.items[is_launched], *name = pool_take(g_path_get_basename(compiler));
    bool is_clang = strstr(program_capture(WORDS(compiler, "--version"), NULL).output->str, "clang");
    const char *gcc = strstr(name, "gcc"), *program = "gcov";
    if (is_clang)
        program = g_strchomp(program_capture(WORDS(compiler, "-print-prog-name=llvm-cov"), NULL).output->str);
    else if (gcc)
        program = pool_format("%.*sgcov%s", (int)(gcc - name), name, gcc + strlen("gcc"));
    const char *beside = path_join(pool_take(g_path_get_dirname(compiler)), program);
    g_autofree char *found = g_find_program_in_path(
        g_path_is_absolute(compiler) && g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? beside : program);
    if (found) return pool_format("%s%s", shell_spelling(WORDS(found)), is_clang ? " gcov" : "");
    error_at(NOWHERE, "coverage needs %s; install the package %s, or set GCOV", program,
             is_clang ? "llvm" : "gcc");
    return NULL;
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const FileCoverage *)left)->path, ((const FileCoverage *)right)->path);
}

static bool read_summary(const Project *project, const GString *text, FileCoverages *files) {
    const cyaml_config_t settings = {.mem_fn = cyaml_mem, .flags = CYAML_CFG_IGNORE_UNKNOWN_KEYS};
    Summary *summary = NULL;
    cyaml_load_data((const uint8_t *)text->str, text->len, &settings, &summary_schema,
                    (cyaml_data_t **)&summary, NULL);
    for (unsigned i = 0; summary && i < summary->files_count; i++) {
        const Entry *entry = &summary->files[i];
        const char *path =
            path_real(pool_take(g_canonicalize_filename(entry->filename, project->source_directory)));
        if (project_owns(project, path) && !project_is_test(project, path))
            PUSH(*files, ((FileCoverage){path,
                                         {entry->line_covered, entry->line_total},
                                         {entry->branch_covered, entry->branch_total}}));
    }
    if (files->count) qsort(files->items, files->count, sizeof *files->items, by_path);
    bool is_read = summary;
    cyaml_free(&settings, &summary_schema, summary, 0);
    return is_read;
}

/* By default gcovr passes over a file that was compiled through a link to the
 * project, and has gcov write its reports among the sources. */
static Names places_for_gcovr(const Project *project) {
    Names words = WORDS(project->build_directory);
    const GString *settings = file_text(path_join(project->source_directory, "gcovr.cfg"));
    if (!settings || !pattern_first("^\\s*filter\\s*=", settings->str).groups.count)
        words = words_plus(words,
                           WORDS("--filter", pool_format("%s/", pattern_literal(project->source_directory))));
    if (is_build_tree(project->build_directory))
        words = words_plus(words, WORDS("--object-directory", project->build_directory));
    return words;
}

static bool measure(const Project *project, const Compilation *compilation, FileCoverages *files) {
    if (!has_counters(project->build_directory)) {
        error_at(NOWHERE, "'%s' has no counts of coverage yet; run the tests first",
                 project->build_directory);
        return false;
    }
    const char *gcov = gcov_for(compilation);
    if (!gcov) return false;
    Names command =
        WORDS("gcovr", "--json-summary", "--gcov-executable", gcov, "--root", project->source_directory);
    Outcome outcome = program_capture(words_plus(command, places_for_gcovr(project)), NULL);
    if (outcome.status == 0 && read_summary(project, outcome.output, files)) return true;
    if (outcome.status == NOT_STARTED)
        error_at(NOWHERE, "coverage needs gcovr; install the package gcovr");
    else
        error_at(NOWHERE, "gcovr gave no summary: %s", outcome.complaint);
    return false;
}

static void keep(const Project *project, FileCoverages files) {
    g_autoptr(GKeyFile) results = g_key_file_new();
    g_autoptr(GError) error = NULL;
    g_key_file_set_integer(results, HEAD, "version", FORMAT_VERSION);
    EACH (file, files) {
        const char *relative = path_within(file.path, project->source_directory);
        const char *group = pool_format(FILE_GROUP "%s", pool_take(g_uri_escape_string(relative, "/", true)));
        g_key_file_set_uint64(results, group, "lines", file.lines.whole);
        g_key_file_set_uint64(results, group, "lines-covered", file.lines.part);
        g_key_file_set_uint64(results, group, "branches", file.branches.whole);
        g_key_file_set_uint64(results, group, "branches-covered", file.branches.part);
    }
    if (!g_key_file_save_to_file(results, path_join(project->build_directory, RESULTS), &error))
        error_at(NOWHERE, "cannot keep the coverage: %s", error->message);
}

static bool read_share(GKeyFile *results, const char *group, const char *key, Share *share) {
    g_autoptr(GError) error = NULL;
    share->whole = g_key_file_get_uint64(results, group, key, &error);
    if (!error) share->part = g_key_file_get_uint64(results, group, pool_format("%s-covered", key), &error);
    return !error && share->part <= share->whole;
}

bool coverage_read(const Project *project, FileCoverages *files) {
    if (!path_has(project->build_directory, RESULTS)) return false;
    const char *path = path_join(project->build_directory, RESULTS);
    g_autoptr(GKeyFile) results = g_key_file_new();
    bool is_sound = g_key_file_load_from_file(results, path, G_KEY_FILE_NONE, NULL) &&
                    g_key_file_get_integer(results, HEAD, "version", NULL) == FORMAT_VERSION;
    g_auto(GStrv) groups = g_key_file_get_groups(results, NULL);
    for (char **group = groups; is_sound && *group; group++) {
        if (!g_str_has_prefix(*group, FILE_GROUP)) continue;
        g_autofree char *name = g_uri_unescape_string(*group + strlen(FILE_GROUP), NULL);
        FileCoverage file = {.path = name ? path_join(project->source_directory, name) : NULL};
        is_sound = name && read_share(results, *group, "lines", &file.lines) &&
                   read_share(results, *group, "branches", &file.branches);
        if (is_sound) PUSH(*files, file);
    }
    if (!is_sound)
        error_at(NOWHERE, "'%s' is damaged, or not of version %d; run 'testkit validate coverage' again",
                 path, FORMAT_VERSION);
    return is_sound;
}

typedef struct {
    const char *name;
    Share share;
} Part;

typedef LIST(Part) Parts;

static guint64 missed(const Part *part) { return part->share.whole - part->share.part; }

static int by_missed(const void *left, const void *right) {
    if (missed(left) != missed(right)) return missed(left) < missed(right) ? 1 : -1;
    return strcmp(((const Part *)left)->name, ((const Part *)right)->name);
}

static Share sum_of(Parts parts) {
    Share sum = {0};
    EACH (part, parts) sum.part += part.share.part, sum.whole += part.share.whole;
    return sum;
}

static void hold(Spot at, const Layer *layer, const char *what, Parts parts, const char *threshold) {
    if (!parts.count || !share_falls_short(sum_of(parts), threshold)) return;
    qsort(parts.items, parts.count, sizeof *parts.items, by_missed);
    Names worst = {0};
    EACH (part, parts)
        if (missed(&part) && worst.count < MOST_NAMED)
            PUSH(worst, pool_format("%" G_GUINT64_FORMAT " in %s", missed(&part), part.name));
    finding_at(at, "the tests cover %s of the %s of '%s', which needs %s; they miss %s",
               share_text(sum_of(parts)), what, layer->name, threshold, names_join(worst, ", "));
}

/* Without a layer, the whole project. */
static void judge(const Project *project, const Layer *layer, FileCoverages files) {
    Parts lines = {0}, branches = {0};
    EACH (file, files) {
        if (layer && config_layer_of(project->config, file.path) != layer) continue;
        const char *name = path_within(file.path, project->source_directory);
        PUSH(lines, ((Part){name, file.lines}));
        PUSH(branches, ((Part){name, file.branches}));
    }
    if (lines.count)
        (void)printf("coverage: %s: lines %s, branches %s\n", layer ? layer->name : "all files",
                     share_text(sum_of(lines)), share_text(sum_of(branches)));
    if (!layer || (!layer->lines && !layer->branches)) return;
    Spot at = layer_spot(project, layer);
    if (!lines.count)
        finding_at(at, "the layer '%s' has no code that was built with --coverage", layer->name);
    hold(at, layer, "lines", lines, layer->lines);
    hold(at, layer, "branches", branches, layer->branches);
}

/* Its lines would be missing from the shares without a word. */
static void remark_on_uncounted(const Project *project, FileCoverages files) {
    EACH (source, project_sources(project)) {
        const Layer *layer =
            source->is_test || source->is_generated ? NULL : config_layer_of(project->config, source->path);
        if (layer && (layer->lines || layer->branches) && !is_counted(source) &&
            !bsearch(&(FileCoverage){.path = source->path}, files.items, files.count, sizeof *files.items,
                     by_path))
            remark_at((Spot){source->path, 1, 0},
                      "this file is built without --coverage, so it does not count");
    }
}

size_t validate_coverage(const Project *project) {
    const Compilation *counted = NULL;
    EACH (source, project_sources(project))
        if (!counted && is_counted(source)) counted = source->compilation;
    FileCoverages files = {0};
    g_unlink(path_join(project->build_directory, RESULTS));
    if (!counted || !measure(project, counted, &files)) return 0;
    keep(project, files);
    if (files.count) remark_on_uncounted(project, files);
    EACH (layer, project->config->layers) judge(project, layer, files);
    judge(project, NULL, files);
    return files.count;
}
