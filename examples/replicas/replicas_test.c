/* Simulates the store under partitions and crashes. One client counts upwards, so no read may go back. */
#include "replicas.h"

#include <testkit/criterion.h>
#include <testkit/sim.h>

typedef struct {
    tk_test *t;
    Replica replicas[REPLICAS]; /* as if on disk: a crash keeps them */
    tk_node nodes[REPLICAS];
    Client writer, reader;
    int last_put, acknowledged[KEYS], seen[KEYS];
} Cluster;

static void send_packet(void *context, unsigned replica, const Packet *packet) {
    const Cluster *cluster = context;
    tk_sim_send(cluster->t, cluster->nodes[replica], packet, sizeof *packet,
                packet->is_write ? "write key %u = %d" : "read key %u", packet->key, packet->entry.value);
}

static bool receive_packet(void *context, int timeout_ms, unsigned *replica, Packet *packet) {
    const Cluster *cluster = context;
    tk_message message;
    if (!tk_sim_receive(cluster->t, TK_MILLISECONDS(timeout_ms), &message)) return false;
    for (*replica = 0; cluster->nodes[*replica] != message.from;) ++*replica;
    *packet = *(const Packet *)message.data;
    return true;
}

static void serve(tk_test *t, void *replica) {
    for (tk_message message; tk_sim_receive(t, TK_FOREVER, &message);) {
        Packet reply = replica_handle(replica, *(const Packet *)message.data);
        tk_sim_send(t, message.from, &reply, sizeof reply, "key %u is %d", reply.key, reply.entry.value);
    }
}

static void put(tk_test *t, unsigned client, void *context) {
    (void)client;
    Cluster *cluster = context;
    unsigned key = (unsigned)tk_sim_choose(t, 0, KEYS - 1);
    int value = ++cluster->last_put;
    if (client_put(&cluster->writer, key, value) == 0) cluster->acknowledged[key] = value;
}

static void get(tk_test *t, unsigned client, void *context) {
    (void)client;
    Cluster *cluster = context;
    unsigned key = (unsigned)tk_sim_choose(t, 0, KEYS - 1);
    int acknowledged = cluster->acknowledged[key], value = 0;
    if (client_get(&cluster->reader, key, &value) != 0) return;
    if (value < acknowledged) tk_fail(t, "key %u is %d after a put of %d", key, value, acknowledged);
    if (value < cluster->seen[key])
        tk_fail(t, "key %u went back from %d to %d", key, cluster->seen[key], value);
    cluster->seen[key] = value;
}

static bool majority_has_each_put(tk_test *t, void *context) {
    (void)t;
    const Cluster *cluster = context;
    for (unsigned key = 0; key < KEYS; key++) {
        unsigned copies = 0;
        for (unsigned i = 0; i < REPLICAS; i++)
            copies += cluster->replicas[i].entries[key].value >= cluster->acknowledged[key];
        if (copies < MAJORITY) return false;
    }
    return true;
}

static void run_cluster(tk_test *t, void *unused) {
    (void)unused;
    static const char *const names[REPLICAS] = {"replica a", "replica b", "replica c"};
    Cluster cluster = {.t = t};
    Transport transport = {send_packet, receive_packet, &cluster};
    cluster.writer = (Client){transport, .id = 1};
    cluster.reader = (Client){transport, .id = 2};
    for (unsigned i = 0; i < REPLICAS; i++)
        cluster.nodes[i] = tk_sim_node(t, names[i], serve, &cluster.replicas[i]);
    tk_sim_workload(t, "put", put, &cluster, .operations = 10);
    tk_sim_workload(t, "get", get, &cluster, .operations = 20);
    tk_sim_invariant(t, majority_has_each_put, &cluster);
    tk_sim_run(t, TK_SECONDS(1));

    /* All has healed, so the store must work again. */
    Client last = {transport, .id = 3};
    int value = 0;
    if (client_get(&last, 0, &value) != 0) tk_fail(t, "the store does not answer after the faults");
    if (value < cluster.acknowledged[0]) tk_fail(t, "the put of %d is lost", cluster.acknowledged[0]);
}

TK_TEST(replicas, never_go_back) {
    tk_simulate(t, run_cluster, .chaos = TK_CHAOS_NETWORK | TK_CHAOS_CRASHES);
}
