/* The checks of `replay`: one subject is held to what traces say. */
#include "replay/checks.h"

#include "replay/standings.h"

#include <string.h>

static void accuse(tk_test *t, const tk_bout *bout, tk_traces traces) {
    tk_source *others = NULL;
    size_t all = tk_sources_of(t, bout->source.interface, "traces", &others), count = 0;
    for (size_t i = 0; i < all; i++)
        if (others[i].subject != bout->source.subject || others[i].fixture != bout->source.fixture)
            others[count++] = others[i];
    tk_spot spot = bout->score->diverged ? bout->score->first : bout->score->current;
    tk_text message = {0};
    tk_text_format(&message, "%s:%zu: %s: ", traces.readings[spot.reading].path, spot.line,
                   bout->end == TK_BOUT_HUNG ? "hang" : "divergence");
    tk_give_evidence(t, bout, traces, others, count, &message);
    if (bout->score->diverged) {
        tk_test_hint(t, "if the two are equivalent, say so with 'equivalent'");
        if (bout->score->has_stand_ins)
            tk_test_hint(
                t,
                "redacted inputs had stand-ins; an output that depends on one needs 'equivalent PATH any'");
        tk_test_hint(t, "the subject must start with the contents that the recorded one had");
    }
    tk_test_fail_with(t, (tk_origin){0}, &message);
}

void tk_check_replay(tk_test *t, const tk_trial *trial, tk_traces traces) {
    const tk_interface *interface = trial->source.interface;
    tk_bout bout =
        tk_bout_play(t, &(tk_play){trial->source, traces.readings, .reading_count = traces.count}, false);
    tk_bouts_await(t, &bout, 1);
    const tk_score *score = bout.score;
    if (score->diverged || bout.end == TK_BOUT_CRASHED || bout.end == TK_BOUT_HUNG) accuse(t, &bout, traces);
    tk_text text = {0};
    if (bout.end != TK_BOUT_FINISHED) {
        tk_bout_describe_end(&bout, &text);
        tk_defer(t, NULL, text.data);
        if (bout.end == TK_BOUT_SKIPPED) tk_skip(t, "%s", text.data);
        tk_fail_at(t, (tk_origin){0}, "%s%s",
                   bout.end == TK_BOUT_UNBUILT ? "while the subject was constructed: " : "", text.data);
    }
    if (!score->calls && *score->stranger)
        tk_fail_at(t, trial->check->origin,
                   "the traces are of %s, and have no call of %s; to use them, say 'formerly %s'",
                   score->stranger, interface->name, score->stranger);
    if (!score->calls)
        tk_fail_at(t, trial->check->origin, "the traces have no call of %s\n%s", interface->name,
                   score->remarks);
    if (!score->compared)
        tk_skip(t, "none of %zu calls could be compared; %s", score->calls, score->first_reason);
    tk_standing standing = tk_standing_new(t, trial->source);
    tk_standing_add(&standing, &bout);
    tk_standing_show(&standing, &text);
    (void)printf("%s: %zu trace%s, %s%s%s", t->name, score->files, score->files == 1 ? "" : "s", text.data,
                 score->remarks,
                 score->keeps_inputs ? "  inputs were kept in memory, since the subject may point into them; "
                                       "'copied' says that it does not\n"
                                     : "");
    tk_text_free(&text);
}
