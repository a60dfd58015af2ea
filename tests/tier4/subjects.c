/* Implements subjects.h, with a fixture and some benchmarks that stand by themselves. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "subjects.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <testkit/assert.h>
#include <testkit/fixture.h>
#include <unistd.h>

static const char *planted;

__attribute__((constructor)) static void read_fault(void) { planted = getenv("FAULT"); }

static bool fault(const char *name) { return planted && strcmp(planted, name) == 0; }

static void allocate(void) {
    void *volatile block = malloc(1);
    free(block);
}

struct Slots {
    pthread_mutex_t lock;
    size_t room, count, gets;
    int keys[200], values[200];
    pthread_t callers[8];
    size_t caller_count;
};

Slots *slots_new(size_t room) {
    Slots *slots = calloc(1, sizeof *slots);
    slots->room = room;
    return slots;
}

void slots_free(Slots *slots) {
    if (slots->caller_count > 1 && fault("tells-threads")) (void)printf("%zu threads\n", slots->caller_count);
    free(slots);
}

/* Leaves the lock held. */
static size_t find(Slots *slots, int key) {
    size_t at = 0, caller = 0;
    pthread_mutex_lock(&slots->lock);
    while (caller < slots->caller_count && !pthread_equal(slots->callers[caller], pthread_self())) caller++;
    if (caller == slots->caller_count) slots->callers[slots->caller_count++] = pthread_self();
    while (at < slots->count && slots->keys[at] != key) at++;
    return at;
}

int slots_put(Slots *slots, int key, int value) {
    size_t at = find(slots, key);
    if (at == slots->count && fault("insert-allocates")) allocate();
    if (at == slots->count && at >= slots->room / 2 && fault("insert-sleeps")) usleep(600);
    if (at == slots->count && fault("insert-loops"))
        for (volatile int i = 0; i < 2000; i++) continue;
    if (at < slots->room)
        slots->keys[at] = key, slots->values[at] = value, slots->count += at == slots->count;
    pthread_mutex_unlock(&slots->lock);
    return at < slots->room ? 0 : -ENOSPC;
}

/* Until the first rest between two measurements. */
static bool is_stalled(void) {
    static bool has_rested;
    static tk_time last;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    tk_time now = TK_SECONDS(clock.tv_sec) + clock.tv_nsec;
    if (!last) last = now;
    has_rested |= now - last > TK_MILLISECONDS(40);
    last = now;
    return !has_rested;
}

static _Atomic unsigned long spins = 1;

static void *spin(void *unused) {
    while (++spins) continue;
    return unused;
}

/* Hands the processor to a thread that uses all the time that it gets. */
static void give_way(void) {
    static pthread_t rival;
    cpu_set_t here = {0};
    CPU_SET(sched_getcpu(), &here);
    if (!rival && (sched_setaffinity(0, sizeof here, &here) || pthread_create(&rival, NULL, spin, NULL)))
        abort();
    for (unsigned long before = spins; spins == before;) sched_yield();
}

int slots_get(Slots *slots, int key, int *value) {
    size_t at = find(slots, key);
    if (at == slots->count) abort();
    *value = slots->values[at];
    if (++slots->gets == 1 || (fault("seldom-allocates") && slots->gets % 500 == 0)) allocate();
    if (fault("libc-allocates") && fclose(fopen("/dev/null", "r")) != 0) abort();
    if (fault("slow") || (fault("slow-at-first") && is_stalled())) usleep(600);
    if (fault("gives-way")) give_way();
    pthread_mutex_unlock(&slots->lock);
    return 0;
}

int slots_del(Slots *slots, int key) {
    size_t at = find(slots, key);
    if (at == slots->count--) abort();
    slots->keys[at] = slots->keys[slots->count];
    slots->values[at] = slots->values[slots->count];
    allocate();
    pthread_mutex_unlock(&slots->lock);
    return 0;
}

size_t slots_count(Slots *slots) {
    for (volatile int i = 0; planted && i < 100; i++) continue;
    return slots->count;
}

void slots_clear(Slots *slots) {
    if (!slots->count) abort();
    slots->count = 0;
}

struct Line {
    char *texts[2];
    size_t count;
};

Line *line_new(void) { return calloc(1, sizeof(Line)); }

void line_free(Line *line) {
    for (size_t i = 0; i < line->count; i++) free(line->texts[i]);
    free(line);
}

void line_push(Line *line, char *text) {
    if (line->count == 2) abort();
    line->texts[line->count++] = text;
}

char *line_pop(Line *line) {
    if (!line->count--) abort();
    char *first = line->texts[0];
    line->texts[0] = line->texts[1];
    return first;
}

int line_broken(const Line *line, int key) { return line || key; }

TK_BENCH(Slots, slots_put, same_key, Slots *) {
    if (fault("never-begins")) return;
    tk_bench *bench = tk_bench_begin(t);
    while (tk_bench_loop(bench)) tk_bench_keep(slots_put(*self, 1, 2));
    tk_bench_end(bench);
}

TK_BENCHMARK(own, loop) {
    tk_bench *bench = tk_bench_begin(t);
    tk_bench_max_allocs(bench, 1);
    if (fault("slow")) tk_bench_max_latency(bench, TK_MICROSECONDS(100));
    if (fault("slow-median")) tk_bench_max_percentile(bench, 50, TK_MICROSECONDS(100));
    if (fault("slow-tail")) tk_bench_max_percentile(bench, 99.99, TK_MICROSECONDS(100));
    if (fault("wants-many")) tk_bench_max_percentile(bench, 100.5, TK_SECONDS(1));
    while (tk_bench_loop(bench)) {
        tk_bench_pause(bench);
        allocate();
        if (!fault("never-resumes")) tk_bench_resume(bench);
        allocate();
        if (fault("allocates-twice")) allocate();
        if (fault("slow") || fault("slow-median") || fault("slow-tail")) usleep(200);
        if (fault("breaks")) break;
        if (fault("late-ceiling")) tk_bench_max_allocs(bench, 2);
    }
    if (!fault("never-ends")) tk_bench_end(bench);
}
