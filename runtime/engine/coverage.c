/* Counting and reporting what a search has reached. */
#include "engine/coverage.h"

#include "core/own.h"
#include "subject/instance.h"

#include <stdio.h>
#include <string.h>

static size_t position(const tk_coverage *coverage, const char *name) {
    size_t i = 0;
    while (i < coverage->count &&
           strncmp(coverage->tallies[i].name, name, sizeof coverage->tallies->name - 1) != 0)
        i++;
    return i;
}

bool tk_coverage_knows(const tk_coverage *coverage, const char *name) {
    return position(coverage, name) < coverage->count || coverage->count == TK_MOST_TALLIES;
}

tk_tally *tk_coverage_tally(tk_coverage *coverage, const char *name) {
    TK_RUNTIME_SCOPE;
    size_t i = position(coverage, name);
    if (i < coverage->count) return &coverage->tallies[i];
    if (i >= TK_MOST_TALLIES - 1) i = TK_MOST_TALLIES - 1, name = "all others";
    (void)snprintf(coverage->tallies[i].name, sizeof coverage->tallies->name, "%s", name);
    coverage->count = i + 1;
    return &coverage->tallies[i];
}

static void print_tally(const tk_tally *tally, tk_text *into) {
    const char *separator = "";
    tk_text_format(into, "  %s: ", tally->name);
    for (size_t i = 1; i <= TK_COUNT(tally->outcomes); i++) {
        tk_status status = (tk_status)(i % TK_COUNT(tally->outcomes));
        if (!tally->outcomes[status]) continue;
        tk_text_format(into, "%s%zu %s", separator, tally->outcomes[status],
                       status == TK_STATUS_FAILURE ? "not ok" : tk_status_name(status));
        separator = ", ";
    }
    if (!tally->outcomes[TK_STATUS_OK])
        tk_text_add(into, *separator          ? "; it NEVER SUCCEEDED"
                          : tally->is_stepped ? "it NEVER RAN"
                                              : "not called by this check");
    tk_text_add(into, "\n");
}

void tk_coverage_print(const tk_coverage *coverage, tk_text *into) {
    tk_text_format(into, "%zu case%s", coverage->cases, coverage->cases == 1 ? "" : "s");
    if (coverage->dropped) tk_text_format(into, " and %zu dropped", coverage->dropped);
    if (coverage->steps)
        tk_text_format(into, ", %zu steps, the longest %zu", coverage->steps, coverage->longest);
    if (coverage->depth) tk_text_format(into, "; all up to depth %zu", coverage->depth);
    if (coverage->time_limit)
        tk_text_format(into, "; stopped after %g s", (double)coverage->time_limit / 1e9);
    tk_text_add(into, "\n");
    for (size_t i = 0; i < coverage->count; i++) print_tally(&coverage->tallies[i], into);
    if (*coverage->remark) tk_text_format(into, "  note: %s\n", coverage->remark);
}
