/* `versions`: data of an older format is upgraded, and data of a later one is refused and left alone. */
#include "suite/lifecycle.h"

#include "process/child.h"
#include "process/tree.h"

/* The directive's numbers: these two, and then each old version. */
enum { CURRENT, FUTURE, FIRST_OLD };

typedef struct {
    tk_source source;
    long long version, current;
    char *seeded; /* the state that the `seed` hook gives */
} visit;

static visit prepare(tk_test *t, const tk_trial *trial) {
    const tk_terms *terms = trial->check->terms;
    const long double *numbers = terms->numbers;
    for (size_t i = FIRST_OLD; i < terms->count; i++)
        if (numbers[i] >= numbers[CURRENT] || numbers[CURRENT] >= numbers[FUTURE])
            TK_FAIL_CHECK(t, "'versions' needs old < current < future, and has %.0Lf, %.0Lf and %.0Lf",
                          numbers[i], numbers[CURRENT], numbers[FUTURE]);
    tk_life_require_durable(t, trial);
    return (visit){tk_life_home(t, trial), (long long)numbers[FUTURE], (long long)numbers[CURRENT], NULL};
}

static void write_version(tk_test *t, const void *context) {
    const visit *now = context;
    tk_life_remark(t, "data of version %lld", now->version);
    tk_life_hook(t, now->source, "write_version", &(tk_hook){.value = now->version});
}

static void learn_seeded_state(tk_test *t, const void *context) {
    const visit *now = context;
    tk_world *world = tk_life_begin(t, now->source, "in an empty directory");
    const char *fresh = tk_life_state(world);
    const char *seeded = tk_life_state(tk_world_seed(world, 0));
    if (tk_same_text(seeded, fresh)) TK_SKIP_CHECK(t, "the 'seed' hook changes nothing that 'observe' sees");
    tk_life_hand_on(t, seeded, now->seeded);
}

static void upgrade(tk_test *t, const void *context) {
    const visit *now = context;
    tk_world *world = tk_life_begin(t, now->source, "over data of an old version");
    tk_expect_same(t, tk_world_state(world), now->seeded,
                   "data of version %lld is not what the 'seed' hook gives, once opened", now->version);
    tk_life_acknowledge(world->instance);
}

/* The old data may hold the key already, or fill the map. */
static void expect_writable(tk_world *world, tk_map *map) {
    tk_outcome outcome = tk_world_call(world, map->writer, tk_world_inputs(world, map->writer, TK_NEW_KEY));
    bool is_judged = !map->writer->call.status_assumed;
    if (outcome.status == TK_STATUS_OK)
        tk_map_expect_all(map, "after an upgrade");
    else if (is_judged && outcome.status != TK_STATUS_EXISTS && outcome.status != TK_STATUS_FULL)
        TK_FAIL_CHECK(world->t, "'%s' gave %s after an upgrade, want ok", map->writer->name,
                      tk_outcome_text(map->writer, outcome));
}

/* A subject may put the upgrade off until it first writes. */
static void use_upgraded(tk_test *t, const void *context) {
    const visit *now = context;
    tk_life_remark(t, "a new process, over the same directory");
    tk_world *world = tk_life_begin(t, now->source, "a second time over data of an old version");
    tk_expect_same(t, tk_world_state(world), now->seeded,
                   "data of version %lld changed when it was opened again", now->version);
    for (size_t i = 0; i < world->map_count; i++) expect_writable(world, world->maps[i]);
    for (int i = 0; i < TK_SEEDED; i++) tk_world_step(world, false);
    tk_life_acknowledge(world->instance);
    tk_life_end(world->instance);
    tk_hook stored = {0};
    if (tk_life_hook(t, now->source, "read_version", &stored) && stored.value != now->current)
        TK_FAIL_CHECK(t, "data of version %lld has version %lld after use, want %lld", now->version,
                      stored.value, now->current);
}

void tk_check_upgrade(tk_test *t, const tk_trial *trial) {
    visit now = prepare(t, trial);
    TK_TRIAL_NEEDS(t, trial, "write_version", "seed", "observe");
    now.seeded = tk_child_share(t, TK_STATE_BYTES);
    tk_child_run(t, learn_seeded_state, &now);
    for (size_t i = FIRST_OLD; i < trial->check->terms->count; i++) {
        tk_text_truncate(&t->journal, 0);
        now.source = tk_life_home(t, trial);
        now.version = (long long)trial->check->terms->numbers[i];
        tk_child_run(t, write_version, &now);
        tk_child_run(t, upgrade, &now);
        tk_child_run(t, use_upgraded, &now);
    }
}

static void expect_refusal(tk_test *t, const void *context) {
    const visit *now = context;
    tk_instance *instance = NULL;
    if (tk_life_try(t, now->source, &instance))
        TK_FAIL_CHECK(t, "data of version %lld was accepted, though the current one is %lld", now->version,
                      now->current);
}

void tk_check_future_version(tk_test *t, const tk_trial *trial) {
    visit now = prepare(t, trial);
    TK_TRIAL_NEEDS(t, trial, "write_version");
    const tk_tree *empty = tk_tree_take(t, now.source.directory);
    tk_child_run(t, write_version, &now);
    if (!tk_tree_difference(empty, TK_TREE_CREATED))
        TK_SKIP_CHECK(t, "the 'write_version' hook wrote nothing in hook->directory");
    const tk_tree *written = tk_tree_take(t, now.source.directory);
    tk_child_run(t, expect_refusal, &now);
    /* It may take a lock file to read the version. */
    const char *difference = tk_tree_difference(written, TK_TREE_CHANGED | TK_TREE_REMOVED);
    tk_test_hint(t, "if that file is no data, such as a lock, let 'write_version' remove it");
    if (difference)
        TK_FAIL_CHECK(t, "the subject refused data of version %lld, and yet %s", now.version, difference);
}
