/* Asks CTest and Meson for their tests, and reads their logs. */
#include "validate/built_tests.h"

#include "campaign/files.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/json.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/scratch.h"
#include "validate/sources.h"

#include <errno.h>
#include <unistd.h>

static const char *text_in(const Project *project, const char *name) {
    const GString *text = file_text(path_join(project->build_directory, name));
    return text ? text->str : "";
}

/* cmake/internal/Fuzz.cmake writes the folder into a C file, as escapes. */
static const char *compiled_folder(const char *work, const char *file) {
    const GString *code = file_text(path_join(work, file));
    GString *path = pool_text();
    EACH (escape, pattern_all("\\\\x(..)", code ? code->str : ""))
        g_string_append_c(path, (char)g_ascii_strtoull(escape.groups.items[1], NULL, 16));
    return path->len ? path_real(path->str) : NULL;
}

/* From a program's path to a test that has its folders. */
static GHashTable *cmake_programs(const Project *project) {
    GHashTable *programs = pool_names();
    EACH (line, pattern_all("^(.*)/CMakeFiles/([^/\\n]+)\\.dir$",
                            text_in(project, "CMakeFiles/TargetDirectories.txt"))) {
        const char *work = pool_format("%s/%s.testkit", line.groups.items[1], line.groups.items[2]);
        EACH (name, folder_entries(work)) {
            const GString *listing =
                g_str_has_prefix(name, "tests") ? file_text(path_join(work, name)) : NULL;
            Names path =
                pattern_first("^set\\(testkit_path \"(.*)\"\\)$", listing ? listing->str : "").groups;
            if (path.count)
                g_hash_table_insert(programs, (gpointer)pool_take(g_strcompress(path.items[1])),
                                    NEW(BuiltTest, .wire = compiled_folder(work, "wire.c"),
                                        .corpus = compiled_folder(work, "corpus.c")));
        }
    }
    return programs;
}

static BuiltTests ctest_tests(const char *folder, const char *configuration, GHashTable *programs) {
    BuiltTests all = {0};
    Names command = WORDS("ctest", "--test-dir", folder, "--show-only=json-v1");
    Outcome outcome =
        program_capture(*configuration ? words_plus(command, WORDS("-C", configuration)) : command, NULL);
    if (outcome.status != 0)
        return error_at(NOWHERE, "ctest, of the package cmake, cannot list the tests: %s", outcome.complaint),
               all;
    const json_t *entries =
        json_object_get(json_of(strstr(pool_format("\n%s", outcome.output->str), "\n{")), "tests");
    if (!entries) error_at(NOWHERE, "cannot read CTest's list of tests");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *name = json_text_at(entry, "name");
        if (g_str_has_suffix(name, "/not-built") || g_str_has_suffix(name, "/not-run")) {
            all.is_foreign |= g_str_has_suffix(name, "/not-run");
            PUSH(all.unbuilt, pool_span(name, strcspn(name, "/")));
            continue;
        }
        BuiltTest *test = NEW(BuiltTest, name, .command = json_texts_at(entry, "command"));
        EACH (word, test->command) {
            const BuiltTest *program = g_hash_table_lookup(programs, word);
            if (program) *test = (BuiltTest){test->name, test->command, program->wire, program->corpus};
        }
        PUSH(all.tests, test);
    }
    return all;
}

/* Even a listing empties the log of the last run, so CTest starts in another folder. Of several
 * configurations, the one that is built furthest counts. */
static BuiltTests cmake_tests(const Project *project) {
    BuiltTests best = {0};
    const char *folder = path_has(project->build_directory, "CTestTestfile.cmake") ? scratch_folder() : NULL;
    if (!folder) return best;
    if (symlink(project->build_directory, path_join(folder, "build")) != 0)
        return error_at(NOWHERE, "cannot write in '%s': %s", folder, g_strerror(errno)), best;
    if (!file_write(path_join(folder, "CTestTestfile.cmake"),
                    g_string_append(pool_text(), "subdirs(build)\n")))
        return best;
    Names types =
        pattern_first("^CMAKE_CONFIGURATION_TYPES:\\w+=(.+)", text_in(project, "CMakeCache.txt")).groups;
    GHashTable *programs = cmake_programs(project);
    g_auto(GStrv) configurations = g_strsplit(types.count ? types.items[1] : "", ";", -1);
    if (!*configurations) return ctest_tests(folder, "", programs);
    for (char **configuration = configurations; *configuration; configuration++) {
        BuiltTests next = ctest_tests(folder, *configuration, programs);
        if (configuration == configurations || next.unbuilt.count < best.unbuilt.count) best = next;
    }
    return best;
}

bool has_testkit_main(const char *program) {
    static const char mark[] = "see --list=labels";
    const GString *bytes = file_text(program);
    return bytes && g_str_has_prefix(bytes->str, "\177ELF") &&
           memmem(bytes->str, bytes->len, mark, strlen(mark));
}

/* The folder that `variable` names in the test's environment. */
static const char *meson_folder(const Project *project, const json_t *entry, const char *variable,
                                const char *usual) {
    const char *folder = json_text_at(json_object_get(entry, "env"), variable),
               *directory = json_text_at(entry, "workdir");
    return path_real(pool_take(g_canonicalize_filename(*folder ? folder : usual,
                                                       *directory ? directory : project->build_directory)));
}

static void add_meson_test(const Project *project, BuiltTests *all, const json_t *entry) {
    Names command = json_texts_at(entry, "cmd");
    if (!command.count) return;
    const char *name = json_text_at(entry, "name"), *program = command.items[0];
    if (path_within(path_real(program), project->build_directory) &&
        !g_file_test(program, G_FILE_TEST_EXISTS))
        PUSH(all->unbuilt, strrchr(path_real(program), '/') + 1);
    if (!has_testkit_main(program)) { /* no other may be started for a list */
        PUSH(all->tests, NEW(BuiltTest, name, .command = command));
        return;
    }
    Outcome outcome = program_capture(words_plus(command, WORDS("--list=labels")), NULL);
    if (outcome.status != 0) error_at(NOWHERE, "'%s' cannot list its tests: %s", program, outcome.complaint);
    const char *wire = meson_folder(project, entry, "TESTKIT_WIRE", "testdata/wire");
    const char *corpus = meson_folder(project, entry, "TESTKIT_CORPUS", "corpus");
    EACH (line, pattern_all("^([^\\t\\n]+)\\t", outcome.output->str))
        PUSH(all->tests,
             NEW(BuiltTest, line.groups.items[1], WORDS(program, line.groups.items[1]), wire, corpus));
}

BuiltTests built_tests(const Project *project) {
    if (is_cmake_tree(project->build_directory)) return cmake_tests(project);
    BuiltTests all = {0};
    EACH (topic, WORDS("tests", "benchmarks")) {
        const json_t *entries = json_of_meson(project->build_directory, topic);
        for (size_t i = 0; i < json_array_size(entries); i++)
            add_meson_test(project, &all, json_array_get(entries, i));
    }
    return all;
}

bool built_tests_require(const Project *project, BuiltTests all, const char *pattern) {
    Names missing = {0};
    EACH (program, all.unbuilt)
        if (pattern_first(pattern, program).groups.count) PUSH(missing, program);
    if (missing.count)
        error_at(NOWHERE, "the tests of %s are not known; %s", names_join(missing, ", "),
                 all.is_foreign ? "use a build whose tests can run here"
                                : pool_format("build '%s' first", project->build_directory));
    return !missing.count;
}

Names built_tests_left_out(const Project *project, BuiltTests all) {
    Names names = {0};
    EACH (path, project_files(project, ".h")) {
        const GString *text = file_text(path);
        EACH (directive, pattern_all("testkit:\\s*interface\\s+(\\w+)", text ? text->str : "")) {
            const char *name = directive.groups.items[1], *codec = pool_format("codec/%s/", name),
                       *model = pool_format("model/%s/", name);
            bool is_built = false;
            EACH (test, all.tests)
                is_built |= g_str_has_prefix(test->name, codec) || g_str_has_prefix(test->name, model);
            if (!is_built) PUSH(names, name);
        }
    }
    return names;
}

static void add_result(GHashTable *results, const char *name, const char *verdict) {
    g_hash_table_insert(results, (gpointer)name, (gpointer)verdict);
}

/* CTest's log says "Passed" of a test that was skipped or never started, too. */
static void read_ctest_log(const char *log, GHashTable *results) {
    Matches starts = pattern_all("^[0-9]+/[0-9]+ Test: (.*)\\nCommand: \"(?!\")", log);
    EACH (start, starts) {
        const char *name = start.groups.items[1], *from = log + start.offset,
                   *end = strstr(from, pool_format("\n\"%s\" end time: ", name));
        if (!end) continue;
        const char *entry = pool_span(from, (size_t)(end - from));
        bool is_skipped = pattern_first("^0 passed, 0 failed|^SKIP ", entry).groups.count;
        add_result(results, name,
                   !g_str_has_suffix(entry, "\nTest Passed.") ? "failed"
                   : is_skipped                               ? "skipped"
                                                              : "passed");
    }
}

GHashTable *built_tests_results(const Project *project) {
    GHashTable *results = pool_names();
    read_ctest_log(text_in(project, "Testing/Temporary/LastTest.log"), results);
    EACH (line,
          pattern_all("^(not )?ok [0-9]+ - (.*?)( # SKIP .*)?$", text_in(project, "meson-logs/testlog.txt")))
        add_result(results, line.groups.items[2],
                   *line.groups.items[1]   ? "failed"
                   : *line.groups.items[3] ? "skipped"
                                           : "passed");
    return results;
}
