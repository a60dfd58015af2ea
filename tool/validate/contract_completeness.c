/* The validator that finds contracts which nothing in the build checks. */
#include "validate/validator.h"

#include "support/words.h"
#include "validate/annotations.h"
#include "validate/facts.h"
#include "validate/sources.h"

typedef struct {
    const char *generator, *text;
} Generated;

typedef LIST(Generated) AllGenerated;

static AllGenerated generated_sources(const Facts *facts) {
    AllGenerated all = {0};
    GHashTableIter files;
    g_hash_table_iter_init(&files, facts->files);
    for (gpointer value; g_hash_table_iter_next(&files, NULL, &value);) {
        const File *file = value;
        const GString *text = file->generator ? file_text(file->path) : NULL;
        if (text) PUSH(all, ((Generated){file->generator, text->str}));
    }
    return all;
}

static const char *name_of(const Directive *interface) {
    const Argument *name = interface ? directive_positional(interface, 0) : NULL;
    return name ? name->text : NULL;
}

/* Generated tables name their interface, and the file and line of each directive. The name still holds after
 * an edit has moved the lines. `interface` may be NULL. */
static bool is_under(AllGenerated all, const char *generator, const Directive *interface,
                     const Directive *directive) {
    const char *file = pool_format("{\"%s\", ", source_name(directive->at.file)), *name = name_of(interface);
    EACH (generated, all)
        if (same(generated.generator, generator) && strstr(generated.text, file) &&
            (!name || strstr(generated.text, pool_format(".name = \"%s\"", name)) ||
             strstr(generated.text, pool_format("%s%u}", file, location_line(directive->at)))))
            return true;
    return false;
}

/* A suite would skip an allocator's or a transaction's methods, and name the model as their check. */
static bool is_left_to_model(AllGenerated all, const Directive *interface) {
    const char *name = name_of(interface);
    AllGenerated models = {0};
    EACH (generated, all) {
        const char *methods = name ? strstr(generated.text, pool_format(" tk_methods_%s[", name)) : NULL,
                   *end = methods ? strstr(methods, "\n};") : NULL;
        if (end && g_strstr_len(methods, end - methods, ".needs_model = 1")) PUSH(models, generated);
    }
    return is_under(models, "model", interface, interface);
}

/* Without a subject, a stubbed interface is someone else's, described for its double. */
static bool is_only_stubbed(AllGenerated all, const Directive *const *interface,
                            const Directive *const *end) {
    for (const Directive *const *next = interface + 1;
         next < end && (*next)->at.file == (*interface)->at.file && (*next)->id != DIRECTIVE_INTERFACE;
         next++)
        if ((*next)->id == DIRECTIVE_SUBJECT) return false;
    /* A stub has no table of its interface, but its banner names the header. */
    EACH (generated, all)
        if (same(generated.generator, "stub") &&
            g_strstr_len(generated.text, (gssize)strcspn(generated.text, "\n"),
                         source_name((*interface)->at.file)))
            return true;
    return false;
}

size_t validate_contract_completeness(const Project *project) {
    Directives directives = project_directives(project);
    const Facts *facts = project_facts(project);
    if (!facts) return 0;
    AllGenerated all = generated_sources(facts);
    const Directive *interface = NULL;
    size_t count = 0;
    EACH (directive, directives) {
        const char *path = directive->at.file->path;
        /* What lies among the tests, and is not compiled, is their data. */
        if (project_is_test(project, path) && !g_hash_table_contains(facts->files, path)) continue;
        if (interface && interface->at.file != directive->at.file) interface = NULL;
        if (directive->id == DIRECTIVE_INTERFACE) {
            interface = directive;
            if (is_only_stubbed(all, directive_at, directive_end)) continue;
            count++;
            if (!is_under(all, "suite", interface, interface) &&
                !is_under(all, "codec", interface, interface) && !is_left_to_model(all, interface))
                finding_at(directive_spot(directive),
                           "no suite in the build checks '%s'; add one with testkit_add_suite",
                           directive_text(directive));
        } else if (words_contain("allocs instructions latency percentiles", directive->spec->name)) {
            count++;
            if (!is_under(all, "bench", interface, directive))
                finding_at(directive_spot(directive),
                           "no bench in the build checks '%s'; add one with testkit_add_bench",
                           directive_text(directive));
        }
    }
    return count;
}
