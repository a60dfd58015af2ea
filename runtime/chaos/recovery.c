/* The `recovery` check: one process after another opens a durable subject over the same disk, finds what the
 * last had promised, and works until it dies. */
#include "chaos/checks.h"
#include "chaos/extents.h"
#include "chaos/promises.h"
#include "concurrent/observer.h"
#include "disk/drive.h"
#include "process/child.h"
#include "sim/lives.h"
#include "suite/lifecycle.h"

#include <testkit/disk.h>

enum { MOST_DEATHS = 3, MOST_OPERATIONS = 12 };

static struct {
    const tk_trial *trial;
    tk_source source;
    tk_promises *promises;
    tk_extent_promises *extents;
    tk_instance *instance;
    tk_scribe *scribe; /* this or the next */
    tk_debtor *debtor;
    unsigned fault; /* zero where a life ends in good order */
    unsigned life;
    uint64_t odds; /* of a death at each call that changes or syncs the disk */
} run;

static const char *death(void) {
    return run.fault == TK_CHAOS_POWER_LOSS ? "after a loss of power"
           : run.fault                      ? "after a crash"
                                            : "after a restart";
}

static _Noreturn void die(void) {
    TK_SCHEDULER_SCOPE(NULL);
    TK_RUNTIME_SCOPE;
    tk_text *journal = &tk_sched.t->journal;
    bool loses_power = run.fault == TK_CHAOS_POWER_LOSS;
    const char *event = loses_power ? "the power fails" : "the process crashes";
    if (journal->length && journal->data[journal->length - 1] != '\n')
        tk_text_add(journal, "  <- cut short\n");
    tk_life_remark(tk_sched.t, "%s", event);
    tk_fault_count(run.fault);
    TK_TELL(TK_MOMENT_FAULT, 0, NULL, "%s", event);
    if (loses_power) tk_drives_crash(0, true);
    tk_life_cut();
}

static void maybe_die(void) {
    if (tk_decide(TK_DECIDE_FAULT, tk_dice(run.odds) == 0)) die();
}

static void set_mortal(bool is_mortal) { tk_drive_hazard = is_mortal && run.fault ? maybe_die : NULL; }

/* Each part has keys of its own, so it stays as it is when others are left out. */
static void enter_part(unsigned part) {
    tk_sched.running->context = (tk_context){.key = tk_key_of(tk_key_of(1, run.life), part)};
}

static bool is_made(unsigned part, bool proposal) {
    TK_SCHEDULER_SCOPE(NULL);
    enter_part(part);
    return tk_decide(TK_DECIDE_OPERATION, proposal);
}

static void take_disk_as_synced(void) {
    TK_SCHEDULER_SCOPE(NULL);
    bool narrates = tk_sched.plan.narrates;
    tk_sched.plan.narrates = false;
    tk_drive_notice(tk_drives);
    tk_drive_sync(tk_drives);
    tk_sched.plan.narrates = narrates;
}

/* Nothing says what a subject that is being created may leave, so the faults begin once it stands. */
static void open_subject(bool may_die) {
    tk_test *t = tk_sched.t;
    take_disk_as_synced();
    tk_observer_begin(run.trial, false);
    set_mortal(may_die && run.life);
    tk_world *world = tk_life_begin(t, run.source, run.life ? death() : "in an empty directory");
    set_mortal(false);
    run.instance = world->instance;
    run.scribe = tk_scribe_new(run.instance, run.trial->suite->capacity, run.extents);
    if (!run.scribe) run.debtor = tk_debtor_new(world, run.promises);
    if (run.life)
        run.scribe ? tk_scribe_audit(run.scribe, death()) : tk_debtor_audit(run.debtor, death());
    else
        take_disk_as_synced();
}

static void work(void *unused) {
    (void)unused;
    open_subject(true);
    set_mortal(true);
    uint64_t planned = 1 + tk_dice(MOST_OPERATIONS);
    for (unsigned i = 0; i < MOST_OPERATIONS; i++) {
        if (!is_made(1 + i, i < planned)) continue;
        tk_sched.record->state.tally.operations++;
        if (!(run.scribe ? tk_scribe_work(run.scribe) : tk_debtor_work(run.debtor))) break;
    }
    enter_part(1 + MOST_OPERATIONS);
    if (run.fault) die();
    tk_life_end(run.instance);
}

static void only_look(void *unused) {
    (void)unused;
    open_subject(false);
    tk_life_end(run.instance);
}

static void run_lives(tk_test *t, const void *trial) {
    run.trial = trial;
    run.source = run.trial->source;
    run.source.is_modelled = true;
    run.source.directory = tk_sim_disk(t, .fsync_keeps_name = true);
    run.promises = tk_child_share(t, sizeof *run.promises);
    run.extents = tk_child_share(t, sizeof *run.extents);
    run.fault = tk_sched.plan.chaos;
    run.odds = (uint64_t)4 << tk_dice(4);
    tk_world_begin(t);
    tk_test_hint(t, "if a write counts only after a commit or a sync, mark that method 'flushes'");
    for (run.life = 0; run.life < MOST_DEATHS; run.life++)
        if (is_made(0, run.life && tk_dice(2)) || !run.life) tk_life_run(work, NULL);
    enter_part(0);
    tk_life_run(only_look, NULL);
}

/* A loss of power that keeps every write is a crash, so one fault is enough. */
void tk_check_recovery(tk_test *t, const tk_trial *trial, tk_system system) {
    tk_life_require_durable(t, trial);
    system.chaos &= system.chaos & TK_CHAOS_POWER_LOSS ? TK_CHAOS_POWER_LOSS : TK_CHAOS_CRASHES;
    system.body = run_lives;
    system.context = trial;
    tk_system_search(t, &system);
}
