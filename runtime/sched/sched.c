/* Who runs next, who waits, and how time passes. */
#include "sched/sched.h"

#include "sched/strategy.h"

struct tk_sched tk_sched;
_Thread_local volatile bool tk_is_controlled;

/* A thread gives way after so many points at the same few addresses, or so many in all. */
enum { SPIN_POINTS = 100, TURN_POINTS = 20000 };

/* The values of a switch. */
enum { AS_USUAL, STALL, FIRST_THREAD };

/* How much time may pass in a run while threads could have run. Code may rely on a longer sleep. */
static const tk_time STALL_BUDGET = TK_MILLISECONDS(100);

static struct {
    uint64_t waits;
    uint64_t idle_yields, unseen_yields; /* since a thread was last woken */
    tk_time stalled;
    bool has_stirred; /* a thread has run since the last lull */
} state;

#define EACH_LIVE(each)                         \
    tk_thread **each = tk_sched.live;           \
    each < tk_sched.live + tk_sched.live_count; \
    each++

static void beat(void) {
    atomic_uint *pulse = &tk_sched.record->state.pulse;
    atomic_store_explicit(pulse, atomic_load_explicit(pulse, memory_order_relaxed) + 1, memory_order_relaxed);
}

void tk_wake(tk_thread *thread) {
    thread->state = TK_THREAD_READY;
    state.idle_yields = state.unseen_yields = 0;
}

static bool waits_for(const tk_thread *thread, const volatile void *object) {
    return thread->state == TK_THREAD_WAITING && thread->wait.object == object;
}

size_t tk_waiter_count(const volatile void *object) {
    size_t count = 0;
    for (EACH_LIVE(each)) count += waits_for(*each, object);
    return count;
}

size_t tk_wake_all(const volatile void *object) {
    size_t count = 0;
    for (EACH_LIVE(each))
        if (waits_for(*each, object)) tk_wake(*each), count++;
    return count;
}

static tk_thread *waiter_after(const volatile void *object, const tk_thread *earlier) {
    tk_thread *next = NULL;
    for (EACH_LIVE(each))
        if (waits_for(*each, object) && (!earlier || (*each)->waits_since > earlier->waits_since) &&
            (!next || (*each)->waits_since < next->waits_since))
            next = *each;
    return next;
}

bool tk_wake_one(const volatile void *object) {
    size_t count = tk_waiter_count(object);
    if (!count) return false;
    uint64_t rank = count > 1 && !tk_sched.is_settled ? tk_decide(TK_DECIDE_WAKE, tk_dice(count)) % count : 0;
    tk_thread *chosen = waiter_after(object, NULL);
    while (rank--) chosen = waiter_after(object, chosen);
    tk_wake(chosen);
    return true;
}

bool tk_wake_those_due(void) {
    bool any = false;
    for (EACH_LIVE(each)) {
        const tk_wait *wait = &(*each)->wait;
        if ((*each)->state == TK_THREAD_WAITING && wait->is_over && wait->is_over(wait->context))
            tk_wake(*each), any = true;
    }
    return any;
}

tk_time tk_next_deadline(void) {
    tk_time next = TK_FOREVER;
    for (EACH_LIVE(each))
        if ((*each)->state == TK_THREAD_WAITING && (*each)->wait.deadline < next)
            next = (*each)->wait.deadline;
    return next;
}

tk_time tk_deadline_after(tk_time duration) {
    tk_time now = tk_sched.t->now;
    return duration > TK_FOREVER - now ? TK_FOREVER : now + duration;
}

void tk_time_passes(tk_time duration) {
    tk_time now = tk_deadline_after(duration);
    tk_sched.t->now = tk_sched.t->timers.target = now;
    tk_sched.record->state.elapsed = now - TK_EPOCH;
    for (EACH_LIVE(each)) {
        if ((*each)->state != TK_THREAD_WAITING || (*each)->wait.deadline > now) continue;
        (*each)->has_timed_out = true;
        tk_wake(*each);
    }
}

void tk_time_is_worked(tk_time duration) {
    tk_sched.running->worked += duration;
    tk_time_passes(duration);
}

/* The next in turn, which is the running thread only if no other is ready. */
static tk_thread *next_ready(void) {
    tk_thread *first = NULL;
    for (EACH_LIVE(each)) {
        if ((*each)->state != TK_THREAD_READY) continue;
        if ((*each)->number > tk_sched.running->number) return *each;
        if (!first) first = *each;
    }
    return first;
}

bool tk_others_wait(void) { return next_ready() == tk_sched.running; }

static bool can_stall(void) {
    return tk_sched.may_stall && tk_next_deadline() - tk_sched.t->now <= STALL_BUDGET - state.stalled;
}

static void stall(void) {
    tk_time duration = tk_next_deadline() - tk_sched.t->now;
    state.stalled += duration;
    tk_sched.upsets++;
    TK_TELL(TK_MOMENT_SWITCH, 0, NULL, "no thread gets a processor for %g ms", (double)duration / 1e6);
    tk_time_passes(duration);
}

static tk_thread *choose(tk_thread *usual, tk_point_kind kind, const volatile void *address) {
    if (tk_sched.is_settled) return usual;
    for (;; kind = TK_POINT_BLOCK) {
        tk_proposal wanted =
            tk_invents(TK_DECIDE_SWITCH) ? tk_strategy_propose(kind, address) : (tk_proposal){0};
        uint64_t value = tk_decide(TK_DECIDE_SWITCH, wanted.stalls && can_stall() ? STALL
                                                     : wanted.thread && wanted.thread != usual
                                                         ? FIRST_THREAD + wanted.thread->number
                                                         : AS_USUAL);
        if (value == STALL && can_stall()) {
            stall();
            continue;
        }
        if (value < FIRST_THREAD || value - FIRST_THREAD >= tk_sched.thread_count) return usual;
        tk_thread *named = &tk_sched.threads[value - FIRST_THREAD];
        return named->state == TK_THREAD_READY ? named : usual;
    }
}

static void switch_to(tk_thread *next) {
    tk_thread *me = tk_sched.running;
    state.has_stirred |= next->wait.object != &state.has_stirred;
    if (next == me) return;
    tk_sched.record->state.tally.switches++;
    bool has_ended = me->state == TK_THREAD_ENDED;
    tk_baton_pass(next);
    if (!has_ended) tk_baton_await(me);
}

static void give_way(tk_thread *next, tk_time duration) {
    tk_thread *me = tk_sched.running;
    me->turn = me->repeats = me->clock_reads = 0;
    if (next != me) TK_TELL(TK_MOMENT_SYNC, 0, NULL, "gives way to %s", tk_thread_name(next));
    tk_time_is_worked(duration);
    switch_to(next);
}

/* Spinning takes time, and ever more, since it may be for a thread that sleeps. */
void tk_yield(void) {
    beat();
    state.idle_yields += tk_others_wait() ? 20 : 1;
    tk_time steps = 1 + (tk_time)(state.idle_yields / 2000);
    give_way(choose(next_ready(), TK_POINT_YIELD, NULL),
             steps < 15 ? TK_MICROSECONDS(5) * steps * steps : TK_MILLISECONDS(1));
}

/* It is no decision, so a run with one more or fewer of these can still follow the rest. */
void tk_yield_unseen(void) {
    beat();
    tk_strategy_demote(tk_sched.running);
    state.unseen_yields += tk_others_wait() ? 4 : 1;
    give_way(next_ready(), TK_MICROSECONDS(20) << (state.unseen_yields < 32 ? state.unseen_yields / 2 : 16));
}

static bool spins(tk_thread *me, const volatile void *address) {
    for (size_t i = 0; i < TK_RECENT; i++)
        if (me->recent[i] == address) return ++me->repeats >= SPIN_POINTS;
    me->recent[me->oldest++ % TK_RECENT] = address;
    me->repeats = 0;
    return false;
}

void tk_point(tk_point_kind kind, const volatile void *address) {
    tk_thread *me = tk_sched.running;
    beat();
    if (tk_inside_runtime || me->unswitchable || tk_sched.live_count == 1) return;
    tk_sched.record->state.tally.points++;
    if (spins(me, address)) {
        tk_yield();
    } else if (++me->turn >= TURN_POINTS) {
        give_way(choose(next_ready(), TK_POINT_YIELD, NULL), TK_MILLISECONDS(1));
    } else {
        tk_thread *next = choose(me, kind, address);
        if (next == me) return;
        if (kind == TK_POINT_READ || kind == TK_POINT_WRITE)
            TK_TELL(TK_MOMENT_SWITCH, 0, address, "is pre-empted before it %s " TK_OBJECT,
                    kind == TK_POINT_READ ? "reads" : "writes");
        else
            TK_TELL(TK_MOMENT_SWITCH, 0, NULL, "is pre-empted at %s", me->call);
        switch_to(next);
    }
    if (me->cancels_at_once) tk_cancellation_point();
}

static void run_another(void) {
    tk_thread *me = tk_sched.running;
    me->turn = me->repeats = me->clock_reads = 0;
    beat();
    while (!next_ready()) {
        if (tk_wake_those_due() || (state.has_stirred && tk_wake_all(&state.has_stirred))) continue;
        tk_time deadline = tk_next_deadline();
        if (deadline == TK_FOREVER) tk_run_end_stuck(TK_ENDING_DEADLOCK);
        tk_time_passes(deadline - tk_sched.t->now);
    }
    switch_to(choose(next_ready(), TK_POINT_BLOCK, NULL));
}

bool tk_await(tk_wait wait) {
    tk_thread *me = tk_sched.running;
    if (wait.deadline <= tk_sched.t->now) {
        /* Or a loop of such waits would stop the clock. */
        if (!me->unswitchable) tk_yield();
        return false;
    }
    me->wait = wait;
    me->waits_since = state.waits++;
    me->has_timed_out = false;
    me->state = TK_THREAD_WAITING;
    if (wait.is_for_lock) tk_look_for_lock_cycle();
    run_another();
    me->wait.object = NULL;
    return !me->has_timed_out;
}

void tk_sleep(tk_time duration) {
    tk_time deadline = tk_deadline_after(duration);
    do tk_cancellation_point();
    while (tk_await((tk_wait){.deadline = deadline, .is_cancellable = true}));
}

void tk_await_lull(tk_time deadline) {
    state.has_stirred = !tk_others_wait();
    tk_await((tk_wait){&state.has_stirred, deadline, .is_unnamed = true});
}

void tk_retire(tk_thread *thread, tk_thread_state final) {
    size_t kept = 0;
    for (EACH_LIVE(each))
        if (*each != thread) tk_sched.live[kept++] = *each;
    tk_sched.live_count = kept;
    thread->state = final;
    if (thread != tk_sched.running) return;
    if (!kept) tk_run_end_by_verdict();
    run_another();
}
