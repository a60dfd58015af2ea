/* The log on a node that crashes and loses power. */
#include "wal.h"

#include <testkit/criterion.h>

enum { KEYS = 2 };

/* A crash does not clear this, so it can hold what the node has promised. */
static struct {
    wal *log;
    uint32_t acknowledged[KEYS], attempted[KEYS];
} world;

static void recover(tk_test *t, void *unused) {
    (void)unused;
    world.log = wal_open(tk_sim_disk(t));
    tk_true(t, world.log != NULL);
    for (int key = 0; key < KEYS; key++) {
        uint32_t found = 0;
        wal_get(world.log, (uint8_t)key, &found);
        if (found != world.attempted[key]) tk_equal(t, found, world.acknowledged[key]);
        world.acknowledged[key] = world.attempted[key] = found;
    }
}

static void put(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    uint8_t key = (uint8_t)tk_sim_choose(t, 0, KEYS - 1);
    tk_true(t, wal_put(world.log, key, ++world.attempted[key]));
    world.acknowledged[key] = world.attempted[key];
}

static void serve(tk_test *t, void *unused) {
    (void)unused;
    tk_node server = tk_sim_node(t, "server", recover, NULL);
    tk_sim_workload(t, .name = "put", .operation = put, .node = server);
    tk_sim_run(t, TK_SECONDS(1));
    tk_sim_lose_power(t, server);
    tk_sim_run(t, TK_SECONDS(1));
}

TK_TEST(wal, survives_power_loss) {
    tk_simulate(t, serve, .chaos = TK_CHAOS_CRASHES | TK_CHAOS_POWER_LOSS, .runs = 200);
}
