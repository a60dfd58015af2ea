/* The checks of `differential-rollout`. The first subject is the reference: it records a round of calls while
 * the others, each in its own process, replay the round before. */
#include "replay/checks.h"

#include "engine/artifacts.h"
#include "engine/search.h"
#include "primitives/disk.h"
#include "replay/standings.h"

#include <string.h>

enum { USUAL_CASES = 200, CASES_A_ROUND = 25, USUAL_SECONDS = 10 };

typedef struct {
    tk_standing standing;
    tk_text evidence; /* of its first failure */
} candidate;

typedef struct {
    tk_test *t;
    const tk_trial *trial;
    tk_traces traces;
    tk_source *sources; /* the reference, and then the candidates */
    size_t count;
    candidate *candidates; /* as the sources; the first is for what the reference has to say */
    tk_schedule schedule;
    size_t cases, off_model;
    tk_time deadline;
    const char *tapes[2];
} rollout;

static bool wants_round(const rollout *now, size_t round) {
    bool any_is_left = false;
    for (size_t i = 1; i < now->count; i++)
        any_is_left |= now->candidates[i].standing.end == TK_BOUT_FINISHED;
    if (!round) return true;
    if (now->traces.count || !any_is_left || now->candidates->standing.end != TK_BOUT_FINISHED) return false;
    return (now->schedule.budget || round * CASES_A_ROUND < now->cases) &&
           (!now->deadline || tk_monotonic_now() < now->deadline);
}

static tk_bout start_reference(const rollout *now, size_t round) {
    const char *tape = now->tapes[round % 2];
    tk_disk_replace(tape, "", 0);
    if (now->traces.count)
        return tk_bout_play(now->t,
                            &(tk_play){*now->sources, now->traces.readings, now->traces.count,
                                       .judges_nothing = true, .tape = tape},
                            false);
    size_t left = now->schedule.budget ? CASES_A_ROUND : now->cases - round * CASES_A_ROUND;
    tk_generation generation = {*now->trial, tape,
                                now->schedule.seed + round * now->schedule.shards + now->schedule.shard,
                                left < CASES_A_ROUND ? left : CASES_A_ROUND};
    generation.trial.source = *now->sources;
    generation.trial.source.exemptions = now->trial->source.exemptions;
    return tk_bout_start(now->t, *now->sources, tk_generate_calls, &generation, false);
}

static void hear_reference(rollout *now, const tk_bout *bout) {
    candidate *reference = now->candidates;
    now->off_model += bout->score->diverged;
    tk_standing_add(&reference->standing, bout);
    if (bout->end != TK_BOUT_FINISHED) tk_bout_describe_end(bout, &reference->evidence);
    if (*bout->score->remarks) (void)printf("%s", bout->score->remarks);
    if (now->traces.count && bout->end == TK_BOUT_FINISHED && !bout->score->calls) {
        reference->standing.end = TK_BOUT_REFUSED;
        tk_text_format(&reference->evidence, "the traces have no call of %s", bout->source.interface->name);
    }
}

/* A divergence within the threshold needs no evidence, but that is known only at the end. */
static void hear_candidate(rollout *now, candidate *own, const tk_bout *bout, tk_reading reading) {
    tk_standing_add(&own->standing, bout);
    bool is_broken = bout->end != TK_BOUT_FINISHED && bout->end != TK_BOUT_CRASHED;
    if (!is_broken && !own->evidence.length && (bout->score->diverged || bout->end == TK_BOUT_CRASHED)) {
        tk_give_evidence(now->t, bout, (tk_traces){&reading, 1}, now->sources, 1, &own->evidence);
        if (!bout->score->diverged) return;
    }
    if (bout->end == TK_BOUT_FINISHED) return;
    if (own->evidence.length) tk_text_add(&own->evidence, "\n  later, ");
    tk_bout_describe_end(bout, &own->evidence);
}

static void run_rounds(rollout *now) {
    tk_test *t = now->t;
    tk_bout *bouts = tk_alloc(t, now->count * sizeof *bouts);
    bool has_tape = false;
    for (size_t round = 0;; round++) {
        size_t mark = tk_test_mark(t);
        bool records = (!round || has_tape) && wants_round(now, round);
        if (!records && !has_tape) return;
        const tk_reading reading = {.path = now->tapes[(round + 1) % 2]};
        for (size_t i = 0; i < now->count; i++) {
            bouts[i] = (tk_bout){.end = TK_BOUT_FINISHED};
            if (!i && records) bouts[i] = start_reference(now, round);
            if (i && has_tape && now->candidates[i].standing.end == TK_BOUT_FINISHED)
                bouts[i] = tk_bout_play(t, &(tk_play){now->sources[i], &reading, 1, .goes_on = true}, false);
        }
        tk_bouts_await(t, bouts, now->count);
        for (size_t i = 1; i < now->count; i++)
            if (bouts[i].score) hear_candidate(now, &now->candidates[i], &bouts[i], reading);
        if (records) hear_reference(now, bouts);
        has_tape = records;
        tk_test_unwind(t, mark);
    }
}

static void conclude(rollout *now) {
    tk_test *t = now->t;
    const candidate *reference = now->candidates;
    tk_bout_end end = reference->standing.end;
    tk_text report = {0};
    bool all_match = true;
    if (end == TK_BOUT_SKIPPED) tk_skip(t, "%s", reference->evidence.data);
    for (const candidate *own = reference + 1; own < reference + now->count; own++) {
        tk_ruling ruling =
            end == TK_BOUT_REFUSED
                ? TK_RULING_HARNESS_ERROR
                : tk_standing_rule(&own->standing, now->trial->suite->threshold, end != TK_BOUT_FINISHED);
        all_match &= ruling == TK_RULING_MATCH;
        tk_text_format(&report, "%s against %s: %s: ", tk_source_name(own->standing.source),
                       tk_source_name(*now->sources), tk_ruling_name(ruling));
        tk_standing_show(&own->standing, &report);
        if (own->evidence.length) tk_text_format(&report, "  %s\n", own->evidence.data);
    }
    if (reference->evidence.length)
        tk_text_format(&report, "the reference %s: %s\n", tk_source_name(*now->sources),
                       reference->evidence.data);
    if (now->off_model)
        tk_text_format(&report, "the reference %s departed from the model in %zu cases, which ended there\n",
                       tk_source_name(*now->sources), now->off_model);
    if (all_match) (void)printf("%s:\n%s", t->name, report.data);
    tk_text_truncate(&report, report.length - 1);
    if (!all_match) tk_test_fail_with(t, now->trial->check->origin, &report);
    tk_text_free(&report);
}

static void free_text(void *text) { tk_text_free(text); }

void tk_check_rollout(tk_test *t, const tk_trial *trial, tk_traces traces) {
    const tk_suite *suite = trial->suite;
    rollout now = {t, trial, traces, .schedule = tk_schedule_read(t),
                   .cases = suite->cases ? suite->cases : USUAL_CASES};
    now.count = tk_sources_of(t, suite->interface, "rollout", &now.sources);
    if (now.count < 2) tk_skip(t, "it compares subjects, and %s has only one", suite->interface->name);
    t->drew_random = !traces.count;
    if (now.schedule.budget || !suite->cases)
        now.deadline =
            tk_monotonic_now() + (now.schedule.budget ? now.schedule.budget : TK_SECONDS(USUAL_SECONDS));
    now.candidates = tk_alloc(t, now.count * sizeof *now.candidates);
    for (size_t i = 0; i < now.count; i++) {
        now.candidates[i].standing = tk_standing_new(t, now.sources[i]);
        tk_defer(t, free_text, &now.candidates[i].evidence);
    }
    for (size_t i = 0; i < TK_COUNT(now.tapes); i++)
        now.tapes[i] = tk_artifact_path(t, tk_tmpdir(t), "/reference");
    run_rounds(&now);
    conclude(&now);
}
