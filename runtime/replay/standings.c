/* Totals by method, and verdicts. */
#include "replay/standings.h"

#include "suite/lifecycle.h"

#include <string.h>

const char *tk_ruling_name(tk_ruling ruling) {
    static const char *const names[] = {"match",
                                        "observation-mismatch",
                                        "reference-infra-failure",
                                        "clone-infra-failure",
                                        "both-infra-failure",
                                        "harness-error"};
    return names[ruling];
}

tk_standing tk_standing_new(tk_test *t, tk_source source) {
    return (tk_standing){source,
                         .methods = tk_alloc(t, source.interface->method_count * sizeof(tk_method_score)),
                         .end = TK_BOUT_FINISHED};
}

void tk_standing_add(tk_standing *standing, const tk_bout *bout) {
    const tk_score *score = bout->score;
    if (!standing->abandoned)
        memcpy(standing->first_reason, score->first_reason, sizeof standing->first_reason);
    standing->calls += score->calls;
    standing->compared += score->compared;
    standing->diverged += score->diverged;
    standing->abandoned += score->abandoned;
    standing->end = bout->end;
    for (size_t i = 0; i < standing->source.interface->method_count; i++) {
        standing->methods[i].compared += score->methods[i].compared;
        standing->methods[i].diverged += score->methods[i].diverged;
        standing->methods[i].refused += score->methods[i].refused;
    }
}

/* A time-out is never a mismatch, and to have compared nothing is never a match. */
tk_ruling tk_standing_rule(const tk_standing *standing, double threshold, bool has_reference_failed) {
    bool has_failed =
        standing->end == TK_BOUT_HUNG || standing->end == TK_BOUT_UNBUILT || standing->end == TK_BOUT_SKIPPED;
    if (standing->end == TK_BOUT_REFUSED) return TK_RULING_HARNESS_ERROR;
    if (has_failed)
        return has_reference_failed ? TK_RULING_BOTH_INFRA_FAILURE : TK_RULING_CLONE_INFRA_FAILURE;
    if (has_reference_failed) return TK_RULING_REFERENCE_INFRA_FAILURE;
    if (standing->end == TK_BOUT_CRASHED ||
        (double)standing->diverged * 100 > threshold * (double)standing->compared)
        return TK_RULING_OBSERVATION_MISMATCH;
    return standing->compared ? TK_RULING_MATCH : TK_RULING_HARNESS_ERROR;
}

void tk_standing_show(const tk_standing *standing, tk_text *into) {
    const tk_interface *interface = standing->source.interface;
    tk_text_format(into, "%zu calls, %zu compared, %zu diverged\n", standing->calls, standing->compared,
                   standing->diverged);
    for (size_t i = 0; i < interface->method_count; i++) {
        tk_method_score own = standing->methods[i];
        if (own.compared)
            tk_text_format(into, "  %s: %zu compared, %zu diverged\n", interface->methods[i].name,
                           own.compared, own.diverged);
        if (own.refused)
            tk_text_format(into, "  %s: %zu refused for want of room\n", interface->methods[i].name,
                           own.refused);
    }
    size_t unseen = 0;
    for (size_t i = 0; standing->calls && i < interface->method_count; i++)
        if (!standing->methods[i].compared && !interface->methods[i].left_out)
            tk_text_format(into, "%s%s", unseen++ ? ", " : "  never compared: ", interface->methods[i].name);
    if (unseen) tk_text_add(into, "\n");
    if (standing->abandoned)
        tk_text_format(into, "  %zu instances were not followed to their end; the first: %s\n",
                       standing->abandoned, standing->first_reason);
}

static bool is_waived(tk_source source, const char *name) {
    for (size_t i = 0; source.subject && i < source.subject->waiver_count; i++)
        if (strcmp(source.subject->waivers[i].check, name) == 0) return true;
    return false;
}

size_t tk_sources_of(tk_test *t, const tk_interface *interface, const char *name, tk_source **sources) {
    size_t all = 0, count = 0;
    for (tk_source source; tk_life_source_at(interface, all, &source);) all++;
    *sources = tk_alloc(t, (all + 1) * sizeof **sources);
    for (size_t i = 0; i < all; i++) {
        tk_life_source_at(interface, i, &(*sources)[count]);
        count += !is_waived((*sources)[count], name);
    }
    if (!all) (*sources)[count++] = (tk_source){.interface = interface};
    return count;
}
