/* `phase` and `resets`: the order of a subject's life, and going back to its start. */
#include "suite/lifecycle.h"

#include "process/census.h"
#include "process/child.h"

static tk_instance *construct(tk_test *t, const tk_trial *trial) {
    tk_source source = tk_life_home(t, trial);
    source.unstarted = true;
    tk_life_remark(t, "a new instance");
    tk_instance *instance = tk_instance_open(t, source);
    instance->checks_invariants = false;
    return instance;
}

/* Without the methods that it is ordered after. */
static bool accepts(tk_instance *instance, const tk_method *method) {
    bool accepted =
        tk_instance_evaluate(instance, &method->call, method, (tk_inputs){0}).status == TK_STATUS_OK;
    if (accepted && method->phase > instance->phase) instance->phase = method->phase;
    return accepted;
}

static void go_on_to(tk_instance *instance, tk_phase last, const char *when) {
    for (tk_phase phase = instance->phase + 1; phase <= last; phase++) {
        const tk_method *method = tk_instance_phase(instance, phase);
        if (!method) continue;
        instance->called[method - instance->source.interface->methods] = true;
        if (!accepts(instance, method)) TK_FAIL_CHECK(instance->t, "'%s' failed %s", method->name, when);
    }
}

/* Only a method that can refuse is called out of turn: for any other, that may be undefined. */
static const tk_method *refuser(tk_instance *instance, tk_phase phase) {
    const tk_method *method = tk_instance_phase(instance, phase);
    return tk_method_can_fail(method) ? method : NULL;
}

static void in_order(tk_instance *instance, const tk_terms *guarded) {
    go_on_to(instance, TK_PHASE_START, "in its turn");
    tk_world *world = tk_world_of(instance, NULL);
    tk_life_work(world);
    go_on_to(instance, TK_PHASE_STOP, "in its turn");
    const tk_method *stop = tk_instance_phase(instance, TK_PHASE_STOP);
    for (size_t i = 0; stop && guarded && i < guarded->count; i++) {
        const tk_method *method = guarded->methods[i];
        if (tk_instance_offers(instance, method) &&
            tk_instance_call(instance, method, tk_world_inputs(world, method, tk_usual_key(method))).status ==
                TK_STATUS_OK)
            TK_FAIL_CHECK(instance->t, "'%s' was accepted after '%s'", method->name, stop->name);
    }
    if (tk_method_can_fail(stop)) accepts(instance, stop);
}

static void start_too_early(tk_instance *instance, const tk_terms *guarded) {
    (void)guarded;
    const tk_method *init = tk_instance_phase(instance, TK_PHASE_INIT),
                    *start = refuser(instance, TK_PHASE_START);
    if (!init || !start) return;
    if (accepts(instance, start))
        TK_FAIL_CHECK(instance->t, "'%s' was accepted before '%s'", start->name, init->name);
    go_on_to(instance, TK_PHASE_STOP, "in its turn, after a call out of turn");
}

/* A stop that is accepted may be final. */
static void stop_too_early(tk_instance *instance, const tk_terms *guarded) {
    (void)guarded;
    const tk_method *stop = refuser(instance, TK_PHASE_STOP);
    go_on_to(instance, TK_PHASE_INIT, "in its turn");
    if (stop && tk_instance_phase(instance, TK_PHASE_START) && !accepts(instance, stop))
        go_on_to(instance, TK_PHASE_STOP, "in its turn, after a call out of turn");
}

/* Whether the second call is refused or ignored is the subject's choice. */
static void begin_twice(tk_instance *instance, const tk_terms *guarded) {
    (void)guarded;
    go_on_to(instance, TK_PHASE_START, "in its turn");
    tk_world *world = tk_world_seed(tk_world_of(instance, NULL), TK_SEEDED);
    const char *before = tk_world_state(world);
    if (!tk_same_text(tk_world_state(world), before)) before = NULL;
    for (tk_phase phase = TK_PHASE_INIT; phase <= TK_PHASE_START; phase++) {
        const tk_method *method = refuser(instance, phase);
        if (!method) continue;
        accepts(instance, method);
        tk_expect_same(instance->t, tk_world_state(world), before,
                       "a second '%s' changed the state of a running subject", method->name);
    }
    go_on_to(instance, TK_PHASE_STOP, "in its turn, after a call out of turn");
}

static void never_start(tk_instance *instance, const tk_terms *guarded) {
    (void)guarded;
    go_on_to(instance, TK_PHASE_INIT, "in its turn");
}

static void never_init(tk_instance *instance, const tk_terms *guarded) { (void)instance, (void)guarded; }

/* The first life is not held to the census: a library may keep what it sets up then for good. */
static void live_in_every_order(tk_test *t, const void *context) {
    static void (*const lives[])(tk_instance * instance, const tk_terms *guarded) = {
        in_order, in_order, start_too_early, stop_too_early, begin_twice, never_start, never_init};
    const tk_trial *trial = context;
    for (size_t i = 0; i < TK_COUNT(lives); i++) {
        tk_text_truncate(&t->journal, 0);
        tk_census *census = i && tk_interface_destructor(trial->source.interface) ? tk_census_take(t) : NULL;
        tk_instance *instance = construct(t, trial);
        lives[i](instance, trial->check->terms);
        tk_instance_close(instance);
        const char *left = census ? tk_census_excess(census) : NULL;
        if (left) TK_FAIL_CHECK(t, "the subject was freed, and left %s", left);
    }
}

void tk_check_phases(tk_test *t, const tk_trial *trial) { tk_child_run(t, live_in_every_order, trial); }

/* The same keys and values each time. */
static const char *seed_anew(tk_world *world) {
    tk_world_rewind(world->t);
    return tk_life_state(tk_world_seed(world, TK_SEEDED));
}

/* The state as it would read if no key had ever been drawn. */
static const char *state_without_keys(tk_world *world) {
    return tk_life_state(tk_world_of(world->instance, NULL));
}

static void reset(tk_world *world, const tk_method *method) {
    tk_instance *instance = world->instance;
    tk_outcome outcome = tk_world_call(world, method, tk_world_inputs(world, method, TK_HELD_KEY));
    if (outcome.status != TK_STATUS_OK)
        TK_FAIL_CHECK(world->t, "'%s' gave %s, want ok", method->name, tk_outcome_text(method, outcome));
    if (instance->settles) tk_instance_advance(instance, instance->source.interface->settles_in);
    for (size_t i = 0; i < world->map_count; i++) {
        tk_map *map = world->maps[i];
        for (size_t n = 0; n < map->count; n++) map->entries[n].presence = TK_ABSENT;
        tk_map_expect_all(map, "after a reset");
    }
}

void tk_check_resets(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_open(t, trial, 0);
    const char *elsewhere = seed_anew(world);
    tk_world_close(world);
    world = tk_world_restart(t, trial, 0);
    const char *fresh = state_without_keys(world), *seeded = seed_anew(world);
    for (int i = 0; i < TK_SEEDED * 2; i++) tk_world_step(world, false);
    if (tk_same_text(seeded, fresh) && tk_same_text(tk_life_state(world), fresh)) {
        TK_REQUIRE_HOOKS(world->instance, "seed");
        TK_SKIP_CHECK(t, "nothing changed the state, so there is nothing to reset");
    }
    reset(world, method);
    tk_expect_same(t, state_without_keys(world), fresh,
                   "after '%s', the state is not that of a fresh instance", method->name);
    const char *again = seed_anew(tk_world_of(world->instance, NULL));
    /* Seeding may bring in what differs every time, such as random ids, or the time. */
    if (tk_same_text(elsewhere, seeded) && !world->instance->settles)
        tk_expect_same(t, again, seeded, "seeding after '%s' gives another state than on a fresh instance",
                       method->name);
    tk_world_close(world);
}
