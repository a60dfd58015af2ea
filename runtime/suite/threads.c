/* `concurrent` and `concurrent-readers`. All inputs are made beforehand, so that the threads only call. */
#include "suite/world.h"

#include "core/own.h"
#include "value/value.h"

#include <string.h>
#include <testkit/concurrent.h>

enum { THREADS = 4, CALLS = 240, OWN_KEYS = 3, SHARED_KEYS = 24 };

typedef struct {
    const tk_method *method;
    tk_inputs inputs;
    tk_entry *entry; /* that only this thread touches */
    tk_outcome outcome;
} step;

/* An instance's view for one thread. */
typedef struct {
    tk_instance instance;
    tk_random random;
    step steps[CALLS];
    size_t count;
} lane;

static void free_lanes(void *context) {
    for (size_t i = 0; i < THREADS; i++) tk_arena_clear(&((lane *)context)[i].instance.arena);
}

static lane *new_lanes(tk_instance *instance) {
    lane *lanes = tk_arena_alloc(&instance->arena, THREADS * sizeof *lanes, 0);
    tk_arena_defer(&instance->arena, free_lanes, lanes);
    return lanes;
}

static void plan(tk_world *world, lane *into, const tk_method *method, tk_inputs inputs, tk_entry *entry) {
    tk_instance *instance = world->instance;
    const tk_method *after = method->after;
    if (after && !instance->called[after - instance->source.interface->methods])
        tk_instance_call(instance, after, (tk_inputs){0});
    inputs.drops_outputs = method->lends;
    if (into->count < CALLS) into->steps[into->count++] = (step){method, inputs, entry, .outcome = {0}};
}

static void run_lane(tk_test *t, unsigned index, void *lanes) {
    (void)t;
    TK_RUNTIME_SCOPE;
    lane *own = (lane *)lanes + index;
    for (step *next = own->steps; next < own->steps + own->count; next++)
        next->outcome = tk_instance_evaluate(&own->instance, &next->method->call, next->method, next->inputs);
}

static void run_lanes(tk_world *world, lane *lanes, bool at_once) {
    tk_test *t = world->t;
    for (size_t i = 0; i < THREADS; i++) {
        lanes[i].instance = *world->instance;
        lanes[i].instance.arena = (tk_arena){0};
        lanes[i].instance.journal = NULL;
        lanes[i].random = tk_random_from_seed(i);
        lanes[i].instance.random = &lanes[i].random;
    }
    tk_text_format(&t->journal, "    /* %d threads make up to %d calls each%s */", THREADS, CALLS,
                   at_once ? "" : ", one thread after another");
    if (at_once)
        tk_concurrently_at(t, t->origin, run_lane, (tk_concurrent_options){THREADS, lanes, TK_SECONDS(60)});
    for (unsigned i = 0; i < THREADS && !at_once; i++) run_lane(t, i, lanes);
    tk_text_add(&t->journal, "\n");
}

static bool joins_in(tk_instance *instance, const tk_method *method) {
    if (!tk_instance_offers(instance, method)) return false;
    bool may_be_refused =
        (method->verb != TK_VERB_POP && method->verb != TK_VERB_PEEK) || tk_method_can_fail(method);
    return method->concurrent && method->verb != TK_VERB_FREE && !method->in_pair &&
           !method->call.needs_other && !method->call.callback && method->nature != TK_NATURE_BATCHES &&
           may_be_refused;
}

/* A method may turn a thread away while another is inside. */
static bool was_turned_away(const step *made) {
    return made->outcome.status == TK_STATUS_BUSY || made->outcome.status == TK_STATUS_TIMEOUT;
}

static void judge_own_key(tk_map *map, const step *made) {
    tk_entry *entry = made->entry;
    tk_verb verb = made->method->verb;
    bool succeeded = made->outcome.status == TK_STATUS_OK, held = entry->presence == TK_PRESENT;
    if (verb <= TK_VERB_ADD) {
        if (!succeeded && !(held && verb == TK_VERB_ADD)) entry->presence = TK_REFUSED, map->counter = NULL;
        if (succeeded && !(held && verb == TK_VERB_ADD) && entry->presence != TK_REFUSED)
            entry->presence = TK_PRESENT, entry->value = made->inputs.value;
        return;
    }
    if (was_turned_away(made)) return;
    bool wrong_value = held && verb == TK_VERB_GET && made->outcome.value &&
                       !tk_value_equal(made->outcome.type, made->outcome.value, entry->value);
    if (entry->presence != TK_REFUSED && (wrong_value || (succeeded != held && !made->method->absent_ok)))
        TK_FAIL_CHECK(map->instance->t, "%s(%s) gave %s, though its own thread had last %s that key",
                      made->method->name, tk_map_key_text(map, entry),
                      tk_outcome_text(made->method, made->outcome),
                      held ? "written another value to" : "deleted or never written");
    if (verb == TK_VERB_DEL && held) entry->presence = TK_ABSENT;
}

static void plan_map_lane(tk_world *world, tk_map *map, lane *own, size_t shared) {
    tk_instance *instance = world->instance;
    const tk_method *methods[] = {map->writer, map->reader, map->asker, map->deleter, map->counter};
    tk_entry *keys[OWN_KEYS];
    for (size_t i = 0; i < OWN_KEYS; i++) keys[i] = tk_map_plain_entry(map);
    for (size_t turn = 0; turn < CALLS - SHARED_KEYS; turn++) {
        if (turn < shared && joins_in(instance, map->writer))
            plan(world, own, map->writer,
                 (tk_inputs){.key = map->entries[turn].key, .value = map->entries[turn].value}, NULL);
        const tk_method *method = methods[tk_random_between(instance->random, 0, TK_COUNT(methods) - 1)];
        tk_entry *entry = keys[tk_random_between(instance->random, 0, OWN_KEYS - 1)];
        if (!entry || !joins_in(instance, method) ||
            (method->verb > TK_VERB_ADD && method->verb < TK_VERB_COUNT && !tk_method_can_fail(method)))
            continue;
        plan(world, own, method,
             (tk_inputs){.key = entry->key,
                         .value = method == map->writer ? tk_map_value_for(map, entry, NULL) : NULL},
             method == map->counter ? NULL : entry);
    }
}

/* All threads write the same new keys in the same order, and each works on keys of its own between. */
static void share_a_map(tk_world *world, tk_map *map, bool judged) {
    lane *lanes = new_lanes(world->instance);
    size_t shared = 0;
    for (tk_entry *entry; shared < SHARED_KEYS && (entry = tk_map_plain_entry(map)); shared++)
        entry->value = tk_map_value_for(map, entry, NULL);
    for (size_t i = 0; i < THREADS; i++) plan_map_lane(world, map, &lanes[i], shared);
    run_lanes(world, lanes, true);
    for (size_t i = 0; i < THREADS && judged; i++)
        for (const step *made = lanes[i].steps; made < lanes[i].steps + lanes[i].count; made++) {
            if (made->entry) judge_own_key(map, made);
            for (size_t n = 0; n < shared && !made->entry && made->method == map->writer; n++)
                if (map->entries[n].key == made->inputs.key && made->outcome.status == TK_STATUS_OK)
                    map->entries[n].presence = TK_PRESENT;
        }
    if (!judged) return;
    tk_map_expect_all(map, "after the threads had ended");
    tk_map_expect_count(map, "after the threads had ended");
}

/* Equal calls commute, so threads must give what one thread gives, in some order. Makes `*calls` calls,
 * and leaves there how many were not turned away. */
static const char *repeat_one_call(tk_test *t, const tk_trial *trial, bool at_once, size_t *calls) {
    const tk_method *method = trial->check->method;
    tk_world *world = tk_world_restart(t, trial, TK_SEEDED);
    const size_t count = *calls;
    lane *lanes = new_lanes(world->instance);
    tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
    for (size_t i = 0; i < count; i++) plan(world, &lanes[i % THREADS], method, inputs, NULL);
    run_lanes(world, lanes, at_once);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        const step *made = &lanes[i % THREADS].steps[i / THREADS];
        if (was_turned_away(made)) {
            --*calls;
            continue;
        }
        tk_random hash = {0};
        for (const char *c = tk_outcome_text(method, made->outcome); *c; c++)
            hash.state = tk_random_next(&hash) ^ (unsigned char)*c;
        sum += hash.state;
    }
    const char *state = tk_world_state(world);
    tk_text text = {0};
    tk_text_format(&text, "%sresults whose checksum is %llx", state ? state : "", (unsigned long long)sum);
    state = tk_kept(&text);
    tk_world_close(world);
    return state;
}

static size_t successes(const lane *lanes, tk_verb verb, const void **items) {
    size_t count = 0;
    for (const lane *own = lanes; own < lanes + THREADS; own++)
        for (const step *made = own->steps; made < own->steps + own->count; made++)
            if (made->method->verb == verb && made->outcome.status == TK_STATUS_OK)
                items[count++] = verb == TK_VERB_PUSH ? made->inputs.value : made->outcome.value;
    return count;
}

/* Whatever went in comes out once; between one producer and one consumer, in order. */
static void judge_queue(tk_world *world, const lane *lanes, const tk_method *popper, bool ordered) {
    const size_t most = (size_t)THREADS * CALLS;
    const void **in = tk_arena_alloc(&world->instance->arena, (2 * most + 1) * sizeof(void *), 0),
               **out = in + most;
    size_t pushed = successes(lanes, TK_VERB_PUSH, in), popped = successes(lanes, TK_VERB_POP, out),
           length = world->t->journal.length;
    const tk_role *role = tk_callable_role(&popper->call, "out");
    for (tk_outcome got;
         popped <= pushed &&
         (got = tk_instance_call(world->instance, popper, (tk_inputs){0})).status == TK_STATUS_OK;)
        out[popped++] = got.value;
    tk_text_truncate(&world->t->journal, length);
    if (popped != pushed)
        TK_FAIL_CHECK(world->t, "%zu items were pushed, and %s%zu came out", pushed,
                      popped > pushed ? "at least " : "", popped);
    for (size_t i = 0; role && !popper->lends && i < popped; i++) {
        size_t found = ordered ? i : 0;
        while (!ordered && found < pushed &&
               !(in[found] && out[i] && tk_value_equal(role->type, in[found], out[i])))
            found++;
        if (found == pushed || !out[i] || !tk_value_equal(role->type, in[found], out[i]))
            TK_FAIL_CHECK(world->t, "item %zu to come out %s", i,
                          ordered ? "is not the one that went in then" : "never went in, or came out before");
        in[found] = NULL;
    }
}

static void mix_all(tk_test *t, const tk_trial *trial, bool spsc, bool judged) {
    tk_world *world = tk_world_restart(t, trial, 0);
    const tk_interface *interface = trial->source.interface;
    const tk_method *popper = tk_instance_find(world->instance, TK_VERB_POP, 0);
    lane *lanes = new_lanes(world->instance);
    for (size_t turn = 0; turn < (size_t)THREADS * CALLS / 2; turn++) {
        const tk_method *method =
            &interface->methods[tk_random_between(&t->random, 0, interface->method_count - 1)];
        bool is_spared = method->verb == TK_VERB_OTHER && tk_source_exemption(trial->source, method).smoke;
        if (is_spared || !joins_in(world->instance, method)) method = trial->check->method;
        if (!joins_in(world->instance, method) ||
            (method->verb > TK_VERB_ADD && method->verb < TK_VERB_COUNT && !tk_method_can_fail(method)))
            continue;
        tk_inputs inputs = tk_world_inputs(
            world, method,
            world->map_count && world->maps[0]->count > SHARED_KEYS ? TK_HELD_KEY : TK_NEW_KEY);
        if (method->verb == TK_VERB_PUSH)
            inputs.value = inputs.all[tk_callable_role(&method->call, "val") - method->call.roles];
        judged &= method->verb >= TK_VERB_PUSH || method->verb == TK_VERB_COUNT;
        /* With one producer and one consumer, all that is not the producer's is the consumer's. */
        plan(world,
             &lanes[spsc ? method->verb != TK_VERB_PUSH && method->verb != TK_VERB_SPACE : turn % THREADS],
             method, inputs, NULL);
    }
    run_lanes(world, lanes, true);
    /* Bytes may be a stream, which comes out in other pieces than it went in. */
    const tk_role *taken = popper ? tk_callable_role(&popper->call, "out") : NULL;
    judged &= !taken || taken->type->kind != TK_KIND_BYTES;
    if (judged && tk_method_can_fail(popper)) judge_queue(world, lanes, popper, spsc && !interface->is_stack);
    tk_world_close(world);
}

static bool has_word(const tk_check *check, const char *word) {
    for (size_t i = 0; check->terms && i < check->terms->count; i++)
        if (strcmp(check->terms->words[i], word) == 0) return true;
    return false;
}

void tk_check_concurrent(tk_test *t, const tk_trial *trial) {
    const tk_method *method = trial->check->method;
    bool spsc = has_word(trial->check, "spsc"), judged = !has_word(trial->check, "weak") &&
                                                         !trial->source.interface->evicts &&
                                                         !trial->source.interface->settles_in;
    tk_world *world = tk_world_open(t, trial, 0);
    if (!joins_in(world->instance, method))
        TK_SKIP_CHECK(t, "'%s' cannot be called over and over with made-up inputs", method->name);
    tk_map *map = method->verb >= TK_VERB_PUT && method->verb < TK_VERB_CLEAR && !spsc
                      ? tk_world_map(world, method)
                      : NULL;
    if (map) share_a_map(world, map, judged);
    tk_world_close(world);
    if (!map && !spsc && judged) {
        size_t served = (size_t)THREADS * CALLS;
        const char *together = repeat_one_call(t, trial, true, &served),
                   *alone = repeat_one_call(t, trial, false, &(size_t){served});
        bool repeatable = tk_same_text(repeat_one_call(t, trial, false, &(size_t){served}), alone);
        tk_text_truncate(&t->journal, 0);
        tk_text_format(&t->journal, "    /* %d threads call it %d times each, with the same inputs */\n",
                       THREADS, CALLS);
        tk_expect_same(t, together, repeatable ? alone : NULL,
                       "an update was lost: %d threads calling '%s' end otherwise than one does", THREADS,
                       method->name);
    }
    mix_all(t, trial, spsc, judged);
}

void tk_check_concurrent_readers(tk_instance *instance, const tk_check *check) {
    const tk_method *method = check->method;
    tk_world *world = tk_world_seed(tk_world_of(instance, method), TK_SEEDED);
    if (method->call.callback)
        TK_SKIP_CHECK(instance->t, "a method with a callback is not called from threads");
    lane *lanes = new_lanes(instance);
    const char *wanted[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        tk_inputs inputs = tk_world_inputs(world, method, TK_HELD_KEY);
        wanted[i] = tk_outcome_text(method, tk_world_call(world, method, inputs));
        for (size_t n = 0; n < CALLS; n++) plan(world, &lanes[i], method, inputs, NULL);
        for (size_t n = 0; n < CALLS; n++)
            lanes[i].steps[n].inputs.drops_outputs = false; /* no writer ends what is lent */
    }
    run_lanes(world, lanes, true);
    for (size_t i = 0; i < (size_t)THREADS * CALLS; i++)
        tk_expect_same(instance->t, tk_outcome_text(method, lanes[i % THREADS].steps[i / THREADS].outcome),
                       wanted[i % THREADS], "'%s' gave another answer among other readers than alone",
                       method->name);
}
