/* The validator that holds the changelog to the incompatible changes since the last tag. */
#include "validate/validator.h"

#include "config/paths.h"
#include "support/diagnostic.h"
#include "support/words.h"
#include "validate/api_probe.h"
#include "validate/git.h"
#include "validate/history.h"
#include "validate/pattern.h"
#include "validate/remarks.h"
#include "validate/sources.h"

enum { ABIDIFF_TROUBLE = 3, ABIDIFF_MOST = 15 };

/* `relative` is below the source directory. */
static bool is_public(const Project *project, const char *relative) {
    const Config *config = project->config;
    const char *path = path_join(project->source_directory, relative);
    return !config_excludes(config, path) &&
           (config->public_headers.count ? config_matches(config, config->public_headers, path)
                                         : g_str_has_prefix(relative, "include/"));
}

static Names public_headers(const Project *project, const char *tree) {
    Project there = *project;
    there.source_directory = tree;
    Names headers = {0};
    EACH (path, project_files(&there, ".h"))
        if (is_public(project, path_within(path, tree))) PUSH(headers, path);
    return headers;
}

static void add_directory(Names *flags, const char *flag, const char *path, GHashTable *seen) {
    if (!g_hash_table_add(seen, (gpointer)path)) return;
    PUSH(*flags, flag);
    PUSH(*flags, path);
}

/* The macros of the first source, and the include directories of all. Each folder of the project is followed
 * by today's, which has what git does not hold. */
static Names flags_in(const Project *project, Sources sources, const char *tree) {
    Names flags = {0};
    GHashTable *seen = pool_names();
    add_directory(&flags, "-I", path_join(tree, "include"), seen);
    EACH (source, sources) {
        Names built = source->compilation->flags;
        for (size_t i = 0; i < built.count; i++) {
            const char *flag = built.items[i], *value = i + 1 < built.count ? built.items[i + 1] : "";
            bool is_first = source == sources.items[0];
            if (is_first && g_str_has_prefix(flag, "-std=")) PUSH(flags, flag);
            if (is_first && words_contain("-D -U", flag)) flags = words_plus(flags, WORDS(flag, value));
            if (!words_contain("-I -iquote -isystem -idirafter", flag)) continue;
            const char *real = path_real(value), *below = same(real, project->source_directory)
                                                              ? ""
                                                              : path_within(real, project->source_directory);
            if (below) add_directory(&flags, flag, path_join(tree, below), seen);
            add_directory(&flags, flag, real, seen);
        }
    }
    return flags;
}

static bool probe_tree(const Project *project, const char *tree, ApiProbe *probe) {
    Sources sources = {0};
    EACH (source, project_sources(project))
        if (!source->is_test && !source->is_generated) PUSH(sources, source);
    const char *compiler = sources.count ? sources.items[0]->compilation->words.items[0] : "cc";
    return api_probe_build(probe, tree, public_headers(project, tree), compiler,
                           flags_in(project, sources, tree));
}

/* NULL on failure. With --redundant, a changed type shows at each of its users, and so at itself. */
static const char *abidiff(const ApiProbe *before, const ApiProbe *now) {
    Outcome outcome = program_capture(
        WORDS("abidiff", "--no-default-suppression", "--redundant", before->library, now->library), NULL);
    if (outcome.status == NOT_STARTED)
        error_at(NOWHERE, "api-ledger needs abidiff, which cannot be run; install the package abigail-tools");
    else if (outcome.status & ABIDIFF_TROUBLE || outcome.status > ABIDIFF_MOST)
        error_at(NOWHERE, "abidiff failed: %s", outcome.complaint);
    else
        return outcome.output->str;
    return NULL;
}

/* Up to the next heading of its rank. Empty if there is no such section. */
static const char *unreleased_section(const char *text, Spot *at) {
    Match heading =
        pattern_first("(?i)^(#+) .*\\bunreleased\\b.*|^.*\\bunreleased\\b.*\\n[-=]{3,}\\r?$", text);
    if (!heading.groups.count) return "";
    at->line = line_at(text, heading.offset);
    const char *start = text + heading.offset + strlen(heading.groups.items[0]);
    size_t rank = strlen(heading.groups.items[1]);
    Match next = pattern_first(pool_format("^#{1,%zu} |^\\S.*\\n[-=]{3,}\\r?$", rank ? rank : 2), start);
    return next.groups.count ? pool_span(start, next.offset) : start;
}

/* A struct is often better known by its typedef. */
static bool is_named(const char *section, const ApiItem *item, const ApiProbe *probe) {
    Names names = WORDS(pattern_literal(item->name));
    EACH (other, probe->items) {
        const char *space = strchr(other->outline, ' ');
        if (other->is_typedef && space && same(space + 1, item->name))
            PUSH(names, pattern_literal(other->name));
    }
    return pattern_first(pool_format("\\b(%s)\\b", names_join(names, "|")), section).groups.count;
}

/* These change with any release or addition. */
static bool is_running_number(const char *name) {
    return pattern_first(
               "(^|_)(ver(sion|num)?|major|minor|micro|patch(level)?|rev(ision)?|release|build|date|count|"
               "last|end|num|max)(_|$)",
               snake_case(name))
        .groups.count;
}

static void report_change(const char *name, const Spot *now, Spot heading, const char *tag) {
    finding_at(now ? *now : heading, "'%s' %s since %s, and the Unreleased section of %s does not name it",
               name, now ? "has changed incompatibly" : "was removed", tag, strrchr(heading.path, '/') + 1);
}

/* A macro may become an enumerator or a function, and the other way round. */
static bool has_broken(const ApiConstant *old, const ApiConstant *constant, const ApiProbe *now) {
    if (!old->needs_entry) return false;
    if (!constant) return !g_hash_table_contains(now->by_symbol, pool_format("name_%s", old->name));
    return old->value && constant->value && !same(old->value, constant->value) &&
           !is_running_number(old->name);
}

static void check_ledger(const char *changelog, const char *tag, const ApiProbe *before,
                         const ApiProbe *now) {
    const char *report = abidiff(before, now);
    if (!report) return;
    const GString *text = file_text(changelog);
    Spot heading = {.path = changelog};
    const char *section = unreleased_section(names_join(text_lines(text ? text->str : ""), "\n"), &heading);
    EACH (old, before->items) {
        const ApiItem *item = g_hash_table_lookup(now->by_symbol, old->symbol);
        if (item && (same(item->outline, old->outline) ||
                     !pattern_first(pool_format("^ +\\[C\\] .*\\b" API_PROBE_PREFIX "%s\\b",
                                                pattern_literal(old->symbol)),
                                    report)
                          .groups.count))
            continue;
        if (!is_named(section, old, before)) report_change(old->name, item ? &item->at : NULL, heading, tag);
    }
    EACH (old, before->constants) {
        const ApiConstant *constant = g_hash_table_lookup(now->constant_by_name, old->name);
        if (has_broken(old, constant, now) && !is_named(section, &(ApiItem){.name = old->name}, before))
            report_change(old->name, constant ? &constant->at : NULL, heading, tag);
    }
}

size_t validate_api_ledger(const Project *project) {
    const Config *config = project->config;
    const char *changelog =
        path_real(config->changelog ? path_join(config->directory, config->changelog)
                                    : path_join(project->source_directory, "CHANGELOG.md"));
    size_t headers = public_headers(project, project->source_directory).count;
    if (config->changelog && !headers)
        error_at(NOWHERE, "there is no public header; name them in 'validate.public'");
    if (!headers || (!config->changelog && !file_text(changelog)) || !git_root(project->source_directory))
        return 0;
    const char *tag = history_last_tag(project);
    if (!tag) {
        finding_at(
            (Spot){.path = changelog},
            "there is no tag to compare the API with; tag a release, or fetch the tags and their history");
        return headers;
    }
    const char *old_tree = history_checkout(project, tag, WORDS(".h", ".inc", ".inl", ".def"));
    ApiProbe before, now;
    if (old_tree && probe_tree(project, project->source_directory, &now) &&
        probe_tree(project, old_tree, &before))
        check_ledger(changelog, tag, &before, &now);
    return headers;
}
