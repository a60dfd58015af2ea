/* Finding the header to read. */
#include "cli/lookup.h"

#include "config/paths.h"
#include "emit/writer.h"
#include "resolve/constants.h"
#include "scan/flags.h"
#include "support/bounds.h"
#include "support/diagnostic.h"
#include "support/words.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char *first_on_path(const char *name, Names directories) {
    EACH (directory, directories) {
        const char *path = pool_format("%s/%s", directory, name);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return path;
    }
    return NULL;
}

const char *header_on_path(const char *written, Names flags) {
    bool as_written = g_path_is_absolute(written) || g_file_test(written, G_FILE_TEST_EXISTS);
    const char *found = as_written ? NULL : first_on_path(written, flags_include_directories(flags));
    return found ? found : written;
}

const char *header_include_name(const char *path, Names flags) {
    Names directories = flags_include_directories(flags);
    const char *absolute = pool_take(g_canonicalize_filename(path, NULL)), *real = path_real(path);
    for (size_t i = strlen(absolute); i-- > 0;) {
        const char *found = absolute[i] == '/' ? first_on_path(absolute + i + 1, directories) : NULL;
        if (found && same(path_real(found), real)) return absolute + i + 1;
    }
    return strrchr(absolute, '/') + 1;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* `seen` holds real paths, which also ends loops of links. */
static void collect(const char *path, GHashTable *seen, Names *headers) {
    if (!g_hash_table_add(seen, (gpointer)path_real(path))) return;
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (!listing) {
        PUSH(*headers, path);
        return;
    }
    Names children = {0};
    for (const char *name; (name = g_dir_read_name(listing));) {
        const char *child = pool_format("%s/%s", path, name);
        bool wanted = g_file_test(child, G_FILE_TEST_IS_DIR)
                          ? !same(name, "CMakeFiles") && !is_build_tree(child)
                          : g_str_has_suffix(name, ".h");
        if (wanted && *name != '.') PUSH(children, child);
    }
    if (children.count) qsort(children.items, children.count, sizeof(const char *), by_name);
    EACH (child, children) collect(child, seen, headers);
}

static bool mentions(const char *path, const char *name) {
    struct stat status;
    g_autofree char *text = NULL;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_HEADER_BYTES &&
           g_file_get_contents(path, &text, NULL, NULL) && template_mentions(text, name) &&
           !strstr(text, "/* " GENERATED_MARK);
}

/* An interface without a type or a name of its own goes by its header's. */
static bool is_namesake(const char *path, const char *name) {
    const char *base = pool_take(g_path_get_basename(path));
    return same(pool_span(base, strcspn(base, ".")), name) && mentions(path, "testkit");
}

typedef struct {
    Names best; /* the headers with the strongest claim, from the first group that has one */
    Claim claim;
    const char *unparsed;
    bool unparsed_has_directives;
} Finding;

static void weigh(Finding *finding, Names candidates, const char *name, Names flags) {
    Claim earlier = finding->claim;
    EACH (path, candidates) {
        Unit *unit = unit_try_parse(path, flags);
        diagnostics_reset(pool_text()); /* mistakes are reported for the header that is chosen */
        Header *header = unit ? header_read(unit) : NULL;
        Claim claim = header ? header_claim(header, name) : DECLARES_NOT;
        if (header) claim = MAX(claim, groups_claim(header, name));
        diagnostics_reset(NULL);
        if ((!header || header->outline.unreliable) && !finding->unparsed_has_directives) {
            finding->unparsed_has_directives = mentions(path, "testkit");
            if (finding->unparsed_has_directives || !finding->unparsed) finding->unparsed = path;
        }
        if (claim > finding->claim) {
            finding->claim = claim;
            finding->best.count = 0;
        }
        if (claim == finding->claim && claim > earlier) PUSH(finding->best, path);
    }
}

typedef LIST(Names *) Groups;

static const char *find_one(Groups groups, Names places, const char *name, Names flags) {
    Groups mentioning = {0};
    Names all = {0};
    EACH (group, groups) {
        Names *candidates = pool_alloc(sizeof *candidates);
        EACH (path, *group)
            if (mentions(path, name) || is_namesake(path, name)) PUSH(*candidates, path);
        EACH (path, *candidates) PUSH(all, path);
        PUSH(mentioning, candidates);
    }
    if (all.count == 1) return all.items[0];
    Finding finding = {0};
    EACH (candidates, mentioning)
        if (finding.claim != DECLARES_WITH_DIRECTIVES) weigh(&finding, *candidates, name, flags);
    /* A header with a mistake may be the one that was meant, and reading it says what the mistake is. */
    if (finding.unparsed && finding.claim != DECLARES_WITH_DIRECTIVES &&
        (finding.unparsed_has_directives || finding.best.count != 1))
        return finding.unparsed;
    if (finding.best.count == 1) return finding.best.items[0];
    if (finding.best.count)
        error_at(NOWHERE, "'%s' is declared in more than one header: %s; choose one with HEADER", name,
                 names_join(finding.best, ", "));
    else
        error_at(NOWHERE, "no header declares '%s'; looked in: %s; name the header with HEADER", name,
                 places.count ? names_join(places, ", ") : "(the target has no headers)");
    return NULL;
}

const char *header_search(const char *list, Names names, Names flags) {
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(list, &text, NULL, &error)) {
        error_at(NOWHERE, "%s", error->message);
        return NULL;
    }
    Groups groups = {0};
    Names places = {0};
    GHashTable *seen = pool_names();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!groups.count || !**line) PUSH(groups, pool_alloc(sizeof(Names)));
        if (!**line) continue;
        PUSH(places, pool_string(*line));
        collect(header_on_path(places.items[places.count - 1], flags), seen, groups.items[groups.count - 1]);
    }
    const char *header = NULL;
    EACH (name, names) {
        const char *found = find_one(groups, places, name, flags);
        if (!found) return NULL;
        if (header && !same(header, found)) {
            error_at(NOWHERE,
                     "'%s' is in %s, but '%s' is in %s; generate them one by one, or name a header that "
                     "includes both with HEADER",
                     names.items[0], header, name, found);
            return NULL;
        }
        header = found;
    }
    return header;
}
