/* The `linearizable` check: chooses the judge, searches, and says what it covered. */
#include "concurrent/campaign.h"

#include "core/own.h"
#include "engine/search.h"
#include "process/child.h"
#include "suite/world.h"

#include <stdio.h>
#include <string.h>

enum {
    ROUNDS = 1600,
    FEWEST_ROUNDS = 60, /* enough for each shape and pace */
    UNJUDGED_ROUNDS = 100,
    REHEARSALS = 24,
    SCHEDULED_RUNS = 100,
};

/* A slow subject gets fewer rounds. */
static const tk_time PATIENCE = TK_SECONDS(10), PATIENCE_WITH_THREADS = TK_SECONDS(60);

/* Longer than a tick of the coarsest clock. */
static const tk_time CLOCK_TICK = TK_MILLISECONDS(1100);

typedef struct {
    tk_campaign campaign;
    tk_recording *recording, *control, *scratch;
    bool replay_fits; /* so far, the subject has repeated itself */
    size_t histories, undecided, calls;
} search;

static bool wants_replay(const search *now) {
    const tk_campaign *campaign = &now->campaign;
    bool beyond_model = !campaign->model_fits;
    for (const tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count; actor++)
        beyond_model |= actor->threaded && actor->method->verb == TK_VERB_OTHER && !actor->unjudged;
    /* What a cache evicts may depend on timing, and so may how many bytes one end of a stream moves. */
    bool may_be_stream = campaign->spsc && !campaign->model_fits;
    return beyond_model && now->replay_fits && !campaign->trial->source.interface->evicts && !may_be_stream;
}

/* The control was judged wrong though no calls overlapped. That is for tiers 1 and 2 to explain. */
static void distrust_judge(search *now) {
    const tk_recording *control = now->control;
    if (control->script.by_replay) {
        now->replay_fits = false;
        return;
    }
    tk_judgement judgement = tk_judge_by_model(&now->campaign, control, true);
    for (size_t i = 0; i < control->script.count; i++) {
        tk_actor *actor = control->script.moves[i].actor;
        tk_verb verb = actor->method->verb;
        if (!judgement.conflict[i] || (verb != TK_VERB_COUNT && verb != TK_VERB_SPACE)) continue;
        actor->unjudged = "it departs from the model on a single thread too";
        return;
    }
    now->campaign.model_fits = false;
}

static void rehearse(search *now) {
    tk_campaign *campaign = &now->campaign;
    tk_script *script = &now->recording->script;
    for (unsigned round = 0; round < REHEARSALS && campaign->model_fits; round++)
        if (tk_script_draw(campaign, round % 4 == 3 ? TK_SHAPE_LONG : TK_SHAPE_SHORT, script) &&
            tk_fails_without_overlap(campaign, script, NULL, 1, now->control, now->scratch))
            distrust_judge(now);
    for (unsigned round = 0; round < REHEARSALS && wants_replay(now); round++)
        if (tk_script_draw(campaign, TK_SHAPE_REPLAYED, script) &&
            tk_record(campaign, now->recording, (tk_timing){TK_PACE_ALONE, .seed = round}))
            tk_dismiss_unsteady(campaign, now->recording, 0, now->control, now->scratch);
}

/* Returns only if something other than the overlap of the calls may be to blame. */
static void accuse(search *now, tk_timing timing) {
    tk_campaign *campaign = &now->campaign;
    const tk_script *script = &now->recording->script;
    if (script->by_replay &&
        tk_dismiss_unsteady(campaign, now->recording, CLOCK_TICK / (tk_time)script->count, now->control,
                            now->scratch))
        return;
    tk_report_violation(campaign, now->recording, timing, now->control, now->scratch);
    distrust_judge(now);
}

static void count_history(search *now) {
    const tk_recording *recording = now->recording;
    now->histories++;
    now->calls += recording->script.count;
    for (size_t i = 0; i < recording->script.count; i++) {
        tk_actor *actor = recording->script.moves[i].actor;
        const tk_take *take = &recording->takes[i];
        if (tk_move_is_threaded(&recording->script.moves[i])) actor->outcomes[take->status]++;
        actor->has_answered |= recording->text.data[take->answer] != '\n';
    }
}

/* Most rounds are short and take turns, which finds a window between two locks on any machine. The others are
 * for code without locks, and for what takes many keys. False if there can be no more. */
static bool play_round(search *now, size_t round) {
    tk_campaign *campaign = &now->campaign;
    campaign->rounds++;
    bool can_replay = wants_replay(now), judges = !campaign->unjudged && (can_replay || campaign->model_fits);
    bool by_replay = !campaign->model_fits || (can_replay && round % 3 == 0),
         takes_locks = campaign->tally.lock_operations > 0;
    tk_script_shape shape = by_replay          ? TK_SHAPE_REPLAYED
                            : round % 29 == 28 ? TK_SHAPE_LONG
                            : round % 5 == 4   ? TK_SHAPE_GROWING
                                               : TK_SHAPE_SHORT;
    bool parallel = shape == TK_SHAPE_LONG || !takes_locks ? round % 4 != 0 : round % 4 == 1;
    tk_timing timing = {parallel ? TK_PACE_PARALLEL : TK_PACE_SWITCHED,
                        .seed = tk_random_next(&campaign->random)};
    if (!tk_script_draw(campaign, shape, &now->recording->script))
        return now->histories || round < UNJUDGED_ROUNDS;
    if (!tk_record(campaign, now->recording, timing)) return false;
    if (!judges) return round < UNJUDGED_ROUNDS || tk_thread_watch_is_rising(campaign);
    tk_linearizability verdict = tk_judge(campaign, now->recording, now->scratch, false).verdict;
    if (verdict == TK_LINEARIZABLE_NO) accuse(now, timing);
    if (verdict == TK_LINEARIZABLE_YES)
        count_history(now);
    else
        now->undecided++;
    return true;
}

static void play(search *now, tk_time budget) {
    size_t asked = now->campaign.trial->suite->cases, rounds = asked ? asked : ROUNDS;
    tk_time start = tk_monotonic_now();
    for (size_t round = 0; play_round(now, round); round++) {
        tk_time spent = tk_monotonic_now() - start;
        bool enough = budget ? spent >= budget && round + 1 >= FEWEST_ROUNDS
                             : round + 1 >= rounds || (!asked && round >= FEWEST_ROUNDS && spent > PATIENCE);
        if (enough && (!tk_thread_watch_is_rising(&now->campaign) || spent > budget + PATIENCE_WITH_THREADS))
            return;
    }
}

static void describe_actor(const tk_actor *actor, tk_text *into) {
    const char *separator = ": ";
    tk_text_format(into, "  %s", actor->method->name);
    for (tk_status status = 0; status < TK_COUNT(actor->outcomes); status++) {
        if (!actor->outcomes[status]) continue;
        tk_text_format(into, "%s%zu %s", separator, actor->outcomes[status], tk_status_name(status));
        separator = ", ";
    }
    if (*separator == ':')
        tk_text_add(into, ": not called from threads");
    else if (!actor->outcomes[TK_STATUS_OK])
        tk_text_add(into, "; it NEVER SUCCEEDED");
    if (actor->unjudged) tk_text_format(into, "; not judged: %s", actor->unjudged);
    tk_text_add(into, "\n");
}

static void report_coverage(const search *now) {
    const tk_campaign *campaign = &now->campaign;
    tk_text text = {0};
    tk_text_format(&text,
                   "%s: %zu histories of %zu calls, %zu more undecided within %d MiB; %zu lock operations, "
                   "%zu switches\n",
                   campaign->t->name, now->histories, now->calls, now->undecided, TK_JUDGE_MEBIBYTES,
                   campaign->tally.lock_operations, campaign->tally.switches);
    for (const tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count; actor++)
        if (actor->method->concurrent) describe_actor(actor, &text);
    if (campaign->family && !campaign->model_fits)
        tk_text_add(&text,
                    "  it departs from the model on a single thread too, so it was compared with itself\n");
    (void)fputs(text.data, stdout);
    tk_text_free(&text);
}

static const char *why_nothing_was_judged(const search *now) {
    const tk_campaign *campaign = &now->campaign;
    if (campaign->spsc && !campaign->model_fits)
        return "'spsc' is judged only for a queue of items with 'op push', and not for a stream of bytes";
    if (!campaign->model_fits && !wants_replay(now))
        return campaign->family ? "it departs from the model on a single thread too; see tiers 1 and 2"
                                : "it has no model, and its answers vary even when no calls overlap";
    if (!now->histories && !now->undecided)
        return campaign->spsc ? "'spsc' needs a 'concurrent' push and a 'concurrent' pop or peek"
                              : "no 'concurrent' method can be called over and over with made-up inputs";
    for (const tk_actor *actor = campaign->actors; actor < campaign->actors + campaign->actor_count; actor++)
        if (actor->has_answered && !actor->unjudged) return NULL;
    return "no answer could be judged; it needs a method that shows the state, and answers alike on every "
           "run";
}

static void require_fresh_instances(tk_test *t, tk_source source) {
    for (size_t i = 0; i < source.interface->method_count && !source.subject && !source.fixture; i++) {
        const tk_method *method = &source.interface->methods[i];
        if (method->concurrent && !tk_method_only_reads(method))
            TK_SKIP_CHECK(t, "it needs a 'subject' that starts the interface afresh");
    }
}

static void restore_locks(void *context) {
    TK_RUNTIME_SCOPE;
    (void)context;
    tk_locks_divert(false);
}

static void free_crew(void *crew) {
    TK_RUNTIME_SCOPE;
    tk_crew_free(crew);
}

static void start_crew(tk_campaign *campaign) {
    int error = 0;
    campaign->crew = tk_crew_new(&error);
    tk_defer(campaign->t, free_crew, campaign->crew);
    if (error) TK_SKIP_CHECK(campaign->t, "cannot start a thread: %s", strerror(error));
}

bool tk_campaign_rehearse(tk_campaign *campaign) {
    tk_test *t = campaign->t;
    require_fresh_instances(t, campaign->trial->source);
    search now = {*campaign, tk_recording_new(t), tk_recording_new(t), tk_recording_new(t),
                  .replay_fits = true};
    tk_thread_watch_begin(&now.campaign);
    tk_cast_actors(&now.campaign, now.scratch);
    if (!now.campaign.unjudged) rehearse(&now);
    *campaign = now.campaign;
    return wants_replay(&now);
}

/* What the scheduler finds can be replayed, and real threads then reach what it cannot switch at. */
static void try_schedules(tk_test *t, const tk_trial *trial) {
    if (!tk_child_can_have_threads()) return;
    tk_check_schedules(t, trial,
                       (tk_system){.origin = trial->check->origin,
                                   .runs = SCHEDULED_RUNS,
                                   .time_limit = TK_SECONDS(2),
                                   .is_extra = true});
}

void tk_check_linearizable(tk_test *t, const tk_trial *trial) {
    TK_RUNTIME_SCOPE;
    require_fresh_instances(t, trial->source);
    try_schedules(t, trial);
    t->drew_random = true;
    tk_schedule window = tk_schedule_read(t);
    search now = {{t, trial, .random = tk_random_from_seed(window.seed + window.shard)},
                  tk_recording_new(t),
                  tk_recording_new(t),
                  tk_recording_new(t),
                  .replay_fits = true};
    start_crew(&now.campaign);
    tk_thread_watch_begin(&now.campaign);
    tk_cast_actors(&now.campaign, now.scratch);
    if (!now.campaign.unjudged) rehearse(&now);
    /* By now the subject has loaded what it loads on demand. */
    tk_defer(t, restore_locks, NULL);
    tk_locks_divert(true);
    play(&now, window.budget);
    t->waived = now.campaign.unjudged != NULL;
    const char *obstacle = t->waived ? now.campaign.unjudged : why_nothing_was_judged(&now);
    if (obstacle) TK_SKIP_CHECK(t, "%s", obstacle);
    report_coverage(&now);
}
