/* Simulated machines: starting, crashing and restarting them. */
#include "disk/disk.h"
#include "sim/world.h"

#include <dlfcn.h>
#include <string.h>

struct tk_world tk_world;

void tk_node_spawn(tk_node node, unsigned lane, uint64_t key, void *(*routine)(void *), void *argument) {
    pthread_t handle;
    int error =
        tk_thread_start((tk_thread_request){&handle, NULL, routine, .argument = argument}, node, lane, key);
    if (error) tk_run_end(TK_ENDING_FAILURE, "cannot start a thread: %s", strerror(error));
    pthread_detach(handle);
}

static void *run_start(void *given) {
    tk_host *host = given;
    host->start(tk_sched.t, host->context);
    TK_SCHEDULER_SCOPE(NULL);
    host->has_started = true;
    tk_wake_all(&host->has_started);
    return NULL;
}

static void boot(tk_node node) {
    tk_host *host = &tk_world.nodes[node];
    tk_node_spawn(node, host->lane, tk_key_of(host->key, host->incarnation), run_start, host);
}

tk_node tk_node_add(const char *name, void (*start)(tk_test *t, void *context), void *context) {
    if (tk_world.node_count == TK_MOST_NODES)
        tk_run_end(TK_ENDING_FAILURE, "a run may have %d nodes, its own and its clients included",
                   TK_MOST_NODES);
    tk_node node = tk_world.node_count++;
    tk_world.nodes[node] = (tk_host){start, context, tk_lane_new("%s", name), .key = tk_key_new()};
    if (start) boot(node);
    return node;
}

tk_node tk_sim_node(tk_test *t, const char *name, void (*start)(tk_test *t, void *context), void *context) {
    TK_SIM_FUNCTION(t, 0);
    if (!name || !start) tk_fail_at(t, t->origin, "a node needs a name and a function to start it");
    return tk_node_add(name, start, context);
}

tk_node tk_sim_self(tk_test *t) {
    TK_SIM_FUNCTION(t, 0);
    return tk_sched.running->node;
}

void tk_node_check(tk_node node) {
    if (node >= tk_world.node_count) tk_fail_at(tk_sched.t, tk_sched.t->origin, "there is no node %u", node);
}

/* A real restart would clear a lock that is a static variable, and nothing here can. */
static bool may_be_frozen(const tk_thread *thread) {
    Dl_info unused;
    for (size_t i = 0; i < thread->held_count; i++)
        if (dladdr((const void *)thread->held[i].lock, &unused)) return false;
    return !thread->unswitchable;
}

bool tk_node_can_crash(tk_node node) {
    if (!tk_world.nodes[node].start || tk_world.nodes[node].is_down) return false;
    for (size_t i = 0; i < tk_sched.live_count; i++)
        if (tk_sched.live[i]->node == node && !may_be_frozen(tk_sched.live[i])) return false;
    return true;
}

void tk_node_freeze(tk_node node) {
    for (size_t i = tk_sched.live_count; i--;) {
        tk_thread *each = tk_sched.live[i];
        if (each->node == node && each != tk_sched.running) tk_retire(each, TK_THREAD_FROZEN);
    }
}

void tk_node_crash(tk_node node, bool loses_power) {
    tk_host *host = &tk_world.nodes[node];
    host->is_down = true;
    host->has_started = false;
    host->incarnation++;
    tk_node_freeze(node);
    tk_drives_crash(node, loses_power);
    bool is_own = tk_sched.running->node == node;
    if (is_own) tk_sched.running->state = TK_THREAD_FROZEN;
    tk_timers_attend(tk_sched.t); /* their thread may have been calling back on this node */
    if (is_own) tk_retire(tk_sched.running, TK_THREAD_FROZEN);
}

void tk_node_restart(tk_node node) {
    tk_world.nodes[node].is_down = false;
    tk_inbox_clear(node);
    boot(node);
    tk_workloads_resume(node);
}
