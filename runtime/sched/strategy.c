/* Three strategies, of which each run takes one:
 * - random: at each point, switch with some odds;
 * - PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010): the ready thread of the highest priority
 * runs, and at a few random points the running one drops to the lowest;
 * - delay: the same, but it drops where it reaches a chosen line. That finds a window in seldom-run code
 *   however long the run is, and can hold many threads in the same window. */
#include "sched/strategy.h"

#include "sched/lore.h"

enum { MOST_DROPS = 3 };

typedef struct {
    const void *site;
    uint64_t arrivals; /* still to go; zero is each one */
} delay;

static struct {
    tk_random random; /* apart from the dice, so that drawing more or less changes no schedule */
    tk_grain grain;
    bool is_random, stalls;
    int age_bias; /* whether young threads run before old ones, after them, or neither */
    uint64_t odds;
    size_t points[TK_GRAINS], drops[MOST_DROPS];
    size_t fair_from; /* priorities may starve a thread, so a run that goes on and on turns random */
    delay delays[2];
    int64_t lowest;
} now;

static uint64_t roll(uint64_t count) { return tk_splitmix(&now.random) % count; }

static void plan_delays(const tk_lore *lore) {
    for (size_t i = 0, count = 1 + (roll(3) == 0); i < count; i++) {
        now.delays[i].site = lore->sites[roll(lore->site_count)];
        now.delays[i].arrivals = roll(3) ? 1 + roll((uint64_t)1 << roll(6)) : 0;
    }
}

void tk_strategy_begin(void) {
    tk_lore *lore = tk_sched.lore;
    now.random = tk_random_from_seed(~tk_sched.plan.seed);
    static const tk_grain grains[] = {TK_GRAIN_SYNC, TK_GRAIN_SHARED, TK_GRAIN_SHARED, TK_GRAIN_ALL};
    now.grain = grains[roll(4)];
    now.odds = (uint64_t)1 << roll(7);
    now.stalls = roll(3) == 0;
    now.age_bias = roll(4) ? 0 : roll(2) ? 1 : -1;
    uint64_t strategy = roll(3);
    now.is_random = strategy == 0;
    if (strategy == 1 && lore->site_count) {
        now.grain = TK_GRAIN_SHARED;
        plan_delays(lore);
    } else {
        for (size_t i = 0, count = roll(MOST_DROPS + 1); i < count; i++)
            now.drops[i] = 1 + roll(lore->points[now.grain] + 1);
    }
    now.fair_from = 3 * lore->points[now.grain] + 200;
}

void tk_strategy_adopt(tk_thread *thread) {
    thread->priority = now.age_bias ? TK_MOST_THREADS + now.age_bias * (int64_t)thread->number
                                    : 1 + (int64_t)roll(INT32_MAX);
}

void tk_strategy_demote(tk_thread *thread) { thread->priority = --now.lowest; }

static tk_grain grain_of(tk_point_kind kind, const volatile void *address) {
    const tk_thread *me = tk_sched.running;
    if (kind == TK_POINT_MINOR) return TK_GRAIN_ALL;
    if (kind == TK_POINT_SYNC) {
        tk_lore_add(tk_sched.lore, me->site);
        return TK_GRAIN_SYNC;
    }
    if (tk_sched.plan.learns)
        tk_lore_study(tk_sched.lore, address, kind == TK_POINT_WRITE, me->number, me->site);
    return tk_lore_has(tk_sched.lore, me->site) ? TK_GRAIN_SHARED : TK_GRAIN_ALL;
}

static bool drops_here(void) {
    bool drops = false;
    for (size_t i = 0; i < MOST_DROPS; i++) drops |= now.drops[i] == now.points[now.grain];
    for (delay *each = now.delays; each < now.delays + 2; each++) {
        if (!each->site || each->site != tk_sched.running->site) continue;
        drops |= each->arrivals <= 1;
        if (each->arrivals && !--each->arrivals) each->site = NULL;
    }
    return drops;
}

static tk_thread *any_ready(const tk_thread *but) {
    tk_thread *chosen = NULL;
    for (size_t i = 0, seen = 0; i < tk_sched.live_count; i++) {
        tk_thread *each = tk_sched.live[i];
        if (each->state == TK_THREAD_READY && each != but && roll(++seen) == 0) chosen = each;
    }
    return chosen;
}

static tk_thread *highest_ready(void) {
    tk_thread *best = NULL;
    for (size_t i = 0; i < tk_sched.live_count; i++) {
        tk_thread *each = tk_sched.live[i];
        if (each->state == TK_THREAD_READY && (!best || each->priority > best->priority)) best = each;
    }
    return best;
}

tk_proposal tk_strategy_propose(tk_point_kind kind, const volatile void *address) {
    tk_thread *me = tk_sched.running;
    bool is_optional = kind < TK_POINT_YIELD, has_dropped = false;
    if (is_optional) {
        tk_grain grain = grain_of(kind, address);
        for (tk_grain each = grain; each < TK_GRAINS; each++)
            tk_sched.lore->points[each] = ++now.points[each];
        if (grain > now.grain) return (tk_proposal){0};
        has_dropped = drops_here();
    }
    if (now.is_random || now.points[now.grain] > now.fair_from) {
        /* Rarer as the run grows long, since a switch costs as much as a hundred points. */
        if (is_optional && roll(now.odds + now.points[now.grain] / 256)) return (tk_proposal){0};
        return (tk_proposal){any_ready(kind == TK_POINT_YIELD ? me : NULL), now.stalls && roll(4) == 0};
    }
    if (has_dropped || kind == TK_POINT_YIELD) tk_strategy_demote(me);
    tk_thread *best = highest_ready();
    return (tk_proposal){best, now.stalls && best->priority < 0 && (has_dropped || !is_optional)};
}
