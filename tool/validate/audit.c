/* The validator of audit pages. */
#include "validate/audit_page.h"

#include "config/paths.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/program.h"

#define REFRESH "refresh the page with testkit-pkgdoc"

static void check_blocks(const Project *project, const AuditPage *page, Mentions cited, BuiltTests all) {
    Mentions declared = requirements_in(audit_page_headers(project, page)).declared;
    /* Evidence differs from one build to the next, so it is held only to its seal. */
    const char *const wanted[BLOCK_COUNT] = {audit_banner(page->target),
                                             audit_requirements(project, declared, cited, all)};
    for (BlockId id = 0; id < BLOCK_COUNT; id++) {
        const Block *block = &page->blocks[id];
        Spot at = {page->path, block->line, 0};
        if (block->is_edited)
            finding_at(at,
                       "this generated block was edited; move your text out of it, empty it, and " REFRESH);
        else if (!*block->body || (wanted[id] && !audit_block_says(block, wanted[id])))
            finding_at(at, "this block is out of date; " REFRESH);
    }
    const Block *evidence = &page->blocks[BLOCK_EVIDENCE];
    Spot at = {page->path, evidence->line, 0};
    if (strstr(evidence->body, NO_RESULTS))
        finding_at(at, "there is no evidence; run the tests, and " REFRESH);
    EACH (row, pattern_all("^\\| (`[^`]+`) *\\| *([0-9]+) *\\| *([0-9]+) *\\|", evidence->body))
        if (same(row.groups.items[2], "0") || !same(row.groups.items[3], "0"))
            finding_at(at, "the evidence for %s has %s passed and %s failed tests; run them, and " REFRESH,
                       row.groups.items[1], row.groups.items[2], row.groups.items[3]);
}

size_t validate_audit(const Project *project) {
    if (!path_has(project->source_directory, AUDIT_FOLDER)) return 0;
    BuiltTests all = built_tests(project);
    if (!built_tests_require(project, all, ".")) return 0;
    Requirements requirements = project_requirements(project);
    Names targets = audit_page_targets(project), listed = {0};
    size_t count = targets.count;
    EACH (library, project_libraries(project)) {
        if (names_contain(targets, library->name)) continue;
        finding_at((Spot){.path = library->files.items[0]},
                   "the library '%s' has no page in " AUDIT_FOLDER "; write one with pkgdoc", library->name);
        count++;
    }
    bool is_whole = true;
    EACH (target, targets) {
        AuditPage page = audit_page_read(project, target);
        EACH (placeholder, pattern_all(pattern_literal(AUTHOR_PLACEHOLDER), page.text))
            finding_at((Spot){page.path, line_at(page.text, placeholder.offset), 0},
                       "replace this placeholder with your own text");
        if (page.damage)
            finding_at((Spot){.path = page.path}, "this page cannot be used: %s", page.damage);
        else
            check_blocks(project, &page, requirements.cited, all);
        is_whole &= !page.damage;
        listed = words_plus(listed, audit_page_headers(project, &page));
    }
    EACH (mention, requirements.declared)
        if (is_whole && !names_contain(listed, mention.at.path))
            finding_at(mention.at, "%s is on no audit page; give this file to pkgdoc, and " REFRESH,
                       mention.id);
    return count;
}
