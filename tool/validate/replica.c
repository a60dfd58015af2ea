/* Copies, configures and builds the project, and lists its tests. */
#include "validate/replica.h"

#include "campaign/files.h"
#include "campaign/process.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/built_tests.h"
#include "validate/json.h"
#include "validate/scratch.h"

#include <errno.h>
#include <glib/gstdio.h>

#define COMMAND(...) listed((const char *[]){__VA_ARGS__, NULL})
#define LABELS_LEFT_OUT "tier4 no-mutation"

enum { MESON_SKIP_STATUS = 77 };

static const guint64 patience = 24ULL * 3600 * 1000000000;

static Names listed(const char *const *words) {
    Names names = {0};
    while (*words) PUSH(names, *words++);
    const char *found = pool_take(g_find_program_in_path(names.items[0]));
    if (found) names.items[0] = found;
    return names;
}

static const char *failure_of(Outcome outcome) {
    return outcome.ending.kind == ENDING_EXIT && !outcome.ending.code
               ? NULL
               : pool_format("%s%s", outcome.output->str, outcome.log->str);
}

/* Its output, or NULL. */
static const GString *must(const Replica *replica, const char *purpose, Names command) {
    Outcome outcome = process_run(command, replica->root, patience);
    if (!failure_of(outcome)) return outcome.output;
    if (outcome.ending.kind == ENDING_NOT_STARTED)
        error_at(NOWHERE, "mutation needs %s; install the package %s", command.items[0],
                 is_cmake_tree(replica->project->build_directory) ? "cmake" : "meson");
    else if (!interruption)
        error_at(NOWHERE, "cannot %s the project's copy", purpose), g_printerr("%s", failure_of(outcome));
    return NULL;
}

#define PATH_ENDS ";:=,\"' "

/* How much of `text` names the project or its build tree, by any links, and what that is in the copy. */
static size_t moved_start(const Replica *replica, const char *text, const char **copy) {
    const char *const from[] = {replica->project->build_directory, replica->project->source_directory};
    const char *const to[] = {replica->build_directory, replica->source_directory};
    size_t length = 0;
    for (size_t end = 1; end <= strlen(text); end++) {
        if (!strchr("/" PATH_ENDS, text[end])) continue;
        const char *real = path_real(pool_span(text, end));
        for (size_t i = 0; i < G_N_ELEMENTS(from); i++) {
            const char *below = length ? NULL : path_within(real, from[i]);
            if (!below && !same(real, from[i])) continue;
            *copy = below ? path_join(to[i], below) : to[i];
            length = end;
            break;
        }
    }
    return length;
}

/* Each path in `text` that leads into the project or its build tree leads into the copy instead. */
static const char *moved(const Replica *replica, const char *text) {
    GString *result = pool_text();
    for (bool is_in_path = false; *text;) {
        const char *copy = NULL;
        size_t length = *text == '/' && !is_in_path ? moved_start(replica, text, &copy) : 0;
        g_string_append_len(result, length ? copy : text, length ? -1 : 1);
        is_in_path = *text == '/' || (is_in_path && !strchr(PATH_ENDS, *text));
        text += MAX(length, 1);
    }
    return result->str;
}

/* What a build tree holds, such as fetched dependencies, is not in the copy, and is used where it is. */
static const char *moved_if_there(const Replica *replica, const char *path) {
    const char *copy = moved(replica, path);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_file_test(copy, G_FILE_TEST_EXISTS) ? path : copy;
}

static bool copy_file(const char *from, const char *to, const GStatBuf *status) {
    g_autofree char *bytes = NULL;
    gsize size = 0;
    return g_file_get_contents(from, &bytes, &size, NULL) &&
           g_file_set_contents_full(to, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                    (int)(status->st_mode & 0777) | 0600, NULL);
}

static bool copy_tree(const Replica *replica, const char *from, const char *to) {
    GStatBuf status;
    bool is_copied = g_lstat(from, &status) == 0;
    if (is_copied && S_ISLNK(status.st_mode)) is_copied = symlink(moved(replica, path_real(from)), to) == 0;
    if (is_copied && S_ISREG(status.st_mode)) is_copied = copy_file(from, to, &status);
    g_autoptr(GDir) entries = is_copied && S_ISDIR(status.st_mode) ? g_dir_open(from, 0, NULL) : NULL;
    if (entries) is_copied = g_mkdir(to, 0700) == 0;
    if (!is_copied) error_at(NOWHERE, "cannot copy '%s': %s", from, g_strerror(errno));
    for (const char *name; is_copied && entries && !interruption && (name = g_dir_read_name(entries));) {
        const char *path = path_join(from, name);
        if (!same(name, ".git") && !is_build_tree(path) && !same(path, replica->root))
            is_copied = copy_tree(replica, path, path_join(to, name));
    }
    return is_copied && !interruption;
}

/* Wherever the user's build puts its programs, the copy's must not replace them. */
static const char *cached_value(const Replica *replica, const char *key, const char *value) {
    if (g_regex_match_simple("^CMAKE_(C|CXX)_FLAGS:", key, 0, 0))
        return pool_format("%s -w", moved(replica, value));
    const char *copy = moved_if_there(replica, value);
    bool is_output = g_regex_match_simple("_OUTPUT_(DIRECTORY|PATH)(_\\w+)?:", key, 0, 0);
    return is_output && *value == '/' && same(copy, value) ? pool_format("%s/outside%s", replica->root, value)
                                                           : copy;
}

/* A mutant may well deserve a warning, so there are none. */
static Names cmake_setup(Replica *replica) {
    Names command = COMMAND("cmake", "-S", replica->source_directory, "-B", replica->build_directory);
    const GString *cache = file_text(path_join(replica->project->build_directory, "CMakeCache.txt"));
    g_auto(GStrv) lines = g_strsplit(cache ? cache->str : "", "\n", 0);
    for (char **line = lines; *line; line++) {
        const char *equals = strchr(*line, '=');
        if (!equals || strchr("#/", **line)) continue;
        const char *key = pool_span(*line, (size_t)(equals - *line)), *value = pool_string(equals + 1);
        if (same(key, "CMAKE_GENERATOR:INTERNAL")) PUSH(command, pool_format("-G%s", value));
        if (g_str_has_prefix(key, "CMAKE_CONFIGURATION_TYPES:") && *value)
            replica->configuration = pool_span(value, strcspn(value, ";"));
        if (g_str_has_suffix(key, ":INTERNAL") || g_str_has_suffix(key, ":STATIC")) continue;
        PUSH(command, pool_format("-D%s=%s", key, cached_value(replica, key, value)));
    }
    return command;
}

/* Meson keeps the command line, but not what the environment added to it. */
static Names meson_setup(const Replica *replica) {
    const char *build = replica->project->build_directory;
    const char *lists = "c_args c_link_args cpp_args cpp_link_args pkg_config_path cmake_prefix_path";
    Names command = COMMAND("env"), setup = COMMAND("meson", "setup", replica->build_directory,
                                                    replica->source_directory, "-Dwerror=false");
    json_t *compiler = json_object_get(json_object_get(json_of_meson(build, "compilers"), "host"), "c");
    if (compiler) PUSH(command, pool_format("CC=%s", names_join(json_texts_at(compiler, "exelist"), " ")));
    EACH (word, setup) PUSH(command, word);
    g_autoptr(GKeyFile) given = g_key_file_new();
    g_key_file_load_from_file(given, path_join(build, "meson-private/cmd_line.txt"), G_KEY_FILE_NONE, NULL);
    g_auto(GStrv) keys = g_key_file_get_keys(given, "options", NULL, NULL);
    for (char **key = keys; key && *key; key++)
        if (!same(*key, "werror") && !words_contain(lists, *key))
            PUSH(command,
                 pool_format("-D%s=%s", *key,
                             moved(replica, pool_take(g_key_file_get_value(given, "options", *key, NULL)))));
    const char *files = pool_take(g_key_file_get_value(given, "properties", "native_file", NULL));
    g_auto(GStrv) pieces = g_strsplit(files ? files : "", "'", 0);
    for (guint i = 1; i < g_strv_length(pieces); i += 2)
        PUSH(command, pool_format("--native-file=%s", pieces[i]));
    json_t *options = json_of_meson(build, "buildoptions");
    for (size_t i = 0; i < json_array_size(options); i++) {
        const char *name = json_text_at(json_array_get(options, i), "name");
        json_t *value = json_object_get(json_array_get(options, i), "value");
        if (!words_contain(lists, name)) continue;
        for (size_t j = 0; j < json_array_size(value); j++) {
            json_t *word = json_array_get(value, j);
            if (json_is_string(word)) json_string_set(word, moved(replica, json_string_value(word)));
        }
        if (words_contain("c_args cpp_args", name)) json_array_append_new(value, json_string("-w"));
        PUSH(command, pool_format("-D%s=%s", name, pool_take(json_dumps(value, JSON_COMPACT))));
    }
    return command;
}

bool replica_make(const Project *project, Replica *replica) {
    *replica = (Replica){project, .root = scratch_folder()};
    if (!replica->root) return false;
    replica->source_directory = path_join(replica->root, "source");
    replica->build_directory = path_join(replica->root, "build");
    if (!copy_tree(replica, project->source_directory, replica->source_directory)) return false;
    Names setup = is_cmake_tree(project->build_directory) ? cmake_setup(replica) : meson_setup(replica);
    return must(replica, "configure", setup);
}

bool replica_write(const Replica *replica, const char *original_path, const GString *text) {
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(moved(replica, original_path), text->str, (gssize)text->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
        error_at(NOWHERE, "%s", error->message);
    return !error;
}

static Names in_configuration(const Replica *replica, Names command, const char *option) {
    if (!replica->configuration) return command;
    PUSH(command, option);
    PUSH(command, replica->configuration);
    return command;
}

const char *replica_build(const Replica *replica) {
    const char *build = replica->build_directory, *jobs = pool_format("-j%u", g_get_num_processors());
    Names command = is_cmake_tree(build)
                        ? in_configuration(replica, COMMAND("cmake", "--build", build, jobs), "--config")
                        : COMMAND("ninja", "-C", build, "all", "meson-test-prereq");
    return failure_of(process_run(command, replica->root, patience));
}

static bool is_left_out(Names labels) {
    EACH (label, labels)
        if (words_contain(LABELS_LEFT_OUT, strchr(label, ':') ? strchr(label, ':') + 1 : label)) return true;
    return false;
}

/* A plain test is run directly, which saves starting CTest. CTest runs any that it would treat specially. */
static void add_ctest(const Replica *replica, const json_t *entry, size_t number, ReplicaTests *tests) {
    ReplicaTest test = {json_text_at(entry, "name"), replica->build_directory,
                        .command = json_texts_at(entry, "command")};
    const json_t *properties = json_object_get(entry, "properties");
    bool is_plain = test.command.count && g_path_is_absolute(test.command.items[0]);
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i), *value = json_object_get(property, "value");
        const char *name = json_text_at(property, "name");
        if (same(name, "DISABLED") || (same(name, "LABELS") && is_left_out(json_texts_at(property, "value"))))
            return;
        if (same(name, "WORKING_DIRECTORY")) test.directory = json_text_at(property, "value");
        if (same(name, "SKIP_RETURN_CODE")) test.skip_status = (int)json_integer_value(value);
        is_plain &= words_contain("LABELS WORKING_DIRECTORY SKIP_RETURN_CODE TIMEOUT RUN_SERIAL COST", name);
    }
    if (!is_plain) {
        Names ctest = COMMAND("ctest", "--output-on-failure", "-I", pool_format("%zu,%zu", number, number));
        test = (ReplicaTest){test.name, replica->build_directory,
                             .command = in_configuration(replica, ctest, "-C")};
    }
    PUSH(*tests, test);
}

/* Starting Meson takes longer than most tests, so one whose exit status is its verdict is run directly, in
 * Meson's environment. The list does not say which tests should fail: those do so without a mutant, and fall
 * back on Meson. */
static void add_meson_test(const Replica *replica, json_t *entry, ReplicaTests *tests) {
    if (is_left_out(json_texts_at(entry, "suite"))) return;
    const char *name = json_text_at(entry, "name"), *protocol = json_text_at(entry, "protocol"),
               *directory = json_text_at(entry, "workdir"), *build = replica->build_directory;
    Names words = json_texts_at(entry, "cmd"), direct = COMMAND("env", "MALLOC_PERTURB_=165");
    Names meson =
        COMMAND("meson", "test", "-C", build, "--no-rebuild", "--print-errorlogs", pool_format(":%s", name));
    EACH (label, words_split(LABELS_LEFT_OUT)) PUSH(meson, pool_format("--no-suite=%s", label));
    json_t *environment = json_object_get(entry, "env");
    for (void *at = json_object_iter(environment); at; at = json_object_iter_next(environment, at)) {
        const char *key = json_object_iter_key(at), *value = json_text_at(environment, key),
                   *own = same(key, "LD_LIBRARY_PATH") ? g_getenv(key) : NULL;
        PUSH(direct, pool_format("%s=%s%s%s", key, value, own ? ":" : "", own ? own : ""));
    }
    EACH (word, words) PUSH(direct, word);
    bool is_testkits = words.count && has_testkit_main(words.items[0]);
    if (is_testkits) PUSH(direct, "--fail-fast");
    if (words.count && !strchr(words.items[0], '=') && (is_testkits || same(protocol, "exitcode")))
        PUSH(*tests, ((ReplicaTest){name, *directory ? directory : build, direct, meson, MESON_SKIP_STATUS}));
    else
        PUSH(*tests, ((ReplicaTest){name, build, .command = meson}));
}

bool replica_tests(const Replica *replica, ReplicaTests *tests) {
    const char *build = replica->build_directory;
    if (is_cmake_tree(build)) {
        Names command = COMMAND("ctest", "--test-dir", build, "--show-only=json-v1");
        const GString *listing = must(replica, "list the tests of", in_configuration(replica, command, "-C"));
        const char *start = listing ? strstr(pool_format("\n%s", listing->str), "\n{") : NULL;
        const json_t *entries = json_object_get(json_of(start), "tests");
        for (size_t i = 0; i < json_array_size(entries); i++)
            add_ctest(replica, json_array_get(entries, i), i + 1, tests);
        return listing;
    }
    const json_t *entries = json_of_meson(build, "tests");
    for (size_t i = 0; i < json_array_size(entries); i++)
        add_meson_test(replica, json_array_get(entries, i), tests);
    return true;
}

void replica_remove(const Replica *replica) {
    if (replica->root) tree_remove(replica->root);
}
