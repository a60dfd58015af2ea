/* A shared library that allocates in every way, and whose fork handlers allocate and wait for its threads. */
#include "library.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void library_allocate(void *blocks[LIBRARY_BLOCKS]) {
    blocks[0] = malloc(1);
    blocks[1] = calloc(2, 1);
    blocks[2] = realloc(blocks[2], 4);
    blocks[3] = reallocarray(blocks[3], 2, 4);
    blocks[4] = strdup("fifteen letters");
    blocks[5] = strndup("thirty-one letters, and then some more", 31);
    if (posix_memalign(&blocks[6], 64, 64) != 0) abort();
    blocks[7] = aligned_alloc(128, 128);
    blocks[8] = memalign(256, 256);
    blocks[9] = valloc(512);
}

void library_free(void *block) { free(block); }

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void allocate_briefly(void) {
    void *volatile block = malloc(24);
    free(block);
}

void library_work(void) {
    pthread_mutex_lock(&lock);
    allocate_briefly();
    pthread_mutex_unlock(&lock);
}

static void before_fork(void) { pthread_mutex_lock(&lock); }

static void after_fork(void) {
    allocate_briefly();
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void prepare(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}
