/* Finds and replaces the generated blocks of an audit page. */
#include "validate/audit_page.h"

#include "config/paths.h"
#include "support/words.h"
#include "validate/pattern.h"
#include "validate/scratch.h"

#define FORMAT_VERSION "1"
#define LINE_START "^(?:\ufeff)?[ \\t]*\\K"

static const char *const block_names[BLOCK_COUNT] = {"banner", "requirements", "evidence"};

static const char *with_line_ends(const char *text, const char *end) {
    GString *changed = g_string_append(pool_text(), text);
    g_string_replace(changed, "\r\n", "\n", 0);
    g_string_replace(changed, "\n", end, 0);
    return changed->str;
}

/* A formatter may move blanks and stretch a table's rule, and that is no edit. */
static const char *seal_of(const char *body) {
    GString *marks = pool_text();
    for (const char *c = body; *c; c++)
        if (!g_ascii_isspace(*c) && *c != '-') g_string_append_c(marks, *c);
    return pool_span(pool_take(g_compute_checksum_for_string(G_CHECKSUM_SHA256, marks->str, -1)), 8);
}

static const char *read_block(AuditPage *page, BlockId id) {
    const char *name = block_names[id];
    Matches begins = pattern_all(pool_format(LINE_START "<!-- testkit begin %s, version (\\w+) -->", name),
                                 page->text),
            ends = pattern_all(pool_format(LINE_START "<!-- testkit end %s (\\w+) -->", name), page->text);
    if (begins.count != 1 || ends.count != 1 || ends.items[0].offset < begins.items[0].offset ||
        (id && begins.items[0].offset < page->blocks[id - 1].end))
        return pool_format("it needs one '<!-- testkit begin %s, version " FORMAT_VERSION
                           " -->' and then one '<!-- testkit end %s 0 -->'%s%s",
                           name, name, id ? ", after the " : "", id ? block_names[id - 1] : "");
    Match begin = begins.items[0], end = ends.items[0];
    if (!same(begin.groups.items[1], FORMAT_VERSION))
        return pool_format("it has version %s, and this testkit reads version " FORMAT_VERSION,
                           begin.groups.items[1]);
    size_t from = begin.offset + strlen(begin.groups.items[0]);
    const char *body =
        g_strstrip((char *)with_line_ends(pool_span(page->text + from, end.offset - from), "\n"));
    page->blocks[id] =
        (Block){body, begin.offset, end.offset + strlen(end.groups.items[0]),
                line_at(page->text, begin.offset), *body && !same(seal_of(body), end.groups.items[1])};
    return NULL;
}

AuditPage audit_page_read(const Project *project, const char *target) {
    AuditPage page = {.path = pool_format("%s/" AUDIT_FOLDER "/%s.md", project->source_directory, target),
                      .target = target};
    const GString *text = file_text(page.path);
    if (!g_file_test(page.path, G_FILE_TEST_EXISTS)) return page;
    page.text = text ? text->str : "";
    if (!text || strlen(text->str) != text->len) page.damage = "it is not readable text";
    for (BlockId id = 0; id < BLOCK_COUNT && !page.damage; id++) page.damage = read_block(&page, id);
    return page;
}

Names audit_page_targets(const Project *project) {
    Names targets = {0};
    const char *folder = path_join(project->source_directory, AUDIT_FOLDER);
    EACH (name, folder_entries(folder)) {
        const GString *text = g_str_has_suffix(name, ".md") ? file_text(path_join(folder, name)) : NULL;
        if (text && strstr(text->str, "<!-- testkit "))
            PUSH(targets, pool_span(name, strlen(name) - strlen(".md")));
    }
    return targets;
}

Names audit_page_headers(const Project *project, const AuditPage *page) {
    Names paths = {0};
    EACH (link, pattern_all("\\]\\(\\.\\./\\.\\./\\.\\./([^)]+)\\)",
                            page->damage ? "" : page->blocks[BLOCK_REQUIREMENTS].body)) {
        g_autofree char *relative = g_uri_unescape_string(link.groups.items[1], NULL);
        const char *path = relative ? path_real(path_join(project->source_directory, relative)) : NULL;
        if (path && !names_contain(paths, path)) PUSH(paths, path);
    }
    return paths;
}

GString *audit_page_with(const AuditPage *page, const char *const bodies[BLOCK_COUNT]) {
    static const char *const prompts[BLOCK_COUNT] = {
        "\n\n",
        "\n\n## Purpose\n\n" AUTHOR_PLACEHOLDER ": what the library is for, and who relies on it.\n\n"
        "## Requirements\n\n" AUTHOR_PLACEHOLDER ": what each requirement demands.\n\n",
        "\n\n## Risks\n\n" AUTHOR_PLACEHOLDER ": what the tests do not show.\n\n## Evidence\n\n"};
    GString *text = pool_text();
    if (!page->text) g_string_append_printf(text, "# Audit of `%s`", page->target);
    const char *line_end = page->text && strstr(page->text, "\r\n") ? "\r\n" : "\n";
    size_t done = 0;
    for (BlockId id = 0; id < BLOCK_COUNT; id++) {
        g_string_append(text, page->text ? pool_span(page->text + done, page->blocks[id].start - done)
                                         : prompts[id]);
        g_string_append(text, with_line_ends(pool_format("<!-- testkit begin %s, version " FORMAT_VERSION
                                                         " -->\n\n%s\n\n<!-- testkit end %s %s -->",
                                                         block_names[id], bodies[id], block_names[id],
                                                         seal_of(bodies[id])),
                                             line_end));
        done = page->blocks[id].end;
    }
    return g_string_append(text, page->text ? page->text + done : "\n");
}

bool audit_block_says(const Block *block, const char *body) {
    return same(seal_of(block->body), seal_of(body));
}
