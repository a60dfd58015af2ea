/* Running a regimen's sweeps under a meter. */
#include "bench/drill.h"

#include "core/own.h"

#include <string.h>

static long long visit(tk_listener *listener, const void *key, const void *value) {
    (void)key, (void)value;
    tk_drill *drill = (tk_drill *)listener;
    drill->visits++;
    return drill->reply;
}

static long long read_source(tk_listener *listener, void *buffer, size_t capacity) {
    static const char text[] = "alpha 1\nbeta 22\ngamma 333\ndelta 4444\nomega 5555\n";
    tk_drill *drill = (tk_drill *)listener;
    size_t left = sizeof text - 1 - drill->consumed, count = left < capacity ? left : capacity;
    memcpy(buffer, text + drill->consumed, count);
    drill->consumed += count;
    return (long long)count;
}

typedef struct {
    tk_bytes now;  /* first: this is $blk */
    tk_bytes last; /* before the timed call, since a `realloc` that fails may leave NULL in $blk */
} block;

static bool has_block(const tk_method *method) {
    return method->verb >= TK_VERB_ALLOC && method->verb <= TK_VERB_SIZE;
}

static size_t handle_size(const tk_method *method) {
    return !method ? 0 : has_block(method) ? sizeof(block) : method->call.handle_size;
}

static void make_frames(const tk_drill *drill, const tk_volley *volley) {
    if (drill->turnstile) pthread_mutex_lock(&drill->turnstile->preparing);
    for (size_t i = 0; i < volley->count; i++) {
        volley->frames[i] = tk_instance_prepare(drill->stage->world->instance, volley->method,
                                                volley->inputs[i], i ? volley->frames : NULL);
        volley->frames[i].least = *tk_stage_count(drill->stage, volley->method);
    }
    if (drill->turnstile) pthread_mutex_unlock(&drill->turnstile->preparing);
}

static tk_volley make_volley(tk_drill *drill, const tk_method *method, size_t count, void *const *handles) {
    if (!method) return (tk_volley){0};
    const tk_regimen *regimen = &drill->regimen;
    tk_instance *instance = drill->stage->world->instance;
    if (!count) count = regimen->count;
    tk_instance_require(instance, method);
    tk_stage_precede(drill->stage, method);
    tk_volley volley = {method, tk_arena_alloc(&instance->arena, count * sizeof(tk_frame), 0),
                        tk_arena_alloc(&instance->arena, count * sizeof(tk_inputs), 0), count};
    for (size_t i = 0; i < count; i++) {
        tk_inputs *inputs = &volley.inputs[i];
        *inputs = tk_stage_inputs(drill->stage, method, regimen->first + i);
        inputs->listener = &drill->listener;
        if (!inputs->handle && handle_size(method))
            inputs->handle = handles[regimen->has_one_handle || i >= regimen->count ? 0 : i];
    }
    make_frames(drill, &volley);
    return volley;
}

void tk_drill_prepare(tk_drill *drill) {
    const tk_regimen *regimen = &drill->regimen;
    tk_arena *arena = &drill->stage->world->instance->arena;
    size_t size = handle_size(regimen->method) + handle_size(regimen->before) + handle_size(regimen->after);
    void **handles = tk_arena_alloc(arena, regimen->count * sizeof(void *), 0);
    for (size_t i = 0; i < regimen->count; i++) handles[i] = tk_arena_alloc(arena, size, 0);
    drill->listener = (tk_listener){visit, read_source};
    drill->at = drill->lived = 0;
    drill->is_in_sweep = false;
    drill->before = make_volley(drill, regimen->before, regimen->before_count, handles);
    drill->main = make_volley(drill, regimen->method, 0, handles);
    drill->after = make_volley(drill, regimen->after, regimen->after_count, handles);
}

/* A lease is released with what acquiring it gave. */
static void link_lease(const tk_drill *drill, const tk_volley *acquiring, const tk_volley *releasing) {
    const tk_callable *call = &acquiring->method->call;
    const void **outputs =
        tk_arena_alloc(&drill->stage->world->instance->arena, call->role_count * sizeof(void *), 0);
    for (size_t i = 0; i < call->role_count; i++)
        if (call->roles[i].passing == TK_PASS_OUTPUT) outputs[i] = acquiring->frames->slots[i];
    tk_outcome held = {.outputs = outputs, .handle = acquiring->frames->handle};
    *releasing->inputs =
        tk_world_link(drill->stage->world, acquiring->method, *acquiring->inputs, &held, releasing->method);
    make_frames(drill, releasing);
}

/* Readies a volley that follows `earlier`, which is NULL for the first of a sweep. */
static void load(const tk_drill *drill, const tk_volley *volley, const tk_volley *earlier) {
    const tk_method *method = volley->method;
    if (drill->lived && tk_method_spends_inputs(method)) make_frames(drill, volley);
    if (earlier && method->in_pair) link_lease(drill, earlier, volley);
    for (size_t i = 0; i < volley->count && handle_size(method) && !method->shares_handle; i++) {
        if (!earlier) memset(volley->frames[i].handle, 0, handle_size(method));
        const tk_volley *sizer = !earlier ? volley
                                 : earlier->method->verb == TK_VERB_SIZE && drill->before.method
                                     ? &drill->before
                                     : earlier;
        if (!has_block(method)) continue;
        block *own = volley->frames[i].handle;
        own->now.len = tk_block_size(sizer->method, &sizer->frames[i]);
        own->last = own->now;
    }
}

static size_t fire_untimed(const tk_drill *drill, const tk_volley *volley, size_t count) {
    tk_turnstile *turnstile = drill->turnstile && drill->turnstile->has_loner ? drill->turnstile : NULL;
    if (turnstile) pthread_rwlock_wrlock(&turnstile->calling);
    TK_USER_SCOPE;
    size_t done = volley->method->call.loop(
        volley->frames, count, 1U << TK_STATUS_OK | (volley->method->verb == TK_VERB_FEED) << TK_STATUS_END);
    if (turnstile) pthread_rwlock_unlock(&turnstile->calling);
    return done;
}

static bool needs_pause(const tk_drill *drill) {
    const tk_method *method = drill->main.method;
    return !drill->regimen.is_stateless || drill->regimen.lifetime != SIZE_MAX || method->call.handle_size;
}

/* Returns how many of the timed calls can be made. */
static size_t begin_sweep(tk_drill *drill, tk_meter *meter) {
    const tk_volley *before = drill->before.method ? &drill->before : NULL;
    drill->is_in_sweep = true;
    drill->consumed = drill->visits = 0;
    if (!needs_pause(drill)) return drill->main.count;
    tk_meter_pause(meter);
    if (before) load(drill, before, NULL);
    size_t done = before ? fire_untimed(drill, before, before->count) : 0;
    if (before && done < before->count) {
        drill->refusal = before->frames[done].status;
        return done;
    }
    load(drill, &drill->main, before);
    return drill->main.count;
}

static void end_sweep(tk_drill *drill, tk_meter *meter) {
    tk_instance *instance = drill->stage->world->instance;
    const tk_method *method = drill->main.method;
    drill->is_in_sweep = false;
    /* Libraries disagree on which result of a callback means "go on". */
    if (method->call.callback && drill->visits == 1 && drill->stage->held > 1) drill->reply = 1;
    if (drill->stage->habits.frees) instance->alive = false;
    if (method->phase) instance->phase = method->phase;
    bool is_undone = true;
    if (drill->after.method) {
        tk_meter_pause(meter);
        load(drill, &drill->after, &drill->main);
        is_undone = fire_untimed(drill, &drill->after, drill->after.count) == drill->after.count;
    }
    drill->lived += drill->at;
    drill->at = 0;
    if (!is_undone && drill->after.method->verb != TK_VERB_NEXT) drill->regimen.lifetime = drill->lived;
}

/* A subject may insist on having its blocks and cursors back before it is freed. */
static void give_back(tk_drill *drill, bool has_fired) {
    const tk_method *method = drill->main.method;
    if (has_fired && drill->before.method && drill->before.method->closer)
        fire_untimed(drill, &drill->after, 1);
    const tk_volley *releasing = method->verb == TK_VERB_RELEASE ? &drill->main : &drill->after;
    if (!has_block(method) || !releasing->method || (has_fired && releasing == &drill->main)) return;
    for (size_t i = 0; i < (has_fired && drill->before.method ? drill->main.count : drill->at); i++) {
        block *own = releasing->frames[i].handle;
        bool is_resized = has_fired && i < drill->at && method->verb != TK_VERB_SIZE;
        if (has_fired && i == drill->at) own->now = own->last;
        const tk_volley *sizer = is_resized ? &drill->main : &drill->before;
        own->now.len = tk_block_size(sizer->method, &sizer->frames[i]);
        fire_untimed(drill, &(tk_volley){releasing->method, .frames = &releasing->frames[i]}, 1);
    }
}

/* The call at `drill->at` has failed: a timed one if `has_fired`, or else the one before it. */
static tk_drill_end stumble(tk_drill *drill, bool has_fired) {
    tk_regimen *regimen = &drill->regimen;
    tk_volley *main = &drill->main;
    if (regimen->is_stateless && regimen->lifetime == SIZE_MAX) {
        main->frames[drill->at] = main->frames[--main->count];
        drill->at = 0;
        return main->count ? TK_DRILL_GOING : TK_DRILL_HOPELESS;
    }
    give_back(drill, has_fired);
    drill->is_in_sweep = false;
    if (drill->lived)
        regimen->lifetime = drill->lived;
    else if (!drill->at && has_fired && main->method->verb == TK_VERB_REALLOC)
        regimen->count /= 2; /* the blocks to resize have left no room */
    else
        regimen->count = drill->at;
    if (regimen->lifetime < regimen->count) regimen->lifetime = regimen->count;
    return regimen->count ? TK_DRILL_STUMBLED : TK_DRILL_HOPELESS;
}

static size_t fire(const tk_drill *drill, tk_meter *meter, size_t count) {
    const tk_method *method = drill->main.method;
    tk_frame *frames = drill->main.frames + drill->at;
    tk_turnstile *turnstile = drill->turnstile && drill->turnstile->has_loner ? drill->turnstile : NULL;
    if (turnstile) {
        tk_meter_pause(meter);
        pthread_rwlock_rdlock(&turnstile->calling);
    }
    TK_USER_SCOPE;
    tk_meter_resume(meter);
    size_t done = drill->fire ? drill->fire(method, frames, count, drill->regimen.accepted)
                              : method->call.loop(frames, count, drill->regimen.accepted);
    if (turnstile) pthread_rwlock_unlock(&turnstile->calling);
    return done;
}

tk_drill_end tk_drill_advance(tk_drill *drill, tk_meter *meter, size_t *calls) {
    if (!drill->main.count) return TK_DRILL_HOPELESS;
    if (!drill->is_in_sweep && drill->main.count > drill->regimen.lifetime - drill->lived)
        return TK_DRILL_SPENT;
    size_t possible = drill->is_in_sweep ? drill->main.count : begin_sweep(drill, meter);
    if (possible < drill->main.count) {
        drill->at = possible;
        *calls = 0;
        tk_meter_discard(meter);
        return stumble(drill, false);
    }
    size_t count = *calls < possible - drill->at ? *calls : possible - drill->at,
           done = fire(drill, meter, count);
    drill->at += done;
    *calls -= done;
    if (done < count) {
        tk_meter_discard(meter);
        *calls = 0;
        drill->refusal = drill->main.frames[drill->at].status;
        return stumble(drill, true);
    }
    if (!*calls) tk_meter_pause(meter);
    if (drill->at == drill->main.count) end_sweep(drill, meter);
    return TK_DRILL_GOING;
}

void tk_drill_finish(tk_drill *drill) {
    tk_meter idle = {0};
    size_t calls = SIZE_MAX;
    drill->fire = NULL;
    if (drill->is_in_sweep) tk_drill_advance(drill, &idle, &calls);
}

void tk_drill_give_up(const tk_drill *drill) {
    tk_test *t = drill->stage->t;
    const char *name = drill->regimen.method->name;
    tk_stage_close(drill->stage);
    TK_SKIP_CHECK(t,
                  "'%s' gave %s, so only its error path could be measured; a 'status', a 'seed' hook, a "
                  "TK_SAMPLE or a TK_BENCH "
                  "can give it what it needs",
                  name, tk_status_name(drill->refusal));
}

void tk_drill_run(tk_drill *drill, tk_meter *meter) {
    tk_drill_end end = TK_DRILL_SPENT;
    for (size_t calls = 0; calls || (calls = tk_meter_turn(meter));) {
        if (end != TK_DRILL_GOING) {
            tk_meter_pause(meter);
            tk_stage_open(drill->stage, drill->regimen.method, drill->regimen.held, drill->regimen.spare);
            tk_drill_prepare(drill);
        }
        end = tk_drill_advance(drill, meter, &calls);
        if (end == TK_DRILL_HOPELESS) tk_drill_give_up(drill);
    }
    tk_drill_finish(drill);
    tk_stage_close(drill->stage);
}
