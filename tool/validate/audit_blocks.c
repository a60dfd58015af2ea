/* The Markdown of an audit page's generated blocks. */
#include "validate/audit_page.h"

#include "config/paths.h"
#include "support/words.h"
#include "validate/coverage.h"
#include "validate/pattern.h"
#include "validate/sources.h"

/* A target is a library unless one of its files starts a program or is a test. */
Libraries project_libraries(const Project *project) {
    Libraries all = {0}, libraries = {0};
    Names programs = {0};
    EACH (source, project_sources(project)) {
        if (!source->target) continue;
        Names parts = pattern_first("^lib(.+?)\\.(a|so(\\.[0-9]+)*)$", source->target).groups;
        const char *name =
            parts.count && !is_cmake_tree(project->build_directory) ? parts.items[1] : source->target;
        const GString *text = file_text(source->path);
        if (source->is_test ||
            (text &&
             (strstr(text->str, "<testkit/") ||
              pattern_first("^(int\\s+)?(main|LLVMFuzzerTestOneInput)\\s*\\(", text->str).groups.count)))
            PUSH(programs, source->target);
        if (source->is_generated || (is_meson_tree(project->build_directory) && !parts.count)) continue;
        Library *library = NULL;
        EACH (known, all)
            if (same(known->name, name)) library = known;
        if (!library) PUSH(all, library = NEW(Library, .name = name));
        PUSH(library->files, source->path);
        if (names_contain(programs, source->target)) PUSH(programs, name);
    }
    EACH (library, all)
        if (!names_contain(programs, library->name)) PUSH(libraries, library);
    return libraries;
}

static const char *as_code(const char *text) {
    return pool_format("`%s`", g_strdelimit((char *)pool_string(text), "`|\r\n", '?'));
}

static const char *relative(const Project *project, const char *path) {
    const char *below = path_within(path, project->source_directory);
    return below ? below : path;
}

static int by_name(const void *left, const void *right) {
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

static Names sorted(Names names) {
    if (names.count) qsort((void *)names.items, names.count, sizeof *names.items, by_name);
    return names;
}

static Names ids_of(Mentions declared) {
    Names ids = {0};
    EACH (mention, declared)
        if (!names_contain(ids, mention.id)) PUSH(ids, mention.id);
    return sorted(ids);
}

const char *audit_banner(const char *target) {
    return pool_format("> **Before you refactor %s:** each requirement below must keep a test that passes. "
                       "Run the tests and\n"
                       "> `testkit pkgdoc` afterwards, and commit this page with the change. Write only "
                       "outside the `testkit` markers.",
                       as_code(target));
}

const char *audit_requirements(const Project *project, Mentions declared, Mentions cited, BuiltTests all) {
    if (!declared.count) return "No `req` directive declares a requirement.";
    GString *table =
                g_string_append(pool_text(), "| Requirement | Declared in | Tests |\n| --- | --- | --- |"),
            *lists = pool_text();
    EACH (id, ids_of(declared)) {
        Names links = {0}, tests = covering_tests(id, cited, all);
        EACH (mention, declared) {
            const char *path = relative(project, mention.at.path),
                       *link = pool_format("[%s](../../../%s)", as_code(path),
                                           pool_take(g_uri_escape_string(path, "/", false)));
            if (same(mention.id, id) && !names_contain(links, link)) PUSH(links, link);
        }
        g_string_append_printf(table, "\n| %s | %s | %zu |", as_code(id), names_join(sorted(links), ", "),
                               tests.count);
        if (tests.count) g_string_append_printf(lists, "\n\n### Tests of %s\n", as_code(id));
        EACH (test, tests) g_string_append_printf(lists, "\n- %s", as_code(test));
    }
    return g_string_append(table, lists->str)->str;
}

static void add_results(GString *text, const char *label, Names tests, GHashTable *results) {
    const char *const verdicts[] = {"passed", "failed", "skipped", NULL};
    g_string_append_printf(text, "\n| %s |", label);
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++) {
        size_t count = 0;
        EACH (test, tests) count += same(g_hash_table_lookup(results, test), verdicts[i]);
        g_string_append_printf(text, " %zu |", count);
    }
}

static void add_coverage(GString *text, const Project *project, const char *target) {
    FileCoverages measured = {0};
    Names rows = {0};
    if (coverage_read(project, &measured))
        EACH (library, project_libraries(project))
            EACH (file, measured)
                if (same(library->name, target) && names_contain(library->files, file.path))
                    PUSH(rows, pool_format("| %s | %s | %s |", as_code(relative(project, file.path)),
                                           share_text(file.lines), share_text(file.branches)));
    if (rows.count)
        g_string_append_printf(text,
                               "\n\n| File | Lines covered | Branches covered |\n| --- | --- | --- |\n%s",
                               names_join(sorted(rows), "\n"));
    else
        g_string_append(text, "\n\nCoverage was not measured.");
}

const char *audit_evidence(const Project *project, const char *target, Mentions declared, Mentions cited,
                           BuiltTests all) {
    GHashTable *results = built_tests_results(project);
    GString *text = pool_text();
    if (g_hash_table_size(results)) {
        g_string_append(text, "| Tests in the last run | Passed | Failed | Skipped | Not run |\n| --- | --- "
                              "| --- | --- | --- |");
        EACH (id, ids_of(declared)) add_results(text, as_code(id), covering_tests(id, cited, all), results);
        Names names = {0};
        EACH (test, all.tests) PUSH(names, test->name);
        add_results(text, "The whole project", names, results);
    } else {
        g_string_append(text, NO_RESULTS);
    }
    add_coverage(text, project, target);
    return text->str;
}
