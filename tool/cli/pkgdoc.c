/* `testkit pkgdoc`: writes or refreshes a library's audit page. */
#include "cli/commands.h"

#include "cli/output.h"
#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/audit_page.h"
#include "validate/pattern.h"
#include "validate/program.h"
#include "validate/sources.h"

/* Libraries often share include directories, so those count only if the list names no file. */
static Names listed_headers(const Project *project, const char *list) {
    const GString *text = file_text(list);
    if (!text) error_at(NOWHERE, "cannot read '%s'", list);
    Names files = {0}, folders = {0};
    EACH (line, pattern_all("^.+", text ? text->str : "")) {
        const char *path = path_real(line.groups.items[0]);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            PUSH(folders, path);
        else if (project_owns(project, path))
            PUSH(files, path);
    }
    EACH (path, files.count ? (Names){0} : project_files(project, ".h"))
        EACH (folder, folders)
            if (path_within(path, folder)) PUSH(files, path);
    return files;
}

static Names chosen_headers(const Invocation *invocation, const Project *project) {
    const char *list = invocation->values[OPTION_SEARCH];
    Names headers = list ? listed_headers(project, list) : (Names){0};
    for (size_t i = 1; i < invocation->operands.count; i++) {
        const char *written = invocation->operands.items[i], *path = path_real(written);
        if (!file_text(path) || !path_within(path, project->source_directory))
            error_at(NOWHERE, "'%s' is not a readable file in '%s'", written, project->source_directory);
        PUSH(headers, path);
    }
    return headers;
}

static bool may_refresh(const AuditPage *page) {
    if (page->damage) error_at(NOWHERE, "'%s' is left alone: %s", page->path, page->damage);
    for (BlockId id = 0; id < BLOCK_COUNT; id++)
        if (page->blocks[id].is_edited)
            error_at(NOWHERE,
                     "'%s' is left alone: the generated block at line %u was edited; move your text out of "
                     "it, and empty it",
                     page->path, page->blocks[id].line);
    return !error_count();
}

static bool write_page(const Invocation *invocation, const Project *project, const char *target) {
    Mentions declared = requirements_in(chosen_headers(invocation, project)).declared,
             cited = project_requirements(project).cited;
    AuditPage page = audit_page_read(project, target);
    BuiltTests all = built_tests(project);
    if (!built_tests_require(project, all, ".") || !may_refresh(&page)) return false;
    const char *bodies[BLOCK_COUNT] = {audit_banner(target),
                                       audit_requirements(project, declared, cited, all),
                                       audit_evidence(project, target, declared, cited, all)};
    if (error_count()) return false;
    bool checks = invocation->values[OPTION_CHECK];
    if (checks && page.text) {
        if (audit_block_says(&page.blocks[BLOCK_BANNER], bodies[BLOCK_BANNER]) &&
            audit_block_says(&page.blocks[BLOCK_REQUIREMENTS], bodies[BLOCK_REQUIREMENTS]))
            return true;
        bodies[BLOCK_EVIDENCE] = page.blocks[BLOCK_EVIDENCE].body;
    }
    Outputs outputs = {0};
    PUSH(outputs, ((Output){page.path, audit_page_with(&page, bodies), OUTPUT_PAGE}));
    return checks ? outputs_check(outputs) : outputs_write(outputs);
}

ExitStatus run_pkgdoc(const Invocation *invocation) {
    const char *const *values = invocation->values;
    if (invocation->operands.count < (values[OPTION_SEARCH] ? 1 : 2) || invocation->flags.count)
        return usage_error(invocation->command,
                           "'pkgdoc' takes a TARGET and its headers, and no compiler flags");
    const char *target = invocation->operands.items[0];
    if (!pattern_first("\\A\\w[\\w.+-]*\\z", target).groups.count || g_str_has_suffix(target, ".h"))
        return usage_error(invocation->command, "'%s' is not the name of a target, which comes first",
                           target);
    const char *build = values[OPTION_BUILD_DIRECTORY] ? values[OPTION_BUILD_DIRECTORY] : "build",
               *source = values[OPTION_SOURCE_DIRECTORY];
    Project project = {.source_directory = path_real(source ? source : source_directory_of(build)),
                       .build_directory = path_real(build)};
    if (!is_build_tree(project.build_directory)) {
        error_at(NOWHERE, "'%s' is not a build tree of CMake or Meson; name one with -p",
                 project.build_directory);
        return EXIT_FAULT;
    }
    project.config =
        config_read(values[OPTION_CONFIG] ? values[OPTION_CONFIG] : config_find(project.source_directory));
    return project.config && write_page(invocation, &project, target) ? EXIT_DONE : EXIT_FAULT;
}
