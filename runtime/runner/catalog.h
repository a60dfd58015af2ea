/* The tests of a program, generated and hand-written, and which of them were asked for. */
#ifndef TK_RUNNER_CATALOG_H
#define TK_RUNNER_CATALOG_H

#include "core/cases.h"
#include "runner/options.h"

typedef struct tk_entry {
    const char *name;
    const char *const *labels; /* ends with NULL */
    tk_origin origin;
    const tk_case *check;                /* a generated check; otherwise the next two are set */
    struct criterion_test *test;         /* a hand-written test, in `set` */
    const struct criterion_suite *suite; /* and its suite */
} tk_entry;

typedef struct tk_catalog {
    tk_entry *entries; /* generated checks in the order of registration, then hand-written tests by name */
    size_t count;
    tk_case_list checks;
    struct criterion_test_set *set; /* NULL where Criterion was not needed */
} tk_catalog;

/* Leaves only the selected tests in the catalog, and Criterion's other tests disabled. False, after saying
 * why, if that is none. The caller frees the catalog either way. */
bool tk_catalog_select(tk_catalog *catalog, const tk_options *options);

void tk_catalog_print(const tk_catalog *catalog, bool with_labels);
void tk_catalog_free(tk_catalog *catalog);

#endif
