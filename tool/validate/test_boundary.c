/* The validator that keeps tests to the public headers. */
#include "validate/validator.h"

#include "config/paths.h"
#include "validate/visibility.h"

static bool may_look_inside(const File *file) { return g_str_has_suffix(file->path, "_internals_test.c"); }

/* The files of tests that are compiled into a test which may not look inside, with the headers they share. */
static GHashTable *outside_files(const Facts *facts) {
    GHashTable *outside = pool_addresses();
    EACH (symbol, facts->symbols) {
        const File *file = symbol->file;
        if (file->is_test && g_str_has_suffix(file->path, ".c") && !may_look_inside(file))
            g_hash_table_add(outside, (gpointer)file);
    }
    for (bool grows = true; grows;) {
        grows = false;
        EACH (inclusion, facts->inclusions)
            if (inclusion.to->is_test && g_hash_table_contains(outside, inclusion.from))
                grows |= g_hash_table_add(outside, (gpointer)inclusion.to);
    }
    return outside;
}

size_t validate_test_boundary(const Project *project) {
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    GHashTable *outside = outside_files(facts), *examined = pool_addresses();
    EACH (inclusion, facts->inclusions) {
        const File *to = inclusion.to;
        if (inclusion.from->is_test) g_hash_table_add(examined, (gpointer)inclusion.from);
        if (g_hash_table_contains(outside, inclusion.from) && to->is_owned && !to->is_test &&
            !file_is_public(project, to))
            finding_at(inclusion.at, "%s is private, so only a file named *_internals_test.c may include it",
                       path_within(to->path, project->source_directory));
    }
    return g_hash_table_size(examined);
}
