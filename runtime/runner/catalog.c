/* Gathers the tests of a program and selects among them. */
#include "runner/catalog.h"

#include "core/own.h"
#include "runner/framework.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const no_labels[] = {NULL};

static void add_check(tk_catalog *catalog, const tk_case *check) {
    catalog->entries[catalog->count++] = (tk_entry){.name = check->name,
                                                    .labels = check->labels ? check->labels : no_labels,
                                                    .origin = check->origin,
                                                    .check = check};
}

/* This is how CTest runs every generated check, so it leaves Criterion alone. */
static bool gather_named_check(tk_catalog *catalog, const tk_options *options) {
    if (options->patterns.count != 1 || options->needs_workers) return false;
    for (size_t index = 0; index < catalog->checks.count; index++)
        if (strcmp(catalog->checks.cases[index].name, options->patterns.items[0]) == 0)
            add_check(catalog, &catalog->checks.cases[index]);
    return catalog->count > 0;
}

static void gather(tk_catalog *catalog, const tk_options *options) {
    *catalog = (tk_catalog){.checks = tk_cases_collect(false)};
    catalog->entries = tk_own_resize(NULL, catalog->checks.count * sizeof(tk_entry));
    if (gather_named_check(catalog, options)) return;

    for (size_t index = 0; index < catalog->checks.count; index++)
        add_check(catalog, &catalog->checks.cases[index]);
    tk_framework_gather(catalog);
}

/* An entry during the selection. */
typedef struct candidate {
    const tk_entry *entry;
    bool eligible; /* it passes the labels and the filter */
    bool chosen;
} candidate;

typedef struct selection {
    candidate *by_name;
    size_t count;
    const tk_options *options;
} selection;

static int compare_candidates(const void *left, const void *right) {
    return strcmp(((const candidate *)left)->entry->name, ((const candidate *)right)->entry->name);
}

static bool names_are_unique(const selection *all) {
    bool unique = true;
    for (size_t index = 1; index < all->count; index++) {
        if (compare_candidates(&all->by_name[index - 1], &all->by_name[index]) != 0) continue;
        unique = tk_options_error(all->options, "two tests are named '%s'", all->by_name[index].entry->name);
        for (size_t twin = index - 1; twin <= index; twin++) {
            tk_origin origin = all->by_name[twin].entry->origin;
            if (origin.file)
                (void)fprintf(stderr, "%s:%u: note: one is from here\n", origin.file, origin.line);
        }
    }
    return unique;
}

static bool has_label(const tk_entry *entry, const char *wanted) {
    for (const char *const *label = entry->labels; *label; label++)
        if (strcmp(*label, wanted) == 0) return true;
    return false;
}

static bool is_eligible(const tk_entry *entry, const tk_options *options) {
    if (options->filter && fnmatch(options->filter, entry->name, FNM_EXTMATCH) != 0) return false;
    for (size_t index = 0; index < options->labels.count; index++)
        if (has_label(entry, options->labels.items[index])) return true;
    return options->labels.count == 0;
}

static bool matches(const char *pattern, const char *name) {
    size_t length = strlen(pattern);
    if (length && strncmp(name, pattern, length) == 0 && (name[length] == '/' || name[length - 1] == '/'))
        return true;
    return fnmatch(pattern, name, 0) == 0;
}

static bool choose(candidate *one) {
    one->chosen = one->eligible;
    return one->chosen;
}

/* An exact name selects that test alone, even if other names go on from it. */
static bool choose_by_pattern(const selection *all, const char *pattern) {
    candidate key = {.entry = &(tk_entry){.name = pattern}};
    candidate *exact = bsearch(&key, all->by_name, all->count, sizeof key, compare_candidates);
    if (exact) return choose(exact);
    bool any = false;
    for (size_t index = 0; index < all->count; index++)
        if (matches(pattern, all->by_name[index].entry->name)) any |= choose(&all->by_name[index]);
    return any;
}

static bool label_was_chosen(const selection *all, const char *label) {
    for (size_t index = 0; index < all->count; index++)
        if (all->by_name[index].chosen && has_label(all->by_name[index].entry, label)) return true;
    return false;
}

static bool choose_all(const selection *all) {
    const tk_options *options = all->options;
    if (!all->count)
        return tk_options_error(options,
                                "nothing selected: this program has no tests. The linker drops those "
                                "in a static library; link their object files");
    bool any = false, valid = true;
    for (size_t index = 0; !options->patterns.count && index < all->count; index++)
        any |= choose(&all->by_name[index]);
    for (size_t index = 0; index < options->patterns.count; index++) {
        const char *pattern = options->patterns.items[index];
        if (choose_by_pattern(all, pattern))
            any = true;
        else
            valid = tk_options_error(options, "nothing selected by the pattern '%s'; see --list", pattern);
    }
    for (size_t index = 0; index < options->labels.count; index++) {
        const char *label = options->labels.items[index];
        if (!label_was_chosen(all, label))
            valid = tk_options_error(options, "nothing selected by the label '%s'; see --list=labels", label);
    }
    if (valid && !any)
        valid = tk_options_error(options, "nothing selected by --filter '%s'", options->filter);
    return valid;
}

static void keep_chosen(tk_catalog *catalog, const selection *all) {
    for (size_t index = 0; index < all->count; index++) {
        tk_entry *entry = &catalog->entries[all->by_name[index].entry - catalog->entries];
        if (all->by_name[index].chosen) continue;
        tk_framework_leave_out(entry);
        entry->name = NULL;
    }
    catalog->count = 0;
    for (size_t index = 0; index < all->count; index++)
        if (catalog->entries[index].name) catalog->entries[catalog->count++] = catalog->entries[index];
}

bool tk_catalog_select(tk_catalog *catalog, const tk_options *options) {
    gather(catalog, options);
    selection all = {tk_own_alloc(catalog->count * sizeof(candidate), 0), catalog->count, options};
    for (size_t index = 0; index < all.count; index++) {
        const tk_entry *entry = &catalog->entries[index];
        all.by_name[index] = (candidate){.entry = entry, .eligible = is_eligible(entry, options)};
    }
    qsort(all.by_name, all.count, sizeof(candidate), compare_candidates);
    bool selected = names_are_unique(&all) && choose_all(&all);
    if (selected) keep_chosen(catalog, &all);
    tk_own_free(all.by_name);
    return selected;
}

void tk_catalog_print(const tk_catalog *catalog, bool with_labels) {
    for (const tk_entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++) {
        printf("%s%s", entry->name, with_labels ? "\t" : "");
        for (const char *const *label = entry->labels; with_labels && *label; label++)
            printf("%s%s", label == entry->labels ? "" : ",", *label);
        putchar('\n');
    }
}

void tk_catalog_free(tk_catalog *catalog) {
    tk_framework_release(catalog);
    tk_own_free(catalog->entries);
    tk_case_list_free(&catalog->checks);
}
