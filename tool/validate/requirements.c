/* Finds `req` and `testkit-covers` in comments. */
#include "validate/requirements.h"

#include "config/paths.h"
#include "directive/directive.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/sources.h"

#define COMMENT "//(?:[^\\\\\\n]++|\\\\\\r?\\n|\\\\)*+|/\\*(?s:.*?)\\*/"
#define LITERAL "\"(?:[^\"\\\\\\n]++|\\\\(?s:.))*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"
#define PARAMETERS "(?:\\([^)]*\\)\\s*,|[^,()]*\\*[^,()]*,)?"
#define TEST_MACRO "(?:TK_TEST|Test|Theory|ParameterizedTest)"
#define TEST_HEAD "\\A(?:\\s|" COMMENT ")*+" TEST_MACRO "\\s*\\(" PARAMETERS "\\s*(\\w+)\\s*,\\s*(\\w+)"

static void add_declared(Mentions *declared, Location start, size_t length) {
    bool broken = false;
    EACH (directive, directives_in_comment(start, length, &broken))
        if (directive->id == DIRECTIVE_REQ)
            EACH (id, directive->arguments)
                PUSH(*declared, ((Mention){id->text, .at = {start.file->path, location_line(id->at),
                                                            location_column(id->at)}}));
}

static void add_cited(Mentions *cited, Location start, const char *comment) {
    EACH (line, pattern_all("^[ \\t/*]*testkit-covers:?[ \\t](.*)", comment)) {
        Names test = pattern_first(TEST_HEAD, start.file->text + start.offset + strlen(comment)).groups;
        Spot at = {start.file->path, location_line(location_after(start, line.offset)), 0};
        EACH (id, pattern_all("[^\\s,*/]*[^\\s,*/.]", line.groups.items[1]))
            PUSH(*cited, ((Mention){id.groups.items[0], at,
                                    test.count ? pool_format("%s/%s", test.items[1], test.items[2]) : NULL}));
    }
}

Requirements requirements_in(Names paths) {
    Requirements all = {0};
    EACH (path, paths) {
        const GString *text = file_text(path);
        if (!text || !strstr(text->str, "testkit")) continue;
        SourceFile *file = NEW(SourceFile, .path = path, .text = text->str, .length = text->len);
        EACH (token, pattern_all(COMMENT "|" LITERAL, text->str)) {
            const char *comment = token.groups.items[0];
            if (*comment != '/' || !strstr(comment, "testkit")) continue;
            Location start = {file, token.offset};
            if (strstr(comment, "req")) add_declared(&all.declared, start, strlen(comment));
            add_cited(&all.cited, start, comment);
        }
    }
    return all;
}

/* As an example is: a project of its own, of which this build compiles nothing. */
static bool is_in_other_project(const Project *project, const char *path, Sources sources) {
    for (const char *folder = path_parent(path);
         path_within(folder, project->source_directory) && !same(folder, project->source_directory);
         folder = path_parent(folder)) {
        bool is_project = false, is_built = false;
        EACH (name, WORDS("CMakeLists.txt", "meson.build")) {
            const GString *text = file_text(path_join(folder, name));
            is_project |= text && pattern_first("(?i)^\\s*project\\s*\\(", text->str).groups.count;
        }
        if (!is_project) continue;
        EACH (source, sources) is_built |= path_within(source->path, folder) != NULL;
        if (!is_built) return true;
    }
    return false;
}

Requirements project_requirements(const Project *project) {
    Names paths = {0};
    Sources sources =
        path_has(project->build_directory, "compile_commands.json") ? project_sources(project) : (Sources){0};
    EACH (path, words_plus(project_files(project, ".h"), project_files(project, ".c")))
        if (!is_in_other_project(project, path, sources)) PUSH(paths, path);
    return requirements_in(paths);
}

/* testkit_add_test puts its own name first. */
const char *cited_test(Mention citation, BuiltTests all) {
    const char *ending = citation.test ? pool_format("/%s", citation.test) : NULL;
    EACH (test, all.tests)
        if (ending && (same(test->name, citation.test) || g_str_has_suffix(test->name, ending)))
            return test->name;
    return NULL;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

Names covering_tests(const char *id, Mentions cited, BuiltTests all) {
    Names names = {0};
    GHashTable *seen = pool_names();
    const char *last = pool_format("/%s", id), *inner = pool_format("/%s/", id);
    EACH (test, all.tests)
        if ((g_str_has_suffix(test->name, last) || strstr(test->name, inner)) &&
            g_hash_table_add(seen, (gpointer)test->name))
            PUSH(names, test->name);
    EACH (citation, cited) {
        const char *name = same(citation.id, id) ? cited_test(citation, all) : NULL;
        if (name && g_hash_table_add(seen, (gpointer)name)) PUSH(names, name);
    }
    if (names.count) qsort((void *)names.items, names.count, sizeof *names.items, by_name);
    return names;
}
