/* The validator of requirement ids. */
#include "validate/audit_page.h"

#include "support/words.h"
#include "validate/pattern.h"

#define USUAL_ID "[A-Z][A-Z0-9]*(?:-[A-Z0-9]+)*-[0-9]+(?:\\.[0-9]+)*"

static const char *replaced(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return pool_take(g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL));
}

/* REQ-7, REQ-007 and req-7 are one id. */
static const char *essence_of(const char *id) {
    return replaced("(?<![0-9])0+(?=[0-9])", pool_take(g_ascii_strup(id, -1)));
}

/* The series of REQ-7 is REQ-. */
static const char *series_of(const char *id) { return replaced("[0-9.]+$", id); }

static bool is_well_formed(const char *id, const char *pattern) {
    return pattern_first(pool_format("^(?:%s)$", pattern), id).groups.count;
}

static void check_declared(const Project *project, const char *pattern, Requirements requirements,
                           Names *ids) {
    BuiltTests all = built_tests(project);
    bool is_built = built_tests_require(project, all, ".");
    GHashTable *firsts = pool_names();
    EACH (mention, requirements.declared) {
        const char *essence = essence_of(mention.id);
        const Mention *first = g_hash_table_lookup(firsts, essence);
        if (!first) g_hash_table_insert(firsts, (gpointer)essence, mention_at);
        if (first && !same(first->id, mention.id))
            finding_at(mention.at, "%s is another spelling of %s", mention.id, first->id);
        if (names_contain(*ids, mention.id)) continue;
        PUSH(*ids, mention.id);
        if (!is_well_formed(mention.id, pattern))
            finding_at(mention.at, "'%s' is not a well-formed id; it must match %s", mention.id, pattern);
        if (is_built && !covering_tests(mention.id, requirements.cited, all).count)
            finding_at(mention.at, "no test of this build covers %s", mention.id);
    }
    EACH (citation, requirements.cited)
        if (!citation.test)
            finding_at(citation.at, "testkit-covers must stand right above a test");
        else if (is_built && !cited_test(citation, all))
            finding_at(citation.at, "this build has no test %s", citation.test);
}

/* The author may name SHA-256 too, so only an id of a declared series is a citation. */
static void check_prose(const AuditPage *page, const char *pattern, Names ids) {
    Names series = {0};
    EACH (id, ids) PUSH(series, series_of(id));
    EACH (word, pattern_all(pool_format("(?<![\\w-])(?:%s)(?![\\w-])", pattern), page->text)) {
        const char *id = word.groups.items[0];
        bool is_generated = false;
        for (BlockId block = 0; block < BLOCK_COUNT; block++)
            is_generated |= page->blocks[block].start <= word.offset && word.offset < page->blocks[block].end;
        if (!is_generated && names_contain(series, series_of(id)) && !names_contain(ids, id))
            finding_at((Spot){page->path, line_at(page->text, word.offset), 0}, "no 'req' declares %s", id);
    }
}

/* An id belongs to one library, though libraries may share the header that has it. */
static void check_owners(const Project *project, const char *pattern, Mentions declared, Names ids) {
    GHashTable *owners = pool_names();
    EACH (target, audit_page_targets(project)) {
        AuditPage *page = NEW(AuditPage, 0);
        *page = audit_page_read(project, target);
        check_prose(page, pattern, ids);
        Names headers = audit_page_headers(project, page);
        EACH (mention, declared) {
            if (!names_contain(headers, mention.at.path)) continue;
            const AuditPage *owner = g_hash_table_lookup(owners, mention.id);
            if (!owner) g_hash_table_insert(owners, (gpointer)mention.id, page);
            if (owner && owner != page && !names_contain(audit_page_headers(project, owner), mention.at.path))
                finding_at(mention.at, "%s belongs to the library '%s' already", mention.id, owner->target);
        }
    }
}

size_t validate_reqs(const Project *project) {
    const char *pattern =
        project->config->requirement_pattern ? project->config->requirement_pattern : USUAL_ID;
    Requirements requirements = project_requirements(project);
    if (!requirements.declared.count && !requirements.cited.count) return 0;
    Names ids = {0};
    check_declared(project, pattern, requirements, &ids);
    EACH (citation, requirements.cited)
        if (!names_contain(ids, citation.id))
            finding_at(citation.at,
                       is_well_formed(citation.id, pattern)
                           ? "no 'req' declares %s"
                           : "'%s' is no id; only ids may follow testkit-covers on its line",
                       citation.id);
    check_owners(project, pattern, requirements.declared, ids);
    return ids.count ? ids.count : requirements.cited.count;
}
