/* The validator that finds a corpus which nothing fuzzes or replays any more. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/words.h"
#include "validate/built_tests.h"
#include "validate/pattern.h"
#include "validate/sources.h"

static const char *name_of(const char *path) { return strrchr(path, '/') + 1; }

/* `fuzz_parse.c`, `parse-fuzzer.cc` and `parse_corpus` all give `parse`. */
static const char *core_of(const char *name) {
    Names words = {0};
    EACH (word, pattern_all("[a-z0-9]+", snake_case(pool_span(name, strcspn(name, ".")))))
        if (!words_contain("fuzz fuzzer fuzzing test target corpus seed seeds", word.groups.items[0]))
            PUSH(words, word.groups.items[0]);
    return names_join(words, "_");
}

/* The cores of the files and the targets of hand-written fuzzers. Most builds leave those out, so a file
 * counts whether or not this one compiles it. */
static Names fuzzers_in(const Project *project, Names files) {
    Names cores = {0}, paths = {0};
    EACH (path, files) {
        const GString *text = pattern_first("\\.(c|cc|cpp|cxx)$", path).groups.count ? file_text(path) : NULL;
        if (!text || !pattern_first("\\bLLVMFuzzerTestOneInput\\s*\\([^;{]*\\{", text->str).groups.count)
            continue;
        PUSH(paths, path);
        PUSH(cores, core_of(name_of(path)));
    }
    if (paths.count && path_has(project->build_directory, "compile_commands.json"))
        EACH (source, project_sources(project))
            if (source->target && names_contain(paths, source->path)) PUSH(cores, core_of(source->target));
    return cores;
}

static bool is_from_testkit(const char *folder) {
    const GString *attributes = file_text(path_join(folder, ".gitattributes"));
    return attributes && g_str_has_prefix(attributes->str, "* -text -ident");
}

/* The folders that the build's `corpus` checks replay. */
static Names replayed_folders(BuiltTests all) {
    Names folders = {0};
    EACH (test, all.tests) {
        Names parts = pattern_first("^(?:codec|model)/([^/]+)/(?:[^/]+/)?corpus(/|$)", test->name).groups;
        if (parts.count && test->corpus) PUSH(folders, path_join(test->corpus, parts.items[1]));
    }
    return folders;
}

size_t validate_fuzz_corpus(const Project *project) {
    Names files = project_files(project, ""), folders = {0}, firsts = {0};
    GHashTable *seen = pool_names();
    EACH (path, files) {
        if (!g_hash_table_add(seen, (gpointer)path_parent(path))) continue;
        PUSH(folders, path_parent(path));
        PUSH(firsts, path);
    }
    BuiltTests all = built_tests(project);
    if (all.is_foreign) return 0;
    bool is_known = is_build_tree(project->build_directory);
    Names fuzzers = fuzzers_in(project, files), live = replayed_folders(all), roots = {0};
    EACH (folder, folders) {
        const char *root = path_parent(folder);
        if (root && words_contain("corpus corpora", name_of(root)) &&
            names_contain(fuzzers, core_of(name_of(folder))))
            PUSH(live, folder);
    }
    EACH (folder, live) PUSH(roots, path_parent(folder));
    size_t count = 0;
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (is_from_testkit(folder) ? !is_known : !names_contain(roots, path_parent(folder))) continue;
        if (names_contain(built_tests_left_out(project, all), name_of(folder)) && !all.unbuilt.count)
            continue;
        count++;
        if (names_contain(live, folder) || names_contain(fuzzers, core_of(name_of(folder)))) continue;
        if (!built_tests_require(project, all,
                                 is_meson_tree(project->build_directory) ? "." : "_(codec|model)$"))
            break;
        finding_at((Spot){.path = firsts.items[i]},
                   "the corpus '%s' has no fuzzer: no codec, no model with 'fuzz' and no hand-written fuzzer "
                   "has that name",
                   name_of(folder));
    }
    return count;
}
