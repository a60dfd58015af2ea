/* Instrumented programs that spin, get stuck, crash, or leave the scheduler's control. */
#define _GNU_SOURCE
#include "cases.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
static volatile int flag;
static atomic_int word;

static void beside(void *(*routine)(void *), void *(*own)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, routine, NULL);
    own(NULL);
    pthread_join(thread, NULL);
}

static void *idle(void *unused) { return unused; }

static void *release(void *unused) {
    sleep(1);
    word = flag = 1;
    return unused;
}

#define SPIN(name, condition)                 \
    static void *spin_##name##_(void *none) { \
        while (condition) continue;           \
        return none;                          \
    }                                         \
    PROGRAM(spin, name, 0) { beside(release, spin_##name##_); }

SPIN(variable, !flag)
SPIN(atomic, !word)
SPIN(yield, !flag && sched_yield() == 0)
SPIN(clock, time(NULL) < TK_EPOCH / TK_SECONDS(1) + 2)

static void spin_for_ever(void *unused) {
    (void)unused;
    beside(idle, spin_variable_);
}

TK_TEST(stuck, spinning) { tk_explore(t, spin_for_ever, .patience = TK_MILLISECONDS(100)); }

static void *left_first(void *unused) {
    pthread_mutex_lock(&left);  /* takes left */
    pthread_mutex_lock(&right); /* wants right */
    pthread_mutex_unlock(&right);
    pthread_mutex_unlock(&left);
    return unused;
}

static void *right_first(void *unused) {
    pthread_mutex_lock(&right); /* takes right */
    pthread_mutex_lock(&left);  /* wants left */
    pthread_mutex_unlock(&left);
    pthread_mutex_unlock(&right);
    return unused;
}

static void *keep_left(void *unused) { return pthread_mutex_lock(&left), unused; }

static void *wait_in_vain(void *unused) {
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&left);
    pthread_cond_wait(&never, &left);
    return unused;
}

static void lock_both_ways(void *unused) {
    (void)unused;
    beside(left_first, right_first);
}

TK_TEST(stuck, cycle) { tk_explore(t, lock_both_ways); }

PROGRAM(stuck, itself, 0) { keep_left(NULL), keep_left(NULL); }
PROGRAM(stuck, abandoned, 0) { beside(keep_left, idle), keep_left(NULL); }
PROGRAM(stuck, unsignalled, 0) { beside(wait_in_vain, idle); }

static void *raise_flag(void *unused) { return flag = 1, unused; }

/* It happens only if the other thread comes between the two reads. */
#define ENDING(name, statement)              \
    static void *end_##name##_(void *none) { \
        int before = flag;                   \
        if (flag != before) statement;       \
        return none;                         \
    }                                        \
    PROGRAM(end, name, 0) { beside(end_##name##_, raise_flag); }

static int *volatile nowhere;

ENDING(assert, assert(flag == 0))
ENDING(criterion, cr_assert(flag == 0, "the flag is up"))
ENDING(null, *nowhere = 1)
ENDING(abort, abort())
ENDING(exit, exit(3))
ENDING(clean_exit, exit(0))

PROGRAM(escape, fork, 0) { flag = fork(); }
PROGRAM(escape, alarm, 0) { alarm(1); }

PROGRAM(escape, flock, 0) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/lock", getenv("TMPDIR"));
    flock(open(path, O_CREAT | O_RDWR, 0600), LOCK_EX);
    flock(open(path, O_RDWR), LOCK_EX);
}

static void *note_entropy(void *unused) {
    unsigned bits = 0;
    assert(getrandom(&bits, sizeof bits, 0) == sizeof bits);
    usleep(BROKEN ? (unsigned)getpid() : bits % 100000);
    return left_first(unused);
}

PROGRAM(trace, entropy, 0) { beside(note_entropy, note_entropy); }
