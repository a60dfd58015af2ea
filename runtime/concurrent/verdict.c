/* From a recording that was judged wrong to a failure: a control, shrinking, and the report.
 *
 * A script is shrunk by running it again with fewer calls, so what is shown did happen, in full. */
#include "concurrent/campaign.h"

#include "linearize/report.h"

#include <stdio.h>
#include <string.h>

enum {
    TRIES_FOR_A_CUT = 100,
    TRIES_FOR_A_CHUNK = 20,
    MOST_TRIES = 8000,
    FEWEST_CONTROLS = 40,
    CONTROLS = 200,
    CONTROLS_FOR_A_ROUND = 4,
    MOST_SHOWN_IN_FULL = 10,
    MOST_SHOWN = 30,
};

static const tk_time PATIENCE = TK_SECONDS(5);

bool tk_fails_without_overlap(tk_campaign *campaign, const tk_script *script, const tk_order *first,
                              size_t rounds, tk_recording *control, tk_recording *scratch) {
    /* A replay cannot stand for a subject that tells its threads apart, but a model can. */
    tk_pace pace = script->by_replay ? TK_PACE_SERIAL : TK_PACE_ALONE;
    control->script = *script;
    tk_time deadline = tk_monotonic_now() + PATIENCE;
    for (size_t round = 0; round < rounds && (round < FEWEST_CONTROLS || tk_monotonic_now() < deadline);
         round++, first = NULL) {
        tk_timing timing = {first ? TK_PACE_ALONE : pace, tk_random_next(&campaign->random), .order = first};
        if (!tk_record(campaign, control, timing)) return false;
        if (tk_judge(campaign, control, scratch, false).verdict == TK_LINEARIZABLE_NO) return true;
    }
    return false;
}

bool tk_dismiss_unsteady(tk_campaign *campaign, const tk_recording *recording, tk_time pause,
                         tk_recording *first, tk_recording *second) {
    tk_order order;
    tk_recording_order(recording, &order);
    first->script = second->script = recording->script;
    if (!tk_record(campaign, first, (tk_timing){TK_PACE_ALONE, .order = &order}) ||
        !tk_record(campaign, second, (tk_timing){TK_PACE_ALONE, .order = &order, .pause = pause}))
        return false;
    bool any = false;
    for (size_t i = 0; i < order.count; i++) {
        if (tk_takes_agree(first, second, i)) continue;
        first->script.moves[i].actor->unjudged =
            "its answers vary from one run on a single thread to the next";
        any = true;
    }
    return any;
}

typedef struct {
    tk_campaign *campaign;
    const tk_recording *best;
    tk_timing timing; /* of the best */
    tk_recording *candidate, *spare, *scratch;
    unsigned tries_left;
    tk_time deadline;
} shrinker;

static bool may_go_on(const shrinker *now) { return now->tries_left && tk_monotonic_now() < now->deadline; }

static bool fails_again(shrinker *now, unsigned tries) {
    tk_timing timing = now->timing;
    for (unsigned i = 0; i < tries && may_go_on(now); i++) {
        now->tries_left--;
        if (!tk_record(now->campaign, now->candidate, timing)) now->tries_left = 0;
        if (now->tries_left &&
            tk_judge(now->campaign, now->candidate, now->scratch, false).verdict == TK_LINEARIZABLE_NO) {
            tk_recording *kept = now->candidate;
            now->candidate = now->spare;
            now->best = now->spare = kept;
            now->timing = timing;
            return true;
        }
        /* Turns repeat a failure far more surely, where they can bring it about at all. */
        timing = (tk_timing){i % 4 ? now->timing.pace : TK_PACE_SWITCHED,
                             .seed = tk_random_next(&now->campaign->random)};
    }
    return false;
}

/* Lanes that are left without a move go too. False if fewer than two would stay. */
static bool cut(const tk_script *script, size_t first, size_t length, tk_script *into) {
    *into = *script;
    into->count = into->lanes = 0;
    int last_lane = TK_LANE_BEFORE;
    for (size_t i = 0; i < script->count; i++) {
        tk_move move = script->moves[i];
        if (i >= first && i - first < length) continue;
        if (tk_move_is_threaded(&move)) {
            into->lanes += move.lane != last_lane;
            last_lane = move.lane;
            move.lane = (int)into->lanes - 1;
        }
        into->moves[into->count++] = move;
    }
    return into->lanes > 1;
}

static bool sweep(shrinker *now, size_t length) {
    bool shrank = false;
    for (size_t end = now->best->script.count; end && may_go_on(now);) {
        size_t first = end > length ? end - length : 0;
        shrank |= cut(&now->best->script, first, end - first, &now->candidate->script) &&
                  fails_again(now, length == 1 ? TRIES_FOR_A_CUT : TRIES_FOR_A_CHUNK);
        end = first;
    }
    return shrank;
}

static void shrink(shrinker *now) {
    for (size_t length = now->best->script.count / 2; length > 1; length /= 2) sweep(now, length);
    while (sweep(now, 1)) continue;
}

static void print_take(const tk_history_call *call, char *buffer, size_t size, void *text) {
    const tk_take *take = call->operation;
    const char *made = (const char *)text + take->call, *outcome = (const char *)text + take->outcome;
    (void)snprintf(buffer, size, "%s%.*s", made + strspn(made, " "), (int)strcspn(outcome, "\n"), outcome);
}

/* A short history is shown in full, and a longer one without its idle reads. Otherwise the conflict stands
 * alone. */
static void describe(const tk_recording *recording, const tk_judgement *judgement, const char *model,
                     tk_text *into) {
    const tk_script *script = &recording->script;
    size_t needed = 0, shown[TK_MOST_MOVES], count = 0;
    for (size_t i = 0; i < script->count; i++) needed += judgement->conflict[i] || !judgement->reads[i];
    tk_history_call calls[TK_MOST_MOVES];
    for (size_t i = 0; i < script->count; i++) {
        const tk_take *take = &recording->takes[i];
        calls[i] = (tk_history_call){take, take->called, take->returned,
                                     .thread = tk_move_thread(&script->moves[i])};
        if (script->count <= MOST_SHOWN_IN_FULL || judgement->conflict[i] ||
            (!judgement->reads[i] && needed <= MOST_SHOWN))
            shown[count++] = i;
    }
    tk_text_format(into, "not linearizable: no order of %s fits %s", count == 1 ? "this call" : "these calls",
                   model);
    if (count < script->count)
        tk_text_format(into, ", with or without any of the other %zu", script->count - count);
    tk_text_add(into, "\n");
    tk_history_model printer = {.print = print_take, .context = recording->text.data};
    tk_history_show(&(tk_linearize_options){.model = &printer, .calls = calls}, shown, count, into);
    tk_text_truncate(into, into->length - 1);
}

static const char *model_name(const tk_campaign *campaign, const tk_script *script) {
    const tk_interface *interface = campaign->trial->source.interface;
    if (script->by_replay) return "what one thread gets from a fresh instance";
    if (campaign->family == TK_FAMILY_QUEUE) return interface->is_stack ? "a stack" : "a queue";
    return interface->evicts ? "a cache" : tk_callable_role(&script->writer->call, "val") ? "a map" : "a set";
}

/* What has nothing to do with threads may be rare too, so the controls outnumber the rounds that it took. */
static bool overlap_is_to_blame(tk_campaign *campaign, const tk_recording *wrong, tk_recording *control,
                                tk_recording *scratch) {
    tk_order order;
    tk_recording_order(wrong, &order);
    return !tk_fails_without_overlap(campaign, &wrong->script, &order,
                                     CONTROLS + CONTROLS_FOR_A_ROUND * campaign->rounds, control, scratch);
}

tk_judgement tk_describe_violation(tk_campaign *campaign, const tk_recording *recording,
                                   tk_recording *scratch, tk_text *into) {
    tk_test *t = campaign->t;
    tk_judgement judgement = tk_judge(campaign, recording, scratch, true);
    const char *model = model_name(campaign, &recording->script);
    describe(recording, &judgement, model, into);
    tk_text_truncate(&t->journal, 0);
    tk_test_hint(t, "a call ran from the first moment shown to the second; thread 0 is the test's own");
    tk_test_hint(t, "a method that does not promise to take effect at one instant is 'concurrent weak'");
    return judgement;
}

void tk_report_violation(tk_campaign *campaign, const tk_recording *found, tk_timing timing,
                         tk_recording *control, tk_recording *scratch) {
    tk_test *t = campaign->t;
    if (!overlap_is_to_blame(campaign, found, control, scratch)) return;
    shrinker now = {campaign,
                    found,
                    timing,
                    tk_recording_new(t),
                    tk_recording_new(t),
                    scratch,
                    MOST_TRIES,
                    tk_monotonic_now() + PATIENCE};
    shrink(&now);
    if (now.best != found && !overlap_is_to_blame(campaign, now.best, control, scratch)) return;
    tk_text message = {0};
    tk_judgement judgement = tk_describe_violation(campaign, now.best, scratch, &message);
    tk_portray_violation(t, now.best, &judgement, model_name(campaign, &found->script));
    tk_test_fail_with(t, t->origin, &message);
}
