/* Faults that last: partitions, crashes, skewed clocks, and the user's own. */
#include "sim/world.h"

#include <stdio.h>
#include <string.h>

enum { MOST_WINDOWS = 8, MOST_DECLARED = 32, CRASH_POINT_RARITY = 8 };

typedef struct {
    const char *name;
    void (*begin)(tk_test *t, void *context), (*end)(tk_test *t, void *context);
    void *context;
    bool is_on;
} declared_fault;

typedef struct {
    uint64_t from, to;
    bool is_one_way;
} partition;

typedef struct {
    unsigned kind; /* a TK_CHAOS_ value; zero if the place is free */
    bool has_begun;
    tk_time begins, length;
    uint64_t choice;
    unsigned link, lane;
    tk_node node;
    partition cut;
    declared_fault *declared;
} window;

static struct {
    window windows[MOST_WINDOWS];
    declared_fault faults[MOST_DECLARED];
    partition partitions[MOST_DECLARED];
    size_t fault_count, partition_count;
} nemesis;

#define EACH_WINDOW(each)                  \
    window *each = nemesis.windows;        \
    each < nemesis.windows + MOST_WINDOWS; \
    each++

void tk_sim_fault(tk_test *t, const char *name, void (*begin)(tk_test *t, void *context),
                  void (*end)(tk_test *t, void *context), void *context) {
    TK_SIM_FUNCTION(t, );
    if (!name || !begin) tk_fail_at(t, t->origin, "a fault needs a name and a function to begin it");
    if (nemesis.fault_count == MOST_DECLARED)
        tk_fail_at(t, t->origin, "a run may declare %d faults", MOST_DECLARED);
    nemesis.faults[nemesis.fault_count++] = (declared_fault){name, begin, end, context, false};
}

void tk_sim_partition(tk_test *t, uint64_t from, uint64_t to, bool is_one_way) {
    TK_SIM_FUNCTION(t, );
    if (!from || !to || from & to)
        tk_fail_at(t, t->origin, "a partition needs two sets of nodes with none in both");
    tk_node_check(63 - (unsigned)__builtin_clzll(from | to));
    if (nemesis.partition_count == MOST_DECLARED)
        tk_fail_at(t, t->origin, "a run may declare %d partitions", MOST_DECLARED);
    nemesis.partitions[nemesis.partition_count++] = (partition){from, to, is_one_way};
}

static window *free_window(void) {
    for (EACH_WINDOW(each))
        if (!each->kind) return each;
    return NULL;
}

static tk_time draw_length(tk_time unit) { return unit << tk_draw_up_to(8); }

void tk_nemesis_plan(tk_time usual_pause) {
    static const unsigned kinds[] = {TK_CHAOS_PARTITIONS, TK_CHAOS_CRASHES, TK_CHAOS_POWER_LOSS,
                                     TK_CHAOS_CLOCK_SKEW, TK_CHAOS_DECLARED};
    for (const unsigned *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        TK_DECISION_SCOPE;
        uint64_t choice = tk_fault_propose(*kind, UINT32_MAX, 1);
        if (!choice) continue;
        tk_time delay = TK_MICROSECONDS(500) * (tk_time)tk_draw_delay(8), length = draw_length(usual_pause);
        window *planned = free_window();
        if (planned) *planned = (window){*kind, .begins = tk_deadline_after(delay), length, choice - 1};
        tk_director_wake();
    }
}

static void tell(window *which, tk_moment_kind kind, const char *text) {
    if (!which->link) which->link = tk_link_new();
    if (tk_sched.plan.narrates)
        tk_event_add(kind, &(tk_thread){.lane = which->lane}, which->link, NULL, "%s", text);
}

/* A node with a start, or if there is none, any but the body's. */
static bool pick_node(window *which) {
    tk_node servers[TK_MOST_NODES], count = 0;
    for (int pass = 0; pass < 2 && !count; pass++)
        for (tk_node node = 1; node < tk_world.node_count; node++)
            if (pass || tk_world.nodes[node].start) servers[count++] = node;
    if (!count) return false;
    which->node = servers[which->choice % count];
    which->choice /= count;
    which->lane = tk_world.nodes[which->node].lane;
    return true;
}

/* One node is cut off from the other servers or from all, or a random side from the rest. */
static bool invent_partition(window *which) {
    if (!pick_node(which)) return false;
    uint64_t all = (UINT64_MAX >> (64 - tk_world.node_count)) - 1, servers = 0, side = TK_NODE(which->node),
             choice = which->choice;
    for (tk_node node = 1; node < tk_world.node_count; node++)
        servers |= tk_world.nodes[node].start ? TK_NODE(node) : 0;
    if (choice / 4 % 3 == 2) side |= tk_key_of(choice, 0) & all;
    uint64_t rest = (choice / 4 % 3 == 0 && servers & ~side ? servers : all) & ~side;
    which->cut = choice % 4 == 3 ? (partition){rest, side, true} : (partition){side, rest, choice % 4 == 2};
    return rest;
}

static void apply(partition cut, unsigned change) {
    for (tk_node from = 0; from < tk_world.node_count; from++) {
        for (tk_node to = 0; cut.from & TK_NODE(from) && to < tk_world.node_count; to++) {
            if (!(cut.to & TK_NODE(to))) continue;
            tk_world.nodes[to].cuts[from] += change;
            if (!cut.is_one_way) tk_world.nodes[from].cuts[to] += change;
        }
    }
}

static void list_nodes(uint64_t nodes, char *into, size_t size) {
    size_t length = 0;
    for (tk_node node = 0; node < tk_world.node_count && length < size; node++)
        if (nodes & TK_NODE(node))
            length += (size_t)snprintf(into + length, size - length, "%s%s", length ? ", " : "",
                                       tk_node_name(node));
}

static bool begin_partition(window *which) {
    if (nemesis.partition_count)
        which->cut = nemesis.partitions[which->choice % nemesis.partition_count];
    else if (!invent_partition(which))
        return false;
    apply(which->cut, 1);
    which->lane = tk_world.nodes[__builtin_ctzll(which->cut.from)].lane;
    char from[80], to[80], text[200];
    list_nodes(which->cut.from, from, sizeof from);
    list_nodes(which->cut.to, to, sizeof to);
    (void)snprintf(text, sizeof text,
                   which->cut.is_one_way ? "one-way partition from %s to %s" : "partition between %s and %s",
                   from, to);
    tell(which, TK_MOMENT_FAULT_BEGIN, text);
    return true;
}

static bool begin_skew(window *which) {
    if (!pick_node(which) || tk_sched.skew[which->node]) return false;
    int milliseconds = 1 << which->choice / 2 % 15;
    tk_sched.skew[which->node] = TK_MILLISECONDS(which->choice % 2 ? -milliseconds : milliseconds);
    char text[64];
    (void)snprintf(text, sizeof text, "its clock is %d ms %s", milliseconds,
                   which->choice % 2 ? "behind" : "ahead");
    tell(which, TK_MOMENT_FAULT_BEGIN, text);
    return true;
}

static void call_user(const declared_fault *fault, void (*function)(tk_test *t, void *context)) {
    TK_CONTROLLED_SCOPE;
    if (function) function(tk_sched.t, fault->context);
}

static bool begin_declared(window *which) {
    which->declared = nemesis.fault_count ? &nemesis.faults[which->choice % nemesis.fault_count] : NULL;
    if (!which->declared || which->declared->is_on) return false;
    which->declared->is_on = true;
    tell(which, TK_MOMENT_FAULT_BEGIN, which->declared->name);
    call_user(which->declared, which->declared->begin);
    return true;
}

static bool begin_crash(window *which) {
    if (!tk_node_can_crash(which->node)) return false;
    tell(which, TK_MOMENT_FAULT_BEGIN, which->kind == TK_CHAOS_CRASHES ? "crashes" : "loses power");
    tk_node_crash(which->node, which->kind == TK_CHAOS_POWER_LOSS);
    return true;
}

static void begin(window *which) {
    which->has_begun = true;
    bool strikes = which->kind == TK_CHAOS_PARTITIONS   ? begin_partition(which)
                   : which->kind == TK_CHAOS_CLOCK_SKEW ? begin_skew(which)
                   : which->kind == TK_CHAOS_DECLARED   ? begin_declared(which)
                                                        : pick_node(which) && begin_crash(which);
    if (strikes)
        tk_fault_count(which->kind);
    else
        which->kind = 0;
}

static void end(window *which) {
    bool is_crash = which->kind & (TK_CHAOS_CRASHES | TK_CHAOS_POWER_LOSS);
    tell(which, TK_MOMENT_FAULT_END, is_crash ? "starts again" : "the fault ends");
    if (is_crash) {
        tk_node_restart(which->node);
    } else if (which->kind == TK_CHAOS_PARTITIONS) {
        apply(which->cut, -1U);
    } else if (which->kind == TK_CHAOS_CLOCK_SKEW) {
        tk_sched.skew[which->node] = 0;
    } else {
        call_user(which->declared, which->declared->end);
        which->declared->is_on = false;
    }
    which->kind = 0;
}

void tk_crash_point(void) {
    tk_node node = tk_sched.running->node;
    if (!tk_world.director || !tk_world.nodes[node].start) return;
    for (unsigned kind = TK_CHAOS_CRASHES; kind <= TK_CHAOS_POWER_LOSS; kind *= 2) {
        window *now = tk_fault_propose(kind, 1, CRASH_POINT_RARITY) ? free_window() : NULL;
        if (!now || !tk_node_can_crash(node)) continue;
        *now = (window){kind,
                        true,
                        tk_sched.t->now,
                        draw_length(TK_MILLISECONDS(1)),
                        .lane = tk_world.nodes[node].lane,
                        .node = node};
        tk_fault_count(kind);
        tk_director_wake();
        begin_crash(now);
    }
}

static tk_time due_time(const window *which) {
    return which->begins + (which->has_begun ? which->length : 0);
}

tk_time tk_nemesis_next(void) {
    tk_time next = TK_FOREVER;
    for (EACH_WINDOW(each))
        if (each->kind && due_time(each) < next) next = due_time(each);
    return next;
}

void tk_nemesis_act(void) {
    for (EACH_WINDOW(each))
        if (each->kind && due_time(each) <= tk_sched.t->now) (each->has_begun ? end : begin)(each);
}

void tk_nemesis_heal(void) {
    for (EACH_WINDOW(each)) {
        if (each->kind && each->has_begun) end(each);
        each->kind = 0;
    }
}
