/* Each sets up all its state, so that it can be repeated in one process. None has a sleep to widen its
 * window. */
#undef NDEBUG
#include "classics.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

bool is_fixed;

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int value, other;
static _Thread_local int me;

typedef struct {
    void (*work)(void);
    int number;
} job;

static void *start(void *given) {
    const job *mine = given;
    me = mine->number;
    mine->work();
    return NULL;
}

static void run_all(void (*const work[])(void)) {
    pthread_t threads[8];
    job jobs[8];
    int count = 0;
    for (; work[count]; count++) {
        jobs[count] = (job){work[count], count};
        pthread_create(&threads[count], NULL, start, &jobs[count]);
    }
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

#define TOGETHER(...) run_all((void (*const[])(void)){__VA_ARGS__, NULL})
#define CLASSIC(name) void name(__attribute__((unused)) void *unused)
#define LOCKED(mutex, statement) \
    ((void)pthread_mutex_lock(mutex), (void)(statement), (void)pthread_mutex_unlock(mutex))

static void lock_if_fixed(void) {
    if (is_fixed) pthread_mutex_lock(&first);
}
static void unlock_if_fixed(void) {
    if (is_fixed) pthread_mutex_unlock(&first);
}

static void increment(void) {
    lock_if_fixed();
    value++;
    unlock_if_fixed();
}

CLASSIC(lost_update) {
    value = 0;
    TOGETHER(increment, increment);
    assert(value == 2);
}

static void withdraw(void) {
    lock_if_fixed();
    bool is_covered = false;
    LOCKED(&second, is_covered = value >= 70);
    if (is_covered) LOCKED(&second, value -= 70);
    unlock_if_fixed();
}

CLASSIC(check_then_act) {
    value = 100;
    TOGETHER(withdraw, withdraw);
    assert(value >= 0);
}

static void transfer(void) {
    bool is_reversed = me && !is_fixed;
    LOCKED(is_reversed ? &second : &first, LOCKED(is_reversed ? &first : &second, value++));
}

CLASSIC(lock_order) { TOGETHER(transfer, transfer); }

static atomic_bool is_ready;

static void await_ready(void) {
    if (!is_fixed && is_ready) return;
    pthread_mutex_lock(&first);
    if (!is_fixed) pthread_cond_wait(&changed, &first);
    while (!is_ready) pthread_cond_wait(&changed, &first);
    pthread_mutex_unlock(&first);
}

static void announce(void) { LOCKED(&first, ((void)(is_ready = true), pthread_cond_signal(&changed))); }

CLASSIC(lost_wakeup) {
    is_ready = false;
    TOGETHER(await_ready, announce);
}

static int *volatile settings;
static sem_t go;

static void set_up(void) {
    settings = &value;
    sem_post(&go);
}

static void use_settings(void) {
    if (is_fixed) sem_wait(&go);
    *settings = 1;
}

CLASSIC(order_violation) {
    settings = NULL;
    sem_init(&go, 0, 0);
    TOGETHER(set_up, use_settings);
}

/* A lock-free stack of three slots. The upper bits of its top count the changes, if it is fixed. */
static _Atomic uint32_t top, below[4];
static atomic_int owners[4];

static uint32_t successor(uint32_t old, uint32_t slot) { return (is_fixed ? (old & ~3U) + 4 : 0) | slot; }

static uint32_t pop(void) {
    uint32_t old = top;
    while (old & 3 && !atomic_compare_exchange_weak(&top, &old, successor(old, below[old & 3]))) continue;
    if (old & 3) assert(owners[old & 3]++ == 0);
    return old & 3;
}

static void push(uint32_t slot) {
    owners[slot]--;
    uint32_t old = top;
    do below[slot] = old & 3;
    while (!atomic_compare_exchange_weak(&top, &old, successor(old, slot)));
}

static void take_one(void) { pop(); }

static void take_two_and_return_one(void) {
    uint32_t slot = pop();
    pop();
    push(slot);
}

CLASSIC(aba) {
    for (uint32_t slot = 1; slot < 4; slot++) {
        below[slot] = slot - 1;
        owners[slot] = 0;
    }
    top = 3;
    TOGETHER(take_one, take_two_and_return_one);
    while (pop()) continue;
}

static void consume(void) {
    pthread_mutex_lock(&first);
    if (!value) pthread_cond_wait(&changed, &first);
    while (is_fixed && !value) pthread_cond_wait(&changed, &first);
    assert(value-- > 0);
    pthread_mutex_unlock(&first);
}

static void produce_two(void) {
    for (int i = 0; i < 2; i++) LOCKED(&first, (value++, pthread_cond_signal(&changed)));
}

CLASSIC(if_for_while) {
    value = 0;
    TOGETHER(consume, consume, produce_two);
}

/* Producers and consumers of a buffer of one share a condition variable. */
static void exchange(void) {
    int wanted = me % 2;
    pthread_mutex_lock(&first);
    while (value != wanted) pthread_cond_wait(&changed, &first);
    value = !wanted;
    (is_fixed ? pthread_cond_broadcast : pthread_cond_signal)(&changed);
    pthread_mutex_unlock(&first);
}

CLASSIC(one_signal_for_two) {
    value = 0;
    TOGETHER(exchange, exchange, exchange, exchange);
}

static void get_singleton(void) {
    if (!is_ready) {
        pthread_mutex_lock(&first);
        if (!is_ready) {
            is_ready = !is_fixed;
            value = 42;
            is_ready = true;
        }
        pthread_mutex_unlock(&first);
    }
    assert(value == 42);
}

CLASSIC(double_checked_lock) {
    is_ready = false;
    value = 0;
    TOGETHER(get_singleton, get_singleton);
}

static void move_money(void) {
    for (int i = 0; i < 10; i++) {
        lock_if_fixed();
        LOCKED(&second, value--);
        LOCKED(&second, other++);
        unlock_if_fixed();
    }
}

static void audit(void) { LOCKED(&first, LOCKED(&second, assert(value + other == 100))); }

CLASSIC(two_variables) {
    value = 100;
    other = 0;
    TOGETHER(move_money, audit);
}

static atomic_int references, destructions;

static void release(void) {
    int left = --references;
    if ((is_fixed ? left : references) == 0) destructions++;
}

CLASSIC(refcount) {
    references = 3;
    destructions = 0;
    TOGETHER(release, release, release);
    assert(destructions == 1);
}

static pthread_mutex_t forks[5];

static void dine(void) {
    int left = me, right = (me + 1) % 5;
    bool swaps = is_fixed && right < left;
    LOCKED(&forks[swaps ? right : left], LOCKED(&forks[swaps ? left : right], destructions++));
}

CLASSIC(philosophers) {
    for (int i = 0; i < 5; i++) pthread_mutex_init(&forks[i], NULL);
    TOGETHER(dine, dine, dine, dine, dine);
}

static void insert_once(void) {
    static pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
    pthread_rwlock_rdlock(&table);
    bool is_missing = !value;
    pthread_rwlock_unlock(&table);
    if (!is_missing) return;
    pthread_rwlock_wrlock(&table);
    if (!is_fixed || !value) value++;
    pthread_rwlock_unlock(&table);
}

CLASSIC(reader_upgrade) {
    value = 0;
    TOGETHER(insert_once, insert_once);
    assert(value == 1);
}

static atomic_int head;
static int ring[8];

static void write_ring(void) {
    for (int i = 0; i < 8; i++) {
        if (!is_fixed) head = i + 1;
        ring[i] = 1;
        head = i + 1;
    }
}

static void read_ring(void) {
    for (int i = 0; i < 8; i++) {
        while (head <= i) continue;
        assert(ring[i]);
        ring[i] = 0;
    }
}

CLASSIC(early_publish) {
    head = 0;
    TOGETHER(write_ring, read_ring);
}

/* A request that times out just as it is granted must not be counted as refused. */
static void request(void) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += 5000000;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    int error = 0;
    pthread_mutex_lock(&first);
    while (!value && error != ETIMEDOUT) error = pthread_cond_timedwait(&changed, &first, &until);
    other = is_fixed ? !value : error == ETIMEDOUT;
    pthread_mutex_unlock(&first);
}

static void grant(void) { LOCKED(&first, (value = !other, pthread_cond_signal(&changed))); }

CLASSIC(timeout_race) {
    value = other = 0;
    TOGETHER(request, grant);
    assert(value != other);
}

static pthread_barrier_t phase;

static void sum_in_phases(void) {
    for (int round = 1; round <= 3; round++) {
        ring[me] = round;
        pthread_barrier_wait(&phase);
        assert(ring[!me] == round);
        if (is_fixed) pthread_barrier_wait(&phase);
    }
}

CLASSIC(barrier_missing) {
    pthread_barrier_init(&phase, NULL, 2);
    TOGETHER(sum_in_phases, sum_in_phases);
    pthread_barrier_destroy(&phase);
    ring[0] = ring[1] = 0;
}

static atomic_int wants[2], turn, inside;

static void enter_and_leave(void) {
    if (!is_fixed) turn = !me;
    wants[me] = true;
    if (is_fixed) turn = !me;
    while (wants[!me] && turn != me) continue;
    assert(inside++ == 0);
    inside--;
    wants[me] = false;
}

CLASSIC(peterson) { TOGETHER(enter_and_leave, enter_and_leave); }
