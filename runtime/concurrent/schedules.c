/* The `schedules` check: each simulated run makes one script's calls, and judges them. */
#include "concurrent/campaign.h"

#include "concurrent/observer.h"
#include "process/child.h"
#include "sched/sched.h"
#include "suite/world.h"

#include <stdio.h>
#include <string.h>

enum { CONTROLS = 40 };

/* It is in shared memory, and each run works on a copy. */
typedef struct {
    tk_campaign campaign;
    bool can_replay;
    size_t judged; /* runs */
    tk_actor actors[];
} briefing;

/* In a process of its own, since the subject may start threads that the runs would then lack. */
static void prepare(tk_test *t, const void *context) {
    briefing *shared = *(briefing *const *)context;
    tk_campaign campaign = {t, shared->campaign.trial, .random = shared->campaign.random};
    shared->can_replay = tk_campaign_rehearse(&campaign);
    memcpy(shared->actors, campaign.actors, campaign.actor_count * sizeof(tk_actor));
    shared->campaign = campaign;
}

static bool draw_script(tk_campaign *campaign, bool can_replay, tk_script *script) {
    TK_SCHEDULER_SCOPE(NULL);
    uint64_t roll = tk_random_between(&campaign->random, 0, 29);
    tk_script_shape shape = !campaign->model_fits || (can_replay && roll % 3 == 0) ? TK_SHAPE_REPLAYED
                            : roll == 29                                           ? TK_SHAPE_LONG
                            : roll % 5 == 4                                        ? TK_SHAPE_GROWING
                                                                                   : TK_SHAPE_SHORT;
    if (!tk_script_draw(campaign, shape, script)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < script->count; i++)
        if (tk_decide(TK_DECIDE_OPERATION, 1)) script->moves[kept++] = script->moves[i];
    tk_sched.record->state.tally.operations = script->count = kept;
    return true;
}

static void accuse(tk_campaign *campaign, const tk_recording *recording, tk_recording *scratch,
                   bool narrates) {
    tk_test *t = campaign->t;
    tk_recording *control = tk_recording_new(t);
    tk_order order;
    tk_recording_order(recording, &order);
    if (recording->script.by_replay &&
        tk_dismiss_unsteady(campaign, recording, TK_SECONDS(1), control, scratch))
        return;
    /* A fault that one thread shows too is for `sequences` to report. */
    if (tk_fails_without_overlap(campaign, &recording->script, &order, CONTROLS, control, scratch)) return;
    tk_text message = {0};
    tk_judgement judgement = tk_describe_violation(campaign, recording, scratch, &message);
    for (size_t i = 0; narrates && i < recording->script.count; i++) {
        if (!judgement.conflict[i]) continue;
        const tk_take *take = &recording->takes[i];
        const char *call = recording->text.data + take->call;
        tk_event_add(TK_MOMENT_VIOLATION, &(tk_thread){.lane = take->lane}, take->link, NULL, "%s",
                     call + strspn(call, " "));
    }
    tk_test_fail_with(t, t->origin, &message);
}

static void run_script(tk_test *t, const void *context) {
    briefing *shared = *(briefing *const *)context;
    tk_campaign campaign = shared->campaign;
    campaign.actors = memcpy(tk_alloc(t, campaign.actor_count * sizeof(tk_actor)), shared->actors,
                             campaign.actor_count * sizeof(tk_actor));
    campaign.random = t->random;
    tk_recording *recording = tk_recording_new(t), *scratch = tk_recording_new(t);
    if (!draw_script(&campaign, shared->can_replay, &recording->script)) return;
    tk_observer_begin(campaign.trial, true);
    if (!tk_record(&campaign, recording, (tk_timing){.pace = TK_PACE_SWITCHED})) return;
    bool narrates = tk_sched.plan.narrates, by_replay = recording->script.by_replay;
    tk_sched.is_settled = true;
    tk_sched.plan.narrates = tk_sched.has_faults = tk_sched.may_stall = false;
    tk_instance_witness = NULL;
    /* A replay could not repeat what a fault or a delay has done. */
    if (campaign.unjudged || (by_replay && (!shared->can_replay || tk_sched.upsets))) return;
    tk_linearizability verdict = tk_judge(&campaign, recording, scratch, false).verdict;
    shared->judged += verdict == TK_LINEARIZABLE_YES;
    if (verdict == TK_LINEARIZABLE_NO) accuse(&campaign, recording, scratch, narrates);
}

void tk_check_schedules(tk_test *t, const tk_trial *trial, tk_system system) {
    briefing *shared =
        tk_child_share(t, sizeof *shared + trial->source.interface->method_count * sizeof(tk_actor));
    shared->campaign = (tk_campaign){t, trial, .random = tk_random_from_seed(0)};
    tk_child_run(t, prepare, &shared);
    tk_text_truncate(&t->journal, 0);
    tk_text_truncate(&t->hints, 0);
    bool is_threaded = false;
    for (size_t i = 0; i < shared->campaign.actor_count; i++) is_threaded |= shared->actors[i].threaded;
    if (!is_threaded && system.is_extra) return;
    if (!is_threaded) TK_SKIP_CHECK(t, "no 'concurrent' method may be called at any time");
    system.body = run_script;
    system.context = &shared;
    tk_system_search(t, &system);
    if (!shared->judged && !system.is_extra)
        (void)printf("  no answers were judged, so only crashes, deadlocks and hangs were looked for%s%s\n",
                     shared->campaign.unjudged ? ": " : "",
                     shared->campaign.unjudged ? shared->campaign.unjudged : "");
}
