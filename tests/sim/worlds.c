/* A small system for each kind of fault. Each fails under its own kind, and passes under none. */
#define _GNU_SOURCE
#include "cases.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static tk_node server;
static int sent, received, starts;
static bool is_on;

static void send_next(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    sent++;
    tk_sim_send(t, server, &sent, sizeof sent, "<b>number</b> %d", sent);
}

static void expect_in_order(tk_test *t, void *unused) {
    (void)unused;
    if (starts++) tk_fail(t, "started again");
    for (tk_message message; tk_sim_receive(t, TK_FOREVER, &message);) {
        int number = *(const int *)message.data;
        if (number != ++received) tk_fail(t, "got %d in place of %d", number, received);
    }
}

WORLD(fault, stream, 0) {
    server = tk_sim_node(t, "server", expect_in_order, NULL);
    tk_sim_workload(t, "send", send_next);
    tk_sim_run(t, TK_MINUTES(1));
    if (received != sent) tk_fail(t, "got %d of %d", received, sent);
}

static void echo(tk_test *t, void *unused) {
    (void)unused;
    for (tk_message message; tk_sim_receive(t, TK_FOREVER, &message);) {
        received++;
        tk_sim_send(t, message.from, NULL, 0, "pong");
    }
}

static void ping(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    tk_message reply;
    int before = received;
    tk_sim_send(t, server, NULL, 0, "ping");
    if (!tk_sim_receive(t, TK_MILLISECONDS(200), &reply))
        tk_fail(t, received > before ? "the pong did not come" : "the ping did not come");
}

WORLD(fault, ping, 0) {
    server = tk_sim_node(t, "server", echo, NULL);
    tk_sim_workload(t, "ping", ping, .pause = TK_MILLISECONDS(10));
    tk_sim_run(t, 0);
}

static void ping_blindly(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    tk_message reply;
    sent++;
    tk_sim_send(t, server, NULL, 0, "ping");
    starts += !tk_sim_receive(t, TK_MILLISECONDS(200), &reply);
}

WORLD(fault, one_way, TK_CHAOS_PARTITIONS) {
    server = tk_sim_node(t, "server", echo, NULL);
    tk_sim_workload(t, "ping", ping_blindly);
    tk_sim_partition(t, TK_NODE(server), TK_NODE(server + 1), !BROKEN);
    tk_sim_run(t, TK_SECONDS(1));
    if (received != sent) tk_fail(t, "a ping was lost");
}

WORLD(fault, healing, TK_CHAOS_NETWORK | TK_CHAOS_CRASHES | TK_CHAOS_POWER_LOSS | TK_CHAOS_CLOCK_SKEW) {
    server = tk_sim_node(t, "server", echo, NULL);
    tk_sim_workload(t, "ping", ping_blindly, .clients = 2, .operations = 5);
    tk_sim_run(t, TK_MINUTES(1));
    ping(t, 0, NULL);
}

static void read_clocks(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    static tk_time last_wall, last_steady;
    struct timespec wall, steady;
    clock_gettime(CLOCK_REALTIME, &wall);
    clock_gettime(CLOCK_MONOTONIC, &steady);
    assert(tk_time_from_timespec(&steady) > last_steady);
    if (tk_time_from_timespec(&wall) < last_wall) tk_fail(t, "the wall clock went back");
    last_wall = tk_time_from_timespec(&wall);
    last_steady = tk_time_from_timespec(&steady);
}

WORLD(fault, clock, 0) {
    tk_sim_workload(t, "look", read_clocks);
    tk_sim_run(t, 0);
}

static void turn_on(tk_test *t, void *unused) { (void)t, (void)unused, is_on = true; }
static void turn_off(tk_test *t, void *unused) { (void)t, (void)unused, is_on = false; }
static bool is_off(tk_test *t, void *unused) { return (void)t, (void)unused, !is_on; }

WORLD(fault, window, 0) {
    tk_sim_fault(t, "the disk is full", turn_on, turn_off, NULL);
    if (!setting("UNWATCHED")) tk_sim_invariant(t, is_off, NULL);
    tk_sim_run(t, TK_SECONDS(1));
    assert(!is_on);
}

static void do_chores(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    void *volatile block = malloc(8);
    if (!block) tk_fail(t, "no memory");
    free(block);
    if (tk_sim_strikes(t, "a cosmic ray")) tk_fail(t, "struck");
    char bytes[8] = "";
    int ends[2];
    assert(pipe(ends) == 0 && write(ends[1], bytes, sizeof bytes) == sizeof bytes);
    if (read(ends[0], bytes, sizeof bytes) != sizeof bytes) tk_fail(t, "a short read");
    close(ends[0]), close(ends[1]);
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&mutex);
    if (pthread_cond_timedwait(&never, &mutex, &(struct timespec){0}) == 0) tk_fail(t, "woken");
    pthread_mutex_unlock(&mutex);
}

WORLD(fault, chores, 0) {
    do_chores(t, 0, NULL); /* no fault strikes before tk_sim_run */
    tk_sim_workload(t, "chores", do_chores, .operations = 5);
    tk_sim_run(t, 0);
}

PROGRAM(fault, file, 0) {
    int file = open(getenv("TMPDIR"), O_TMPFILE | O_RDWR, 0600);
    assert(write(file, "12345678", 8) == 8);
}

static void arrive(void *number) {
    assert(*(int *)number == received + 1 || !BROKEN);
    received++;
}

static void tick(void *count) { ++*(int *)count; }

WORLD(time, completions, 0) {
    static int numbers[] = {1, 2}, ticks;
    tk_timer_every(t, TK_MILLISECONDS(300), tick, &ticks);
    tk_sim_later(t, TK_MILLISECONDS(1), TK_MILLISECONDS(9), arrive, &numbers[0]);
    tk_sim_later(t, TK_MILLISECONDS(5), TK_MILLISECONDS(9), arrive, &numbers[1]);
    assert(received == 0);
    tk_sim_run(t, TK_SECONDS(1));
    assert(received == 2 && ticks == 3);
}

static void complete_in_same_life(void *life) { assert(*(int *)life == starts); }

static void count_start(tk_test *t, void *unused) {
    (void)unused;
    int *life = tk_alloc(t, sizeof *life);
    *life = ++starts;
    tk_sim_later(t, TK_MILLISECONDS(1), TK_MILLISECONDS(50), complete_in_same_life, life);
}

static void work_in_same_life(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    int life = starts;
    assert(tk_sim_self(t) == server && life);
    sent++;
    usleep(2000);
    assert(life == starts);
    received++;
}

WORLD(fault, lives, TK_CHAOS_CRASHES) {
    server = tk_sim_node(t, "server", count_start, NULL);
    tk_sim_workload(t, "work", work_in_same_life, .node = server, .clients = 2, .operations = 5);
    tk_sim_run(t, TK_SECONDS(1));
    if (BROKEN && received < sent) tk_fail(t, "an operation was cut short");
}

/* The least that fails: two operations that choose 7, one fault, and a switch in between. */
static void withdraw(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    uint64_t amount = tk_sim_choose(t, 0, 20);
    bool is_hasty = tk_sim_strikes(t, "haste");
    tk_sim_note(t, "withdraws %d", (int)amount);
    if (amount < 7) return;
    if (is_on) tk_fail(t, "overdrawn");
    is_on = is_hasty;
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    is_on = false;
}

WORLD(shrink, bank, TK_CHAOS_DECLARED) {
    tk_sim_workload(t, "withdraw", withdraw, .clients = 3, .operations = 30);
    tk_sim_run(t, 0);
}

static void count_after_fault(tk_test *t, unsigned client, void *unused) {
    (void)client, (void)unused;
    if (!tk_sim_strikes(t, "the cause")) return;
    for (int i = 1; i <= 50; i++) tk_sim_note(t, "step %d", i);
    tk_fail(t, "the effect");
}

WORLD(shrink, long_story, TK_CHAOS_DECLARED) {
    tk_sim_workload(t, "count", count_after_fault);
    tk_sim_run(t, 0);
}

/* Each run logs a number, which tells its seed, and the resident pages of the process that searches. */
WORLD(soak, numbers, 0) {
    unsigned long long number = tk_sim_choose(t, 0, UINT64_MAX);
    char path[64], pages[128] = "";
    (void)snprintf(path, sizeof path, "/proc/%d/statm", getppid());
    FILE *memory = fopen(path, "r"), *log = getenv("LOG") ? fopen(getenv("LOG"), "a") : NULL;
    assert(memory && fgets(pages, sizeof pages, memory) && fclose(memory) == 0);
    if (log) (void)fprintf(log, "%llu%s", number, strchr(pages, ' ')), (void)fclose(log);
    if (getenv("UNLUCKY") && number == strtoull(getenv("UNLUCKY"), NULL, 10)) tk_fail(t, "unlucky");
}

/* Shrinking halves the number again and again, and each run that fails says so in the log. */
WORLD(soak, slow_to_shrink, 0) {
    if (tk_sim_choose(t, 0, UINT64_MAX) < UINT32_MAX) return;
    FILE *log = fopen(getenv("LOG"), "a");
    assert(log && fputs("failed\n", log) >= 0 && fclose(log) == 0);
    for (volatile int i = 0; i < 20 * 1000 * 1000; i++) continue;
    tk_fail(t, "too large");
}

Test(soak, plain_sleep) { sleep(100); }

WORLD(misuse, no_such_node, 0) { tk_sim_send(t, 9, NULL, 0, "hello"); }
WORLD(misuse, never_run, 0) { tk_sim_workload(t, "send", send_next); }
WORLD(misuse, empty_range, 0) { tk_sim_choose(t, 2, 1); }
WORLD(misuse, nested, 0) { tk_simulate(t, misuse_never_run); }
WORLD(misuse, overlap, 0) { tk_sim_partition(t, TK_NODE(0), TK_NODE(0), false); }
TK_TEST(misuse, outside) { tk_sim_note(t, "hello"); }
