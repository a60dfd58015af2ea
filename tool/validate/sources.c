/* Finds and parses the project's files. */
#include "validate/sources.h"

#include "config/paths.h"
#include "emit/writer.h"
#include "scan/clang.h"
#include "scan/overflow.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/json.h"
#include "validate/pattern.h"
#include "validate/program.h"

#include <stdio.h>
#include <sys/stat.h>

static bool has_generated_mark(const char *path) {
    char line[256] = "";
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool has_mark = fgets(line, sizeof line, file) && strstr(line, GENERATED_MARK);
    (void)fclose(file);
    return has_mark;
}

static bool is_generated(const Project *project, const char *path) {
    bool is_built_in_place = path_within(project->source_directory, project->build_directory) ||
                             same(project->source_directory, project->build_directory);
    return (is_built_in_place ? strstr(path, "/CMakeFiles/") != NULL
                              : path_within(path, project->build_directory) != NULL) ||
           has_generated_mark(path);
}

const char *source_directory_of(const char *build_directory) {
    const GString *cache = file_text(path_join(build_directory, "CMakeCache.txt")),
                  *info = file_text(path_join(build_directory, "meson-info/meson-info.json"));
    Names home = pattern_first("^CMAKE_HOME_DIRECTORY:INTERNAL=(.+)", cache ? cache->str : "").groups;
    const char *source =
        home.count ? home.items[1]
                   : json_text_at(json_object_get(json_of(info ? info->str : NULL), "directories"), "source");
    return *source ? source : ".";
}

bool project_owns(const Project *project, const char *path) {
    const char *relative = path ? path_within(path, project->source_directory) : NULL;
    return relative && !g_str_has_prefix(relative, "subprojects/") &&
           !config_excludes(project->config, path) && !is_generated(project, path);
}

bool project_is_test(const Project *project, const char *path) {
    if (project->config->tests.count) return config_matches(project->config, project->config->tests, path);
    const char *relative = path_within(path, project->source_directory), *name = strrchr(path, '/') + 1;
    const char *folders = pool_format("/%s", relative ? relative : name);
    static GRegex *usual;
    if (!usual)
        usual = g_regex_new("/((unit[-_]?)?tests?|testsuite)/|/test[-_][^/]*$|"
                            "[-_./](unit)?tests?\\.[^/]*$|_fixture\\.[^/]*$",
                            G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return g_regex_match(usual, folders, 0, NULL);
}

/* CMake writes objects to CMakeFiles/TARGET.dir, and Meson to FILE.p. */
static const char *target_of(const Compilation *compilation) {
    for (size_t i = 0; i + 1 < compilation->words.count; i++) {
        if (!same(compilation->words.items[i], "-o")) continue;
        const char *object = compilation->words.items[i + 1], *end = strstr(object, ".dir/");
        if (!end) end = strstr(object, ".p/");
        const char *folder = end ? pool_span(object, (size_t)(end - object)) : NULL;
        return folder && strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder;
    }
    return NULL;
}

/* NULL unless the build has several. */
static const char *configuration_of(const Compilation *compilation) {
    EACH (word, compilation->words)
        if (g_str_has_prefix(word, "-DCMAKE_INTDIR=")) return word;
    return NULL;
}

/* Meson names a precompiled header without its folder, and lists it as a file to compile. */
static const char *forced_header(const char *name, Compilations all) {
    if (g_path_is_absolute(name)) return name;
    const char *ending = pool_format("/%s", name);
    EACH (compilation, all)
        if (g_str_has_suffix(compilation->path, ending)) return compilation->path;
    return name;
}

/* libclang cannot read another compiler's precompiled header, so it gets the text. It would take the
 * precompiled form of the first -include, which is therefore an empty one. */
static const Compilation *without_precompiled(const Compilation *built, Compilations all) {
    Names flags = {0}, headers = {0}, words = built->words;
    for (size_t i = 0; i < built->flags.count; i++)
        if (same(built->flags.items[i], "-include") && i + 1 < built->flags.count)
            PUSH(headers, built->flags.items[++i]);
        else
            PUSH(flags, built->flags.items[i]);
    for (size_t i = 0; i + 2 < words.count; i++) {
        const char *value = words.items[i + 1];
        if (same(words.items[i], "-include") && same(value, "-Xclang")) PUSH(headers, words.items[i + 2]);
        if (same(words.items[i], "-include-pch") && g_str_has_suffix(value, ".pch")) {
            const char *name = pool_take(g_path_get_basename(value)),
                       *header = forced_header(pool_span(name, strlen(name) - strlen(".pch")), all);
            if (g_path_is_absolute(header)) PUSH(headers, header);
        }
    }
    if (!headers.count) return built;
    flags = words_plus(flags, WORDS("-include", "/dev/null"));
    EACH (header, headers) flags = words_plus(flags, WORDS("-include", forced_header(header, all)));
    return NEW(Compilation, built->path, built->directory, words, flags);
}

Compilations project_compilations(const Project *project) {
    Compilations all = {0}, chosen = {0};
    compilations_read(project->build_directory, &all);
    const char *latest = all.count ? configuration_of(all.items[0]) : NULL;
    time_t written = 0;
    EACH (compilation, all) {
        struct stat status;
        if (!g_str_has_suffix(compilation->path, ".gen.c") || stat(compilation->path, &status) != 0 ||
            status.st_mtime <= written)
            continue;
        written = status.st_mtime;
        latest = configuration_of(compilation);
    }
    EACH (compilation, all)
        if (!latest || !configuration_of(compilation) || same(configuration_of(compilation), latest))
            PUSH(chosen, without_precompiled(compilation, all));
    return chosen;
}

Sources project_sources(const Project *project) {
    Sources sources = {0};
    GHashTable *seen = pool_names();
    EACH (compilation, project_compilations(project)) {
        const char *path = path_real(compilation->path);
        if (!g_str_has_suffix(path, ".c") || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            !g_hash_table_add(seen, (gpointer)path))
            continue;
        bool generated = is_generated(project, path);
        if (generated || project_owns(project, path))
            PUSH(sources, NEW(Source, path, target_of(compilation), compilation,
                              project_is_test(project, path), generated));
    }
    return sources;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void add_files(const Project *project, const char *directory, const char *ending, Names *files) {
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        const char *path = path_join(directory, name);
        if (*name == '.' || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
            config_excludes(project->config, path))
            continue;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (g_str_has_suffix(name, ending) && project_owns(project, path)) PUSH(*files, path);
        } else if (!is_build_tree(path)) {
            add_files(project, path, ending, files);
        }
    }
}

Names project_files(const Project *project, const char *ending) {
    Names files = {0};
    add_files(project, project->source_directory, ending, &files);
    if (files.count) qsort(files.items, files.count, sizeof *files.items, by_name);
    return files;
}

const char *cursor_name(CXCursor cursor) { return scan_string(clang_getCursorSpelling(cursor)); }

static Spot spot_of(CXSourceLocation location) {
    CXFile file = NULL;
    Spot spot = {0};
    clang_getExpansionLocation(location, &file, &spot.line, &spot.column, NULL);
    const char *path = file ? scan_string(clang_File_tryGetRealPathName(file)) : NULL;
    spot.path = path && !*path ? path_real(scan_string(clang_getFileName(file))) : path;
    return spot;
}

Spot cursor_spot(CXCursor cursor) { return spot_of(clang_getCursorLocation(cursor)); }

/* A flag that only gcc knows, such as -mindirect-branch, is reported and then does no harm. */
static const char *first_error(CXTranslationUnit translation) {
    const char *message = NULL;
    for (unsigned i = 0; !message && i < clang_getNumDiagnostics(translation); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(translation, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
            !g_str_has_prefix(scan_string(clang_getDiagnosticSpelling(diagnostic)), "unknown argument"))
            message = scan_string(clang_formatDiagnostic(diagnostic, CXDiagnostic_DisplaySourceLocation));
        clang_disposeDiagnostic(diagnostic);
    }
    return message;
}

/* NULL if libclang refuses the flags. -w alone would keep the errors that gcc only warns of. */
static CXTranslationUnit parse_with(const Source *source, bool keeps_machine_flags) {
    static CXIndex index;
    if (!index) index = clang_createIndex(false, false);
    Names arguments = words_split("-xc -w -Wno-everything -fno-spell-checking -resource-dir");
    PUSH(arguments, TESTKIT_CLANG_RESOURCE_DIR);
    EACH (flag, source->compilation->flags)
        if (keeps_machine_flags || !g_str_has_prefix(flag, "-m")) PUSH(arguments, flag);
    CXTranslationUnit translation = NULL;
    clang_parseTranslationUnit2(index, source->path, arguments.items, (int)arguments.count, NULL, 0,
                                CXTranslationUnit_DetailedPreprocessingRecord, &translation);
    return translation;
}

CXTranslationUnit source_parse(const Source *source) {
    overflow_blame(source->path);
    CXTranslationUnit translation = parse_with(source, true);
    if (!translation)
        translation = parse_with(source, false); /* as for a processor that is newer than libclang */
    const char *problem = translation ? first_error(translation) : "libclang refuses its flags";
    if (!problem) return translation;
    error_at(NOWHERE, "cannot examine '%s'; %s, or add it to 'validate.exclude': %s", source->path,
             strstr(problem, "file not found") ? "build first" : "make it compile with Clang", problem);
    if (translation) clang_disposeTranslationUnit(translation);
    return NULL;
}
