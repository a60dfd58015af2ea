/* `confined` and `background`: a subject keeps to its own directory, and to its own lifetime. */
#include "suite/lifecycle.h"

#include "process/census.h"
#include "process/child.h"
#include "process/fence.h"
#include "process/tree.h"

static void work_inside_fence(tk_test *t, const void *context) {
    const char *obstacle =
        tk_fence_raise(t, TK_FENCE_TEST_DIRECTORIES, "the subject wrote outside its directory");
    if (obstacle) TK_SKIP_CHECK(t, "%s", obstacle);
    tk_world *world = tk_life_fresh(t, context);
    tk_life_work(world);
    tk_life_acknowledge(world->instance);
    tk_world_close(world);
    tk_life_tour(t, context, NULL);
}

void tk_check_confined(tk_test *t, const tk_trial *trial) { tk_child_run(t, work_inside_fence, trial); }

typedef enum { ONE_AFTER_THE_OTHER, OLDER_ENDS_FIRST, YOUNGER_ENDS_FIRST } overlap;

typedef struct {
    const tk_trial *trial;
    overlap overlap;
} pairing;

static tk_world *open_labelled(tk_test *t, const tk_trial *trial, const char *label) {
    tk_world *world = tk_life_fresh(t, trial);
    world->instance->label = label;
    return world;
}

/* The instance whose files are watched has ended, so that no background work of its own can change them. */
static void work_beside(tk_test *t, const void *context) {
    const pairing *now = context;
    tk_world *first = open_labelled(t, now->trial, "the first"), *ended = first, *working = NULL;
    if (now->overlap == OLDER_ENDS_FIRST) working = open_labelled(t, now->trial, "the second");
    if (now->overlap == YOUNGER_ENDS_FIRST) {
        working = first;
        ended = open_labelled(t, now->trial, "the second");
    }
    tk_life_work(ended);
    tk_life_end(ended->instance);
    const tk_tree *tree = tk_tree_take(t, ended->instance->tmpdir);
    if (!working) working = open_labelled(t, now->trial, "the second");
    tk_life_work(working);
    tk_life_acknowledge(working->instance);
    tk_life_end(working->instance);
    const char *difference = tk_tree_difference(tree, TK_TREE_ANY);
    if (difference) TK_FAIL_CHECK(t, "one instance %s in the directory of another", difference);
}

void tk_check_own_files(tk_test *t, const tk_trial *trial) {
    overlap last = tk_source_is_singleton(trial->source) ? ONE_AFTER_THE_OTHER : YOUNGER_ENDS_FIRST;
    for (pairing now = {trial, ONE_AFTER_THE_OTHER}; now.overlap <= last; now.overlap++) {
        tk_text_truncate(&t->journal, 0);
        if (now.overlap == OLDER_ENDS_FIRST)
            tk_test_hint(t, "if only one instance may exist at a time, declare 'singleton'");
        tk_child_run(t, work_beside, &now);
    }
}

/* The first instance is not held to the census: a library may keep a pool of threads for good. */
static void close_while_busy(tk_test *t, const void *context) {
    const tk_trial *trial = context;
    for (int round = 0; round < 2; round++) {
        tk_text_truncate(&t->journal, 0);
        tk_census *census = round ? tk_census_take(t) : NULL;
        tk_world *world = tk_life_fresh(t, trial);
        tk_source source = world->instance->source;
        tk_life_work(world);
        tk_life_end(world->instance);
        tk_hook unfinished = {0};
        if (tk_life_hook(t, source, "unfinished", &unfinished) && unfinished.value)
            TK_FAIL_CHECK(t, "the subject was freed with work unfinished: %lld left", unfinished.value);
        if (!census) continue;
        const tk_tree *tree = tk_tree_take(t, source.directory);
        const char *left = tk_census_excess(census);
        if (left) TK_FAIL_CHECK(t, "the subject was freed, and left %s", left);
        if ((left = tk_tree_difference(tree, TK_TREE_ANY)))
            TK_FAIL_CHECK(t, "after the subject was freed, its background work %s", left);
    }
}

void tk_check_background(tk_test *t, const tk_trial *trial) { tk_child_run(t, close_while_busy, trial); }
