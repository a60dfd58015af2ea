/* Hand-written state machines, and laws over the steps of any case. */
#include "core/own.h"
#include "engine/coverage.h"
#include "engine/stream.h"

#include <string.h>

typedef struct tk_watched_law {
    struct tk_watched_law *next;
    tk_law law;
    size_t since; /* the step whose consequence is awaited, or zero */
} watched_law;

void tk_add_law(tk_test *t, tk_law law) {
    tk_stream *stream = tk_stream_of(t);
    watched_law **last = &stream->laws;
    while (*last) last = &(*last)->next;
    *last = tk_arena_alloc(&stream->arena, sizeof **last, 0);
    (*last)->law = law;
}

static void check_law(tk_stream *stream, watched_law *watched, const char *name) {
    const tk_law *law = &watched->law;
    if (law->after && !tk_coverage_knows(stream->coverage, law->after))
        tk_stream_fail(stream, TK_FAILURE_HARNESS, law->origin, "no action or method is named '%s'",
                       law->after);
    if (!watched->since && (!law->after || (name && strcmp(name, law->after) == 0)))
        watched->since = stream->steps;
    if (!watched->since) return;
    TK_USER_SCOPE;
    stream->blame = TK_FAILURE_LAW;
    if (law->condition(stream->t, law->context) != law->is_forbidden)
        watched->since = 0;
    else if (law->is_forbidden)
        tk_stream_fail(stream, TK_FAILURE_LAW, law->origin, "'%s' holds, and never should", law->name);
    else if (stream->steps - watched->since >= law->within)
        tk_stream_fail(stream, TK_FAILURE_LAW, law->origin, "'%s' does not hold %s%.0u%safter '%s'",
                       law->name, law->within ? "within " : "", law->within, law->within ? " steps " : "",
                       law->after ? law->after : "a step");
}

void tk_step_end(tk_stream *stream, const char *name) {
    for (watched_law *watched = stream->laws; watched; watched = watched->next)
        check_law(stream, watched, name);
}

void tk_run_actions(tk_test *t, const tk_action *actions, size_t count, void *state) {
    tk_stream *stream = tk_stream_of(t);
    unsigned *weights = tk_arena_alloc(&stream->arena, count * sizeof *weights, 0);
    tk_tally **tallies = tk_arena_alloc(&stream->arena, count * sizeof(tk_tally *), 0);
    for (size_t i = 0; i < count; i++) {
        if (!actions[i].name || !actions[i].run)
            tk_stream_fail(stream, TK_FAILURE_HARNESS, t->origin, "action %zu lacks its name or its function",
                           i);
        weights[i] = actions[i].weight ? actions[i].weight : 1;
        tallies[i] = tk_coverage_tally(stream->coverage, actions[i].name);
        tallies[i]->is_stepped = true;
    }
    tk_mix mix = {weights, count, .is_fixed = false};
    for (size_t i; (i = tk_step_begin(stream, count, tk_mix_propose(stream, &mix))) < count;) {
        if (actions[i].is_enabled && !actions[i].is_enabled(state)) continue;
        if (stream->narrates) tk_text_format(&stream->t->journal, "    // %s\n", actions[i].name);
        actions[i].run(t, state);
        tallies[i]->outcomes[TK_STATUS_OK]++;
        tk_step_end(stream, actions[i].name);
    }
}
