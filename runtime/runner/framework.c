/* Adds Criterion's hand-written tests to the catalog. */
#include "runner/framework.h"

#include "core/own.h"

#include <criterion/criterion.h>

/* Criterion finds its tests by the names of their sections, so the linker sees no use of them. Mentioning a
 * section's start makes GNU ld and gold keep it under --gc-sections, also for files that include Criterion's
 * header instead of ours. */
static void keep_sections(void) {
    extern const char __start_cr_tst[] __attribute__((weak)), __start_cr_sts[] __attribute__((weak));
    __asm__ volatile("" : : "r"(__start_cr_tst), "r"(__start_cr_sts));
}

static const char *const unit_labels[] = {"unit", NULL};

static void add_suite(tk_catalog *catalog, struct criterion_suite_set *suite) {
    struct criterion_test *test = NULL;
    if (!suite->tests) return;
    FOREACH_SET (test, suite->tests) {
        catalog->entries[catalog->count++] = (tk_entry){.name = test->data->identifier_,
                                                        .labels = unit_labels,
                                                        .origin = {test->data->file_, test->data->line_},
                                                        .test = test,
                                                        .suite = &suite->suite};
    }
}

void tk_framework_gather(tk_catalog *catalog) {
    keep_sections();
    catalog->set = criterion_initialize();
    catalog->entries =
        tk_own_resize(catalog->entries, (catalog->count + catalog->set->tests) * sizeof(tk_entry));
    struct criterion_suite_set *suite = NULL;
    FOREACH_SET (suite, catalog->set->suites) add_suite(catalog, suite);
}

void tk_framework_leave_out(const tk_entry *entry) {
    if (entry->test) entry->test->data->disabled = true;
}

void tk_framework_release(tk_catalog *catalog) {
    if (catalog->set) criterion_finalize(catalog->set);
}

void tk_framework_print_version(const tk_options *options) {
    criterion_handle_args(2, (char *[]){(char *)options->program, "--version", NULL}, true);
}
