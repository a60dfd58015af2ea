/* Several threads on one subject, each with keys of its own. */
#include "bench/drill.h"

#include "core/own.h"

#include <string.h>

typedef struct {
    tk_meter meter;
    tk_drill *drills;
    size_t count;
    size_t calls; /* left of a turn, which may be longer than an instance's life */
    pthread_barrier_t *start;
    atomic_bool *is_over; /* for this instance */
    const tk_drill *hopeless;
} member;

__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

static void *work(void *context) {
    TK_RUNTIME_SCOPE;
    member *own = context;
    if (__lsan_disable) __lsan_disable();
    pthread_barrier_wait(own->start);
    size_t turn = 0;
    tk_meter_take_over(&own->meter);
    for (tk_drill_end end = TK_DRILL_GOING;
         end == TK_DRILL_GOING && !*own->is_over && own->meter.phase != TK_METER_DONE;) {
        if (!own->calls && !(own->calls = tk_meter_turn(&own->meter))) break;
        tk_drill *drill = &own->drills[turn];
        end = tk_drill_advance(drill, &own->meter, &own->calls);
        if (end == TK_DRILL_HOPELESS) own->hopeless = drill;
        if (end == TK_DRILL_HOPELESS || end == TK_DRILL_STUMBLED) *own->is_over = true;
        if (!drill->is_in_sweep) turn = (turn + 1) % own->count;
    }
    tk_meter_hand_over(&own->meter);
    tk_drill_finish(&own->drills[turn]);
    if (__lsan_enable) __lsan_enable();
    return NULL;
}

/* Half of the room is held, and half is spare. A thread has its share of each. */
static tk_regimen share_of(const tk_stage *stage, const tk_method *method, size_t thread) {
    tk_regimen regimen = tk_regimen_of(stage, method, false);
    size_t share = stage->habits.room / 2 / TK_CROWD;
    if (!share && tk_stage_filler(stage, method))
        TK_SKIP_CHECK(stage->t,
                      "the subject has room for %zu, and %d threads want two each; see 'search capacity=N'",
                      stage->habits.room, TK_CROWD);
    if (regimen.count > share) regimen.count = share;
    regimen.first = (regimen.spare ? stage->habits.room / 2 : 0) + thread * share;
    if (regimen.lifetime < TK_USUAL_ROOM) regimen.lifetime = regimen.count;
    return regimen;
}

static bool run_round(tk_stage *stage, member *crowd) {
    pthread_t threads[TK_CROWD];
    pthread_barrier_t start;
    atomic_bool is_over = false;
    tk_stage_open(stage, stage->trial.check->method, stage->habits.room / 2, (stage->habits.room + 1) / 2);
    for (member *own = crowd; own < crowd + TK_CROWD; own++) {
        for (size_t i = 0; i < own->count; i++) tk_drill_prepare(&own->drills[i]);
        own->start = &start;
        own->is_over = &is_over;
    }
    pthread_barrier_init(&start, NULL, TK_CROWD);
    for (size_t i = 0; i < TK_CROWD; i++) {
        int error = pthread_create(&threads[i], NULL, work, &crowd[i]);
        if (error) TK_FAIL_CHECK(stage->t, "cannot start a thread: %s", strerror(error));
    }
    for (size_t i = 0; i < TK_CROWD; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
    bool is_unfinished = false;
    for (size_t i = 0; i < TK_CROWD; i++) {
        if (crowd[i].hopeless) tk_drill_give_up(crowd[i].hopeless);
        is_unfinished |= crowd[i].meter.phase != TK_METER_DONE;
    }
    return is_unfinished;
}

void tk_crowd_run(tk_stage *stage, const tk_method *const *methods, size_t count, tk_meter *meter) {
    tk_test *t = stage->t;
    member crowd[TK_CROWD] = {0};
    tk_turnstile turnstile = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_RWLOCK_INITIALIZER, false};
    for (size_t thread = 0; thread < TK_CROWD; thread++)
        crowd[thread] = (member){{t, .goal = meter->goal}, .drills = tk_alloc(t, count * sizeof(tk_drill))};
    tk_stage_open(stage, stage->trial.check->method, 1, 0);
    for (member *own = crowd; own < crowd + TK_CROWD; own++)
        for (size_t i = 0; i < count; i++) {
            if (!tk_instance_offers(stage->world->instance, methods[i])) continue;
            tk_regimen regimen = share_of(stage, methods[i], (size_t)(own - crowd));
            turnstile.has_loner |= (regimen.before && !regimen.before->concurrent) ||
                                   (regimen.after && !regimen.after->concurrent);
            own->drills[own->count++] =
                (tk_drill){.stage = stage, .regimen = regimen, .turnstile = &turnstile};
        }
    if (!crowd->count) TK_SKIP_CHECK(t, "this subject has none of the concurrent methods");
    while (run_round(stage, crowd)) continue;
    tk_stage_close(stage);
    for (size_t i = 0; i < TK_CROWD; i++) {
        tk_readings_merge(&meter->readings, &crowd[i].meter.readings);
        tk_readings_free(&crowd[i].meter.readings);
    }
}
