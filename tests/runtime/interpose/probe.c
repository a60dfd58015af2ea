/* Exercises the interposer in whatever way it was built. The argument names a scenario. */
#include "core/own.h"
#include "interpose/heap.h"
#include "library.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <testkit/heap.h>
#include <unistd.h>

__attribute__((used)) static const char *const interposer = TK_INTERPOSER;

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static void require(bool holds, const char *condition, int line) {
    if (holds) return;
    (void)fprintf(stderr, "probe.c:%d: %s\n", line, condition);
    _exit(1);
}

static void *volatile escaped;

static void expect_caller(const void *caller, const char *function, const char *module) {
    tk_text text = {0};
    tk_heap_describe_caller(caller, &text);
    require(strncmp(text.data, function, strlen(function)) == 0 && strstr(text.data, module), text.data,
            __LINE__);
    tk_text_free(&text);
}

static void count_library(void) {
    void *blocks[LIBRARY_BLOCKS] = {0};
    tk_heap_block found[LIBRARY_BLOCKS + 1];
    errno = EDOM;
    library_allocate(blocks);
    REQUIRE(errno == EDOM);
    REQUIRE(tk_heap_blocks(0, found, LIBRARY_BLOCKS + 1) == LIBRARY_BLOCKS);
    REQUIRE(strcmp(blocks[5], "thirty-one letters, and then so") == 0);
    for (size_t index = 0; index < LIBRARY_BLOCKS; index++) {
        REQUIRE(found[index].address == blocks[index] && found[index].size == (size_t)1 << index);
        REQUIRE(index < 6 || (uintptr_t)blocks[index] % found[index].size == 0);
        expect_caller(found[index].caller, "library_allocate+0x", " (liblibrary.so+0x");
        library_free(blocks[index]);
    }
}

__attribute__((noinline)) static void count_own(void) {
    escaped = malloc(5);
    tk_heap_block found;
    REQUIRE(tk_heap_blocks(0, &found, 1) == 1);
    expect_caller(found.caller, "count_own", " (probe+0x");
    free(escaped);
}

static void count_nothing_of_the_runtime(void) {
    void *own[] = {tk_own_alloc(1, 0), tk_own_alloc(1, 64), tk_own_resize(NULL, 1), tk_own_string("a")};
    {
        TK_RUNTIME_SCOPE;
        escaped = malloc(1);
    }
    REQUIRE(tk_heap_live().blocks == 0);
    free(escaped);
    for (size_t index = 0; index < 4; index++) tk_own_free(own[index]);
}

/* Sanitizers serve some of these from inside their own interceptors. */
static void count_libc(void) {
    char *text = NULL;
    char *line = NULL;
    size_t capacity = 0;
    REQUIRE(asprintf(&text, "%300d\n", 1) > 0);
    FILE *stream = fmemopen(text, strlen(text), "r");
    REQUIRE(getline(&line, &capacity, stream) > 300 && fclose(stream) == 0);
    escaped = realloc(realpath(".", NULL), 5000);
    REQUIRE(escaped && tk_heap_live().blocks <= 3);
    free(escaped);
    free(line);
    free(text);
}

static void count_failures(void) {
    void *(*volatile resize)(void *, size_t) = realloc;
    void *(*volatile resize_array)(void *, size_t, size_t) = reallocarray;
    int (*volatile align)(void **, size_t, size_t) = posix_memalign;
    void *block = resize(NULL, 7);
    REQUIRE(!resize(block, SIZE_MAX / 2) && errno == ENOMEM);
    errno = 0;
    REQUIRE(!resize_array(block, SIZE_MAX / 2 + 2, 2) && errno == ENOMEM);
    REQUIRE(align(&block, 3, 8) == EINVAL && errno == ENOMEM);
    REQUIRE(tk_heap_is_live(block) && tk_heap_live().bytes == 7);
    free(resize(block, 0));
}

static void count(void) {
    void (*const parts[])(void) = {count_library, count_own, count_nothing_of_the_runtime, count_libc,
                                   count_failures};
    for (size_t index = 0; index < sizeof parts / sizeof *parts; index++) {
        parts[index]();
        REQUIRE(tk_heap_live().blocks == 0);
    }
}

static void *churn(void *unused) {
    void *volatile blocks[300];
    for (unsigned round = 0; round < 10; round++) {
        for (size_t index = 0; index < 300; index++) blocks[index] = realloc(malloc(1), 777);
        for (size_t index = round == 9; index < 300; index++) free(blocks[index]);
    }
    (void)unused;
    return blocks[0];
}

static void threads(void) {
    pthread_t workers[4];
    void *left[4];
    for (size_t index = 0; index < 4; index++) pthread_create(&workers[index], NULL, churn, NULL);
    for (size_t index = 0; index < 4; index++) pthread_join(workers[index], &left[index]);
    for (size_t index = 0; index < 4; index++) {
        REQUIRE(tk_heap_is_live(left[index]));
        free(left[index]);
    }
    tk_heap_block found[64];
    size_t others = tk_heap_blocks(0, found, 64); /* glibc keeps some for the next threads */
    for (size_t index = 0; index < others; index++) REQUIRE(found[index].size != 777);
}

static atomic_bool done;
static int contested;

static void *write_then_allocate(void *unused) {
    contested = 1;
    escaped = malloc(1);
    atomic_store_explicit(&done, true, memory_order_relaxed);
    return unused;
}

/* A race that a visible lock in malloc would hide. */
static void race(void) {
    pthread_t worker;
    pthread_create(&worker, NULL, write_then_allocate, NULL);
    while (!atomic_load_explicit(&done, memory_order_relaxed)) sched_yield();
    void *volatile block = malloc(100);
    printf("%d\n", contested);
    pthread_join(worker, NULL);
    free(block);
}

static void *work_until_done(void *locking) {
    while (!done) {
        void *volatile block = malloc(24);
        free(block);
        if (locking) library_work();
    }
    return NULL;
}

static void forks(void) {
    pthread_t workers[2];
    escaped = malloc(1);
    pthread_create(&workers[0], NULL, work_until_done, NULL);
    pthread_create(&workers[1], NULL, work_until_done, workers);
    for (unsigned round = 0; round < 100; round++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(20);
            void *block = malloc(1);
            _exit(!tk_heap_is_live(escaped) || !tk_heap_is_live(block));
        }
        int status = -1;
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
    done = true;
    for (size_t index = 0; index < 2; index++) pthread_join(workers[index], NULL);
}

static void overflow(void) {
    escaped = strdup("abc");
    ((volatile char *)escaped)[4] = 0;
}

static void leak(void) {
    for (unsigned round = 0; round < 10; round++) escaped = malloc(1000);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"count", count}, {"library", count_library}, {"threads", threads}, {"race", race},
                     {"forks", forks}, {"overflow", overflow},     {"leak", leak}};
    REQUIRE(argc == 2);
    if (!tk_heap_watch()) {
        void *blocks[LIBRARY_BLOCKS] = {0};
        library_allocate(blocks);
        REQUIRE(tk_heap_live().blocks == 0);
        for (size_t index = 0; index < LIBRARY_BLOCKS; index++) library_free(blocks[index]);
        return puts("blind") < 0;
    }
    for (size_t index = 0; index < sizeof scenarios / sizeof *scenarios; index++) {
        if (strcmp(argv[1], scenarios[index].name) != 0) continue;
        scenarios[index].run();
        return puts("watched") < 0;
    }
    return 2;
}
