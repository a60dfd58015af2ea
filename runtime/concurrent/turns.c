/* Hands one turn from thread to thread, or lines the threads up to start their calls together. */
#include "concurrent/turns.h"

#include "core/own.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_HELD = 16,
    LOOK_NANOSECONDS = 1000000,
    DEADLOCK_LOOK_NANOSECONDS = 50000000,
    DEADLOCK_LOOKS = 20,
    SPIN_NANOSECONDS = 2000000, /* of processor time without a chance to switch */
    LONGEST_WAIT = 200000,      /* spins that a lane spends on waiting for a partner, over all its calls */
    LONGEST_STAGGER_BITS = 9,
};

typedef struct {
    const volatile void *_Atomic lock;
    _Atomic tk_lock_mode mode;
} claim;

typedef struct lane {
    tk_crew *crew;
    pthread_t thread;
    sem_t begun, ended; /* order a run for a sanitizer, as starting and joining a thread would */
    atomic_int id;
    atomic_uint may_run; /* a futex */
    uint64_t random;
    unsigned patience;
    atomic_size_t lock_operations;
    size_t switches;
    /* Only the lane itself writes these. */
    claim held[MOST_HELD], wanted; /* an unused one has no lock */
    atomic_size_t calls;
    atomic_bool done;
} lane;

struct tk_crew {
    unsigned size;
    cpu_set_t processors;
    tk_turn_plan plan;
    unsigned switch_odds; /* one in so many */
    lane lanes[TK_MOST_LANES];
    lane *_Atomic running;
    atomic_bool released; /* there are no turns, or no more */
    bool dismissed, deadlocked;
    atomic_uint chances, arrivals;
    atomic_uint unfinished; /* a futex */
};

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

static void release(tk_crew *all) {
    all->released = true;
    for (unsigned i = 0; i < all->plan.lanes; i++) wake(&all->lanes[i]);
}

static bool holds(const lane *holder, const volatile void *lock, tk_lock_mode against) {
    for (const claim *held = holder->held; lock && held < holder->held + MOST_HELD; held++)
        if (held->lock == lock && (against == TK_LOCK_EXCLUSIVE || held->mode == TK_LOCK_EXCLUSIVE))
            return true;
    return false;
}

static bool can_run(const lane *candidate) {
    const tk_crew *all = candidate->crew;
    for (const lane *other = all->lanes; other < all->lanes + all->plan.lanes; other++)
        if (other != candidate && holds(other, candidate->wanted.lock, candidate->wanted.mode)) return false;
    return !candidate->done;
}

static void pass_turn(lane *self) {
    tk_crew *all = self->crew;
    lane *next = NULL;
    unsigned candidates = 0, waiting = 0;
    for (lane *other = all->lanes; other < all->lanes + all->plan.lanes; other++) {
        waiting += !other->done;
        if (other != self && can_run(other) && !draw(&self->random, ++candidates)) next = other;
    }
    if (!next && waiting && !can_run(self))
        release(all); /* the locks themselves will tell if it is a deadlock */
    if (!next) return;
    bool returns = !self->done;
    self->switches += returns;
    all->running = next;
    wake(next);
    if (returns) await_turn(self);
}

static void offer_turn(lane *self) {
    tk_crew *all = self->crew;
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
    if (!own) return;
    offer_turn(own);
    own->calls++;
}

/* Lanes go in pairs: an even arrival waits for the next. */
void tk_turns_at_call(void) {
    lane *self = own;
    if (!self || self->crew->plan.pace != TK_PACE_PARALLEL) return;
    tk_crew *all = self->crew;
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

static void change_claim(lane *self, const volatile void *from, const volatile void *to, tk_lock_mode mode) {
    for (claim *held = self->held; held < self->held + MOST_HELD; held++) {
        if (held->lock != from) continue;
        held->mode = mode;
        held->lock = to;
        return;
    }
}

void tk_turns_before_lock(const volatile void *lock, tk_lock_mode mode) {
    lane *self = lane_in_subject();
    if (!self) return;
    self->lock_operations++;
    self->wanted.mode = mode;
    self->wanted.lock = lock;
    offer_turn(self);
}

void tk_turns_after_lock(const volatile void *taken, tk_lock_mode mode) {
    lane *self = lane_in_subject();
    if (!self) return;
    self->wanted.lock = NULL;
    if (!taken) return;
    change_claim(self, NULL, taken, mode);
    offer_turn(self);
}

void tk_turns_unlocked(const volatile void *lock) {
    lane *self = lane_in_subject();
    if (!self) return;
    self->lock_operations++;
    change_claim(self, lock, NULL, TK_LOCK_SHARED);
    tk_turns_within_call();
}

static void leave(void *given) {
    lane *self = given;
    tk_crew *all = self->crew;
    own = NULL;
    self->done = true;
    if (!all->released) {
        all->chances++;
        pass_turn(self);
    }
    if (!--all->unfinished) futex(&all->unfinished, FUTEX_WAKE, 1, NULL);
    sem_post(&self->ended);
}

static void await(sem_t *signal) {
    while (sem_wait(signal) != 0) continue;
}

static void work(lane *self) {
    const tk_crew *all = self->crew;
    own = self;
    await_turn(self);
    pthread_cleanup_push(leave, self); /* the subject may call pthread_exit */
    all->plan.work((unsigned)(self - all->lanes), all->plan.context);
    pthread_cleanup_pop(1);
}

static void *run_lane(void *given) {
    TK_RUNTIME_SCOPE;
    lane *self = given;
    self->id = (int)syscall(SYS_gettid);
    for (await(&self->begun); !self->crew->dismissed; await(&self->begun)) work(self);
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
static void supervise(tk_crew *all) {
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

/* Another lane is named before the waiter itself. A reader may wait for a reader, behind a writer. */
static int holder_for(const lane *waiter) {
    const tk_crew *all = waiter->crew;
    for (unsigned step = 1; step <= all->plan.lanes; step++) {
        unsigned other = ((unsigned)(waiter - all->lanes) + step) % all->plan.lanes;
        if (holds(&all->lanes[other], waiter->wanted.lock, TK_LOCK_EXCLUSIVE)) return (int)other;
    }
    return TK_NO_LANE;
}

/* False if the lanes end. A lane counts as stuck only while it sleeps or spins inside one lock operation, so
 * a busy machine cannot make it look so. */
static bool await_deadlock(tk_crew *all, tk_turn_wait *waits) {
    size_t operations[TK_MOST_LANES] = {0};
    int64_t used[TK_MOST_LANES] = {0};
    for (unsigned left, looks = 0; (left = all->unfinished);) {
        futex(&all->unfinished, FUTEX_WAIT, left, &(struct timespec){.tv_nsec = DEADLOCK_LOOK_NANOSECONDS});
        if (all->unfinished != left) {
            looks = 0;
            continue;
        }
        bool all_wait = true, all_tried = true;
        for (unsigned i = 0; i < all->plan.lanes && all_wait; i++) {
            const lane *each = &all->lanes[i];
            waits[i] = (tk_turn_wait){each->calls, holder_for(each)};
            if (each->done) continue;
            size_t operations_now = each->lock_operations;
            int64_t used_now = processor_time(each);
            all_wait = waits[i].holder != TK_NO_LANE && operations_now == operations[i];
            all_tried &= used_now > used[i] || is_asleep(each);
            operations[i] = operations_now;
            used[i] = used_now;
        }
        looks = all_wait ? looks + all_tried : 0;
        if (looks == DEADLOCK_LOOKS) return true;
    }
    return false;
}

/* Two lanes on one processor would never run together. Where this fails, they stay where they are. */
static void place(const lane *which, unsigned ordinal) {
    const tk_crew *all = which->crew;
    cpu_set_t chosen = all->processors;
    if (!CPU_COUNT(&chosen)) return;
    ordinal %= (unsigned)CPU_COUNT(&chosen);
    for (int processor = 0; processor < CPU_SETSIZE && all->plan.pace == TK_PACE_PARALLEL; processor++)
        if (CPU_ISSET(processor, &chosen) && ordinal--) CPU_CLR(processor, &chosen);
    pthread_setaffinity_np(which->thread, sizeof chosen, &chosen);
}

static void begin(lane *which, uint64_t random) {
    which->may_run = 0;
    which->random = random;
    which->patience = LONGEST_WAIT;
    which->lock_operations = 0;
    which->switches = 0;
    which->calls = 0;
    which->done = false;
    for (claim *held = which->held; held < which->held + MOST_HELD; held++) held->lock = NULL;
    sem_post(&which->begun);
}

tk_turn_ending tk_turns_run(tk_crew *all, tk_turn_plan plan, tk_turn_tally *tally) {
    static const unsigned odds[] = {2, 3, 5, 10};
    all->plan = plan;
    all->switch_odds = odds[draw(&plan.seed, sizeof odds / sizeof *odds)];
    all->released = false;
    all->arrivals = 0;
    all->unfinished = plan.lanes;
    all->running = &all->lanes[draw(&plan.seed, plan.lanes)];
    for (unsigned i = 0, first_processor = draw(&plan.seed, CPU_SETSIZE); i < plan.lanes; i++) {
        place(&all->lanes[i], first_processor + i);
        begin(&all->lanes[i], draw(&plan.seed, UINT32_MAX));
    }
    plan.pace == TK_PACE_PARALLEL ? release(all) : wake(all->running);
    supervise(all);
    tk_turn_ending ending = {0};
    all->deadlocked = ending.deadlocked = await_deadlock(all, ending.waits);
    for (lane *each = all->lanes; each < all->lanes + plan.lanes && !ending.deadlocked; each++) {
        await(&each->ended);
        tally->lock_operations += each->lock_operations;
        tally->switches += each->switches;
    }
    return ending;
}

tk_crew *tk_crew_new(int *error) {
    tk_crew *all = tk_own_alloc(sizeof *all, 0);
    sched_getaffinity(0, sizeof all->processors, &all->processors);
    for (*error = 0; !*error && all->size < TK_MOST_LANES; all->size += !*error) {
        lane *added = &all->lanes[all->size];
        added->crew = all;
        sem_init(&added->begun, 0, 0);
        sem_init(&added->ended, 0, 0);
        *error = pthread_create(&added->thread, NULL, run_lane, added);
    }
    return all;
}

void tk_crew_free(tk_crew *all) {
    if (all->deadlocked) {
        tk_own_keep_reachable(all);
        return;
    }
    all->dismissed = true;
    for (lane *each = all->lanes; each < all->lanes + all->size; each++) {
        sem_post(&each->begun);
        pthread_join(each->thread, NULL);
        sem_destroy(&each->begun);
        sem_destroy(&each->ended);
    }
    tk_own_free(all);
}
