/* The clients that make a run's operations. */
#include "sim/world.h"

#include <stdio.h>

enum { USUAL_OPERATIONS = 20, MOST_CLIENTS = 256 };

typedef struct {
    tk_workload workload;
    unsigned number, lane, next, planned;
    tk_node node;
    uint64_t key;
    bool has_begun, is_done;
} client;

static client clients[MOST_CLIENTS];
static size_t client_count;

static void pause_before_operation(tk_time usual) {
    static const tk_time halves[] = {0, 0, 0, 1, 2, 2, 4, 8};
    tk_time duration = usual / 2 * halves[tk_draw_delay(7)];
    if (duration) tk_sleep(duration);
}

static void operate(client *self) {
    tk_thread *me = tk_sched.running;
    const tk_workload *workload = &self->workload;
    me->site = NULL;
    me->call = "its pause";
    tk_nemesis_plan(workload->pause);
    if (!workload->operation) {
        tk_sleep(workload->pause);
        return;
    }
    pause_before_operation(workload->pause);
    tk_point(TK_POINT_SYNC, self);
    unsigned link = tk_link_new();
    tk_sched.record->state.tally.operations++;
    TK_TELL(TK_MOMENT_BEGIN, link, NULL, "%s", workload->name);
    {
        TK_CONTROLLED_SCOPE;
        workload->operation(tk_sched.t, self->number, workload->context);
    }
    me->site = NULL;
    TK_TELL(TK_MOMENT_END, link, NULL, "%s", "");
    tk_sched.record->state.progressed = true;
}

static void *run_client(void *given) {
    TK_SCHEDULER_SCOPE(NULL);
    client *self = given;
    tk_thread *me = tk_sched.running;
    tk_host *host = &tk_world.nodes[self->node];
    me->call = "a workload, until its node's start returns";
    while (host->start && !host->has_started)
        tk_await((tk_wait){&host->has_started, TK_FOREVER, .is_unnamed = true});
    while (self->next < self->workload.operations) {
        unsigned index = self->next++;
        me->context = (tk_context){.key = tk_key_of(self->key, index)};
        if (tk_decide(TK_DECIDE_OPERATION, index < self->planned)) operate(self);
    }
    self->is_done = true;
    tk_director_wake();
    return NULL;
}

static void add(tk_workload workload) {
    for (unsigned i = 0; i < workload.clients; i++) {
        if (client_count == MOST_CLIENTS)
            tk_run_end(TK_ENDING_FAILURE, "a run may have %d clients", MOST_CLIENTS);
        char name[sizeof *tk_sched.record->lanes];
        (void)snprintf(name, sizeof name, workload.clients > 1 ? "%s %u" : "%s", workload.name, i);
        tk_node node = workload.node || !workload.operation ? workload.node : tk_node_add(name, NULL, NULL);
        clients[client_count++] = (client){workload, i,
                                           workload.node ? tk_lane_new("%s on %s", name, tk_node_name(node))
                                                         : tk_world.nodes[node].lane,
                                           .node = node, .key = tk_key_new()};
    }
}

void tk_sim_add_workload(tk_test *t, tk_workload workload) {
    TK_SIM_FUNCTION(t, );
    if (!workload.operation || workload.pause < 0)
        tk_fail_at(t, t->origin, "a workload needs an operation, and a pause that is not negative");
    if (tk_world.director) tk_fail_at(t, t->origin, "a workload must be added before tk_sim_run");
    tk_node_check(workload.node);
    if (!workload.name) workload.name = "client";
    if (!workload.clients) workload.clients = 1;
    if (!workload.operations) workload.operations = USUAL_OPERATIONS;
    if (!workload.pause) workload.pause = TK_MILLISECONDS(1);
    add(workload);
}

static void launch(client *self) {
    uint64_t key = tk_key_of(~self->key, tk_world.nodes[self->node].incarnation);
    tk_node_spawn(self->node, self->lane, key, run_client, self);
}

void tk_workloads_start(tk_time settle) {
    /* Faults begin with operations, so nodes that act by themselves get some that do nothing. */
    if (tk_workloads_are_done() && tk_sched.plan.chaos && settle < TK_FOREVER)
        add((tk_workload){"", .clients = 1, .operations = USUAL_OPERATIONS,
                          .pause = 1 + settle / USUAL_OPERATIONS});
    bool is_full = tk_dice(2);
    for (client *each = clients; each < clients + client_count; each++) {
        if (each->has_begun) continue;
        each->has_begun = true;
        each->planned =
            is_full ? each->workload.operations : 1 + (unsigned)tk_dice(each->workload.operations);
        launch(each);
    }
}

void tk_workloads_resume(tk_node node) {
    for (client *each = clients; each < clients + client_count; each++)
        if (each->node == node && each->has_begun && !each->is_done) launch(each);
}

bool tk_workloads_are_done(void) {
    for (size_t i = 0; i < client_count; i++)
        if (!clients[i].is_done) return false;
    return true;
}
