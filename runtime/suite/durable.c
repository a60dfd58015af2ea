/* `durable`: one process after another opens the same directory, finds what the last one left, makes one kind
 * of change and ends. So each kind is once the last before an end, where no later write can save it. */
#include "suite/lifecycle.h"

#include "process/child.h"
#include "subject/fixture.h"
#include "subject/sample.h"
#include "value/value.h"

#include <string.h>

typedef enum { FILL, OVERWRITE, DELETE, ADD, CLEAR, ONLY_READ } change;

enum { KEYS = 5, ITEMS = 4 };

/* What should be found. Every process draws the same keys and values, so this only has to point at them. */
typedef struct {
    struct {
        tk_presence presence;
        bool overwritten;
    } entries[TK_MOST_MAPS][KEYS];
    size_t queued[ITEMS], queue_length, pushed;
    bool seeded, observed, changed;
    char state[TK_STATE_BYTES];
} ledger;

typedef struct {
    tk_source source;
    ledger *left;
    change change;
    bool killed;
} turn;

typedef struct {
    tk_world *world;
    ledger *left;
    const void *values[TK_MOST_MAPS][KEYS][2];
    const tk_method *pusher, *popper; /* both or neither */
    const void *items[ITEMS];
    bool has_model;
} data;

static void draw_entries(data *all, size_t number) {
    tk_map *map = all->world->maps[number];
    for (size_t i = 0; i < KEYS && tk_map_plain_entry(map); i++) {
        tk_entry *entry = &map->entries[i];
        const void **values = all->values[number][i];
        entry->value = values[0] = tk_map_value_for(map, entry, NULL);
        values[1] = tk_map_value_for(map, entry, NULL);
        entry->value = values[all->left->entries[number][i].overwritten];
        entry->presence = all->left->entries[number][i].presence;
        if (entry->presence == TK_REFUSED) map->counter = NULL;
    }
    all->has_model |= map->reader || map->counter;
}

/* Bytes may be a stream, which comes out in other pieces than it went in. */
static void draw_items(data *all) {
    tk_instance *instance = all->world->instance;
    const tk_method *pusher = tk_instance_find(instance, TK_VERB_PUSH, 0),
                    *popper = tk_instance_find(instance, TK_VERB_POP, 0);
    const tk_role *item = pusher && popper ? tk_callable_role(&pusher->call, "val") : NULL;
    if (!item || item->type->kind == TK_KIND_BYTES) return;
    all->pusher = pusher;
    all->popper = popper;
    all->has_model = true;
    for (size_t i = 0; i < ITEMS; i++) all->items[i] = tk_sample_plain(instance, pusher, item);
}

/* A sample may read the clock. */
static void draw(data *all) {
    tk_test *t = all->world->t;
    tk_time now = t->now;
    t->now = TK_EPOCH;
    tk_world_rewind(t);
    for (size_t i = 0; i < all->world->map_count; i++) draw_entries(all, i);
    draw_items(all);
    t->now = now;
}

static void push_item(data *all) {
    ledger *left = all->left;
    if (left->pushed == ITEMS || (left->queue_length && !tk_method_can_fail(all->pusher))) return;
    size_t item = left->pushed++;
    if (tk_instance_call(all->world->instance, all->pusher, (tk_inputs){.value = all->items[item]}).status !=
        TK_STATUS_OK)
        return;
    left->queued[left->queue_length++] = item;
    left->changed = true;
}

static void pop_item(data *all, const char *after) {
    ledger *left = all->left;
    tk_instance *instance = all->world->instance;
    const tk_type *type = tk_callable_role(&all->pusher->call, "val")->type;
    bool is_stack = instance->source.interface->is_stack;
    const void *wanted = all->items[left->queued[is_stack ? left->queue_length - 1 : 0]];
    left->queue_length--;
    if (!is_stack) memmove(left->queued, left->queued + 1, left->queue_length * sizeof *left->queued);
    tk_outcome got = tk_instance_call(instance, all->popper, (tk_inputs){0});
    if (got.status == TK_STATUS_OK &&
        (got.type != type || (got.value && tk_value_equal(type, got.value, wanted))))
        return;
    tk_text text = {0};
    tk_value_print(type, wanted, &text);
    TK_FAIL_CHECK(instance->t, "'%s' gave %s %s, want %s", all->popper->name,
                  tk_outcome_text(all->popper, got), after, tk_kept(&text));
}

static void change_queue(data *all, change kind, const char *after) {
    for (int i = 0; i < (kind == FILL ? ITEMS - 1 : kind == ADD); i++) push_item(all);
    if (kind == DELETE && all->left->queue_length) pop_item(all, after);
    while (kind == CLEAR && all->left->queue_length) pop_item(all, after);
    if (kind != ONLY_READ || !tk_method_can_fail(all->popper)) return;
    tk_outcome got = tk_instance_call(all->world->instance, all->popper, (tk_inputs){0});
    if (got.status == TK_STATUS_OK)
        TK_FAIL_CHECK(all->world->t, "'%s' gave %s %s, but every item had been taken", all->popper->name,
                      tk_outcome_text(all->popper, got), after);
}

/* A key that the seed has taken is left to the `observe` hook. */
static void avoid_seeded_keys(tk_map *map) {
    const tk_method *asker = tk_method_can_fail(map->reader) ? map->reader : map->asker;
    for (tk_entry *entry = map->entries; entry < map->entries + map->count && tk_method_can_fail(asker);
         entry++)
        if (tk_instance_call(map->instance, asker, (tk_inputs){.key = entry->key}).status == TK_STATUS_OK)
            entry->presence = TK_REFUSED;
}

static void write_entry(tk_map *map, tk_entry *entry, const void *value) {
    if (entry->presence != TK_REFUSED) tk_map_write(map, entry, value);
}

static void change_map(data *all, size_t number, change kind) {
    tk_map *map = all->world->maps[number];
    const void *(*values)[2] = all->values[number];
    if (!map->count) return;
    if (kind == FILL && all->left->seeded) avoid_seeded_keys(map);
    size_t last = map->count - 1;
    tk_entry *first = map->entries, *middle = &map->entries[last / 2];
    for (size_t i = 0; kind == FILL && (i < last || i == 0); i++)
        write_entry(map, &map->entries[i], values[i][0]);
    if (kind == OVERWRITE && map->writer->verb == TK_VERB_PUT) write_entry(map, first, values[0][1]);
    if (kind == DELETE && map->deleter &&
        (middle->presence == TK_PRESENT || middle->presence == TK_EVICTABLE))
        tk_map_delete(map, middle);
    if (kind == ADD && map->entries[last].presence == TK_ABSENT)
        tk_map_write(map, &map->entries[last], values[last][0]);
    if (kind == CLEAR && map->clearer) tk_world_call(all->world, map->clearer, (tk_inputs){0});
    for (size_t i = 0; i < map->count; i++) {
        const tk_entry *entry = &map->entries[i];
        all->left->entries[number][i].presence = entry->presence;
        all->left->entries[number][i].overwritten = entry->value == values[i][1];
        all->left->changed |= entry->presence == TK_PRESENT && (map->reader || map->counter);
    }
}

/* Without a model, the methods that write take turns at being the last. */
static void change_blindly(tk_world *world, change kind) {
    const tk_interface *interface = world->instance->source.interface;
    size_t writers = 0;
    const tk_method **found = tk_alloc(world->t, interface->method_count * sizeof(const tk_method *));
    for (const tk_method *method = interface->methods; method < interface->methods + interface->method_count;
         method++)
        if ((method->verb == TK_VERB_PUSH ||
             (method->verb == TK_VERB_OTHER && tk_world_nature(world, method) == TK_NATURE_WRITES)) &&
            !method->in_pair && !method->call.callback && tk_instance_offers(world->instance, method))
            found[writers++] = method;
    for (int i = 0; i < (int)kind; i++) tk_random_next(world->instance->random); /* new inputs each time */
    for (size_t i = 0; i < writers && kind != ONLY_READ; i++) {
        const tk_method *method = found[(i + kind) % writers];
        tk_world_call(world, method, tk_world_inputs(world, method, TK_NEW_KEY));
    }
}

static void expect_what_was_left(data *all, const char *after) {
    tk_world *world = all->world;
    if (all->left->observed)
        tk_expect_same(world->t, tk_world_state(world), all->left->state, "'observe' sees another state %s",
                       after);
    for (size_t i = 0; i < world->map_count; i++) {
        tk_map_expect_all(world->maps[i], after);
        if (!all->left->seeded) tk_map_expect_count(world->maps[i], after);
    }
}

static void leave_observation(data *all, const char *fresh) {
    const char *state = tk_life_state(all->world);
    tk_life_hand_on(all->world->t, state, all->left->state);
    all->left->changed |= !tk_same_text(state, fresh);
}

static void make_change(data *all, change kind, const char *after) {
    tk_instance *instance = all->world->instance;
    /* Looking may flush, so where a model tells what to expect, only the first process looks. */
    bool observes =
        tk_fixture_hook(instance->source.interface, "observe") && (kind == FILL || !all->has_model);
    if (!all->has_model) TK_REQUIRE_HOOKS(instance, "observe");
    const char *before = observes ? tk_world_state(all->world) : NULL;
    if (kind == FILL && observes && !all->pusher)
        all->left->seeded = tk_instance_hook(instance, "seed", NULL);
    for (size_t i = 0; i < all->world->map_count; i++) change_map(all, i, kind);
    if (all->pusher) change_queue(all, kind, after);
    if (!all->has_model) change_blindly(all->world, kind);
    tk_life_acknowledge(instance);
    if (observes) leave_observation(all, before);
    all->left->observed = observes;
}

static void take_turn(tk_test *t, const void *context) {
    const turn *now = context;
    const char *after = now->killed ? "after a SIGKILL" : "after a restart";
    if (now->change != FILL) tk_life_remark(t, "a new process, over the same directory");
    data all = {.world = tk_life_begin(t, now->source, now->change == FILL ? "in an empty directory" : after),
                .left = now->left};
    draw(&all);
    if (now->change != FILL) expect_what_was_left(&all, after);
    make_change(&all, now->change, after);
    if (now->killed && now->change != ONLY_READ) tk_child_kill(t);
    tk_life_end(all.world->instance);
}

static void take_turns(tk_test *t, const tk_trial *trial, bool killed) {
    turn now = {tk_life_home(t, trial), tk_child_share(t, sizeof(ledger)), FILL, killed};
    if (trial->source.fixture) tk_test_hint(t, "a durable subject keeps its data in hook->directory");
    if (killed)
        tk_test_hint(t,
                     "if a write counts only after a commit or a sync, mark that method 'flushes'; if only "
                     "after the close, add 'skip durable-kill \"reason\"'");
    for (; now.change <= ONLY_READ; now.change++) tk_child_run(t, take_turn, &now);
    if (now.left->changed) return;
    TK_TRIAL_NEEDS(t, trial, "seed", "observe");
    TK_SKIP_CHECK(t, "neither a method nor the 'seed' hook changed what the 'observe' hook sees");
}

void tk_check_durable(tk_test *t, const tk_trial *trial) { take_turns(t, trial, false); }

void tk_check_durable_kill(tk_test *t, const tk_trial *trial) { take_turns(t, trial, true); }
