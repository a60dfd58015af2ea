/* Three strategies, of which each run takes one:
 * - random: at each point, switch with some odds;
 * - PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte, 2010): the ready thread of the highest priority
 * runs, and at a few random points the running one drops to the lowest;
 * - delay: the same, but it drops where it reaches a chosen line. That finds a window in seldom-run code
 *   however long the run is, and can hold many threads in the same window. */
#include "sched/strategy.h"

#include "sched/lore.h"

enum { MOST_DROPS = 3 };

/* After so many points at the same few addresses, only one in eight counts, or most drops would fall into
 * spins. */
enum { COUNTED_REPEATS = 16 };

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
    for (size_t i = 0, count = 1 + roll(2); i < count; i++) {
        size_t site = roll(lore->site_count);
        uint64_t most = (uint64_t)1 << roll(6), known = lore->arrivals[site];
        now.delays[i].site = lore->sites[site];
        now.delays[i].arrivals = roll(3) ? 1 + roll(known && known < most ? known : most) : 0;
    }
}

/* A power of two, at which a run of so many points still has a few switches. */
static uint64_t draw_odds(size_t points) {
    uint64_t choices = 2;
    while (choices < 7 && points >> choices >= 8) choices++;
    return (uint64_t)1 << roll(choices);
}

void tk_strategy_begin(void) {
    tk_lore *lore = tk_sched.lore;
    now.random = tk_random_from_seed(~tk_sched.plan.seed);
    static const tk_grain grains[] = {TK_GRAIN_SYNC, TK_GRAIN_SHARED, TK_GRAIN_SHARED, TK_GRAIN_ALL};
    now.grain = grains[roll(4)];
    now.odds = draw_odds(lore->points[now.grain]);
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

static bool drops_here(bool counts) {
    bool drops = false;
    for (size_t i = 0; counts && i < MOST_DROPS; i++) drops |= now.drops[i] == now.points[now.grain];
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
        bool counts = me->repeats < COUNTED_REPEATS || roll(8) == 0;
        for (tk_grain each = grain; counts && each < TK_GRAINS; each++)
            tk_sched.lore->points[each] = ++now.points[each];
        if (grain != TK_GRAIN_ALL) tk_lore_count(tk_sched.lore, me->site);
        if (grain > now.grain) return (tk_proposal){0};
        has_dropped = drops_here(counts);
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
