/* Hands one turn from thread to thread, or lines the threads up to start their calls together. */
#include "concurrent/turns.h"

#include "core/own.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_HELD = 16,
    LOOK_NANOSECONDS = 1000000,
    SPIN_NANOSECONDS = 2000000, /* of processor time without a chance to switch */
    LONGEST_WAIT = 200000,      /* spins that a lane spends on waiting for a partner, over all its calls */
    LONGEST_STAGGER_BITS = 9,
};

typedef struct {
    const volatile void *lock;
    tk_lock_mode mode;
} claim;

typedef struct lane {
    struct crew *crew;
    pthread_t thread;
    atomic_int id;
    atomic_uint may_run; /* a futex */
    uint64_t random;
    unsigned patience;
    size_t lock_operations, switches;
    /* Only the lane whose turn it is touches these, of any lane. */
    claim held[MOST_HELD], wanted;
    unsigned held_count;
    bool done;
} lane;

typedef struct crew {
    tk_turn_plan plan;
    unsigned switch_odds; /* one in so many */
    lane lanes[TK_MOST_LANES];
    lane *_Atomic running;
    atomic_bool released; /* there are no turns, or no more */
    atomic_bool cancelled, deadlocked;
    atomic_uint chances, arrivals;
    atomic_uint unfinished; /* a futex */
} crew;

static _Thread_local lane *own __attribute__((tls_model("initial-exec")));

/* The runtime's generator may be instrumented. */
static unsigned draw(uint64_t *state, unsigned bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((*state >> 32) * bound >> 32);
}

static void futex(atomic_uint *word, int operation, unsigned value, const struct timespec *timeout) {
    int saved = errno;
    syscall(SYS_futex, word, operation | FUTEX_PRIVATE_FLAG, value, timeout, NULL, 0);
    errno = saved;
}

static void wake(lane *sleeper) {
    sleeper->may_run = 1;
    futex(&sleeper->may_run, FUTEX_WAKE, 1, NULL);
}

static void await_turn(lane *self) {
    while (!atomic_exchange(&self->may_run, 0)) futex(&self->may_run, FUTEX_WAIT, 0, NULL);
}

static void release(crew *all) {
    all->released = true;
    for (unsigned i = 0; i < all->plan.lanes; i++) wake(&all->lanes[i]);
}

static bool can_run(const lane *candidate) {
    const crew *all = candidate->crew;
    claim wanted = candidate->wanted;
    for (const lane *other = all->lanes; wanted.lock && other < all->lanes + all->plan.lanes; other++)
        for (unsigned i = 0; other != candidate && i < other->held_count; i++)
            if (other->held[i].lock == wanted.lock &&
                (wanted.mode == TK_LOCK_EXCLUSIVE || other->held[i].mode == TK_LOCK_EXCLUSIVE))
                return false;
    return !candidate->done;
}

static void pass_turn(lane *self) {
    crew *all = self->crew;
    lane *next = NULL;
    unsigned candidates = 0, waiting = 0;
    for (lane *other = all->lanes; other < all->lanes + all->plan.lanes; other++) {
        waiting += !other->done;
        if (other != self && can_run(other) && !draw(&self->random, ++candidates)) next = other;
    }
    if (!next && waiting && !can_run(self)) {
        all->deadlocked = true;
        release(all);
    }
    if (!next) return;
    bool returns = !self->done;
    self->switches += returns;
    all->running = next;
    wake(next);
    if (returns) await_turn(self);
}

static void offer_turn(lane *self) {
    crew *all = self->crew;
    if (all->released) return;
    all->chances++;
    if (!can_run(self) || !draw(&self->random, all->switch_odds)) pass_turn(self);
}

static lane *lane_in_subject(void) {
    lane *self = own;
    return self && !tk_inside_runtime && self->crew->plan.pace != TK_PACE_SERIAL ? self : NULL;
}

static void stagger(lane *self) {
    unsigned spins = draw(&self->random, 1U << draw(&self->random, LONGEST_STAGGER_BITS + 1));
    while (spins--) __asm__ volatile("");
}

uint64_t tk_turns_now(void) {
    static _Atomic uint64_t last;
    return ++last;
}

void tk_turns_between_calls(void) {
    if (own) offer_turn(own);
}

/* Lanes go in pairs: an even arrival waits for the next. */
void tk_turns_at_call(void) {
    lane *self = own;
    if (!self || self->crew->plan.pace != TK_PACE_PARALLEL) return;
    crew *all = self->crew;
    unsigned arrived = ++all->arrivals;
    if (arrived % 2) {
        while (self->patience && all->arrivals == arrived && all->unfinished > 1) self->patience--;
        atomic_compare_exchange_strong(&all->arrivals, &arrived, arrived + 1);
    }
    stagger(self);
}

void tk_turns_within_call(void) {
    lane *self = lane_in_subject();
    if (self && self->crew->released) stagger(self);
    if (self) offer_turn(self);
}

void tk_turns_yield(void) {
    lane *self = lane_in_subject();
    if (self && !self->crew->released) pass_turn(self);
}

void tk_turns_before_lock(const volatile void *lock, tk_lock_mode mode) {
    lane *self = lane_in_subject();
    if (!self) return;
    self->lock_operations++;
    if (self->crew->released) return;
    self->wanted = (claim){lock, mode};
    offer_turn(self);
    if (!self->crew->released) self->wanted.lock = NULL;
}

void tk_turns_locked(const volatile void *lock, tk_lock_mode mode) {
    lane *self = lane_in_subject();
    if (!self || self->crew->released) return;
    if (self->held_count < MOST_HELD) self->held[self->held_count++] = (claim){lock, mode};
    offer_turn(self);
}

void tk_turns_unlocked(const volatile void *lock) {
    lane *self = lane_in_subject();
    if (!self) return;
    self->lock_operations++;
    for (unsigned i = 0; i < self->held_count && !self->crew->released; i++) {
        if (self->held[i].lock != lock) continue;
        self->held[i] = self->held[--self->held_count];
        break;
    }
    tk_turns_within_call();
}

static void leave(void *given) {
    lane *self = given;
    crew *all = self->crew;
    own = NULL;
    if (!all->released) {
        self->done = true;
        all->chances++;
        pass_turn(self);
    }
    if (!--all->unfinished) futex(&all->unfinished, FUTEX_WAKE, 1, NULL);
}

static void *run_lane(void *given) {
    TK_RUNTIME_SCOPE;
    lane *self = own = given;
    const crew *all = self->crew;
    self->id = (int)syscall(SYS_gettid);
    await_turn(self);
    pthread_cleanup_push(leave, self); /* the subject may call pthread_exit */
    if (!all->cancelled) all->plan.work((unsigned)(self - all->lanes), all->plan.context);
    pthread_cleanup_pop(1);
    return NULL;
}

static bool is_asleep(const lane *which) {
    char text[128];
    (void)snprintf(text, sizeof text, "/proc/self/task/%d/stat", which->id);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) return which->id != 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *name_end = strrchr(text, ')');
    return !name_end || strncmp(name_end, ") S", 3) == 0;
}

static int64_t processor_time(const lane *which) {
    clockid_t clock;
    struct timespec used;
    if (pthread_getcpuclockid(which->thread, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
    return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

/* The lane whose turn it is may wait for another in a way that is not seen here: on a condition, a semaphore
 * or a spin lock of its own. The turns then end. One that is only kept off the processor keeps its turn. */
static void supervise(crew *all) {
    unsigned chances = 0;
    int64_t stood_since = -1;
    for (unsigned left; (left = all->unfinished) && !all->released;) {
        futex(&all->unfinished, FUTEX_WAIT, left, &(struct timespec){.tv_nsec = LOOK_NANOSECONDS});
        const lane *running = all->running;
        if (!all->unfinished || all->chances != chances) {
            chances = all->chances;
            stood_since = -1;
            continue;
        }
        int64_t used = processor_time(running);
        if (stood_since < 0) stood_since = used;
        bool is_stuck = used - stood_since > SPIN_NANOSECONDS || (!running->may_run && is_asleep(running));
        if (is_stuck && all->chances == chances) release(all);
    }
}

/* Two lanes on one processor would never run together. */
static void place(pthread_attr_t *attributes, unsigned ordinal) {
    cpu_set_t allowed, chosen;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    ordinal %= (unsigned)CPU_COUNT(&allowed);
    CPU_ZERO(&chosen);
    for (int processor = 0; !CPU_COUNT(&chosen); processor++)
        if (CPU_ISSET(processor, &allowed) && !ordinal--) CPU_SET(processor, &chosen);
    pthread_attr_setaffinity_np(attributes, sizeof chosen, &chosen);
}

static int start(lane *added, bool placed, unsigned ordinal) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (placed) place(&attributes, ordinal);
    int error = pthread_create(&added->thread, &attributes, run_lane, added);
    pthread_attr_destroy(&attributes);
    return error && placed ? start(added, false, 0) : error;
}

int tk_turns_run(tk_turn_plan plan, tk_turn_tally *tally) {
    static const unsigned odds[] = {2, 3, 5, 10};
    crew all = {plan, .switch_odds = odds[draw(&plan.seed, sizeof odds / sizeof *odds)]};
    bool parallel = plan.pace == TK_PACE_PARALLEL;
    unsigned started = 0, first_processor = draw(&plan.seed, CPU_SETSIZE);
    int error = 0;
    for (; started < plan.lanes; started++) {
        lane *added = &all.lanes[started];
        *added = (lane){&all, .random = draw(&plan.seed, UINT32_MAX), .patience = LONGEST_WAIT};
        if ((error = start(added, parallel, first_processor + started))) break;
    }
    all.unfinished = started;
    all.cancelled = error != 0;
    all.running = &all.lanes[draw(&plan.seed, plan.lanes)];
    if (error || parallel)
        release(&all);
    else
        wake(all.running);
    supervise(&all);
    if (all.deadlocked) plan.deadlocked(plan.context);
    for (const lane *ended = all.lanes; ended < all.lanes + started; ended++) {
        pthread_join(ended->thread, NULL);
        tally->lock_operations += ended->lock_operations;
        tally->switches += ended->switches;
    }
    return error;
}
