/* One of eight threads guards the counter with another lock than the rest. An argument fixes it. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8 };

static pthread_mutex_t usual = PTHREAD_MUTEX_INITIALIZER, other = PTHREAD_MUTEX_INITIALIZER;
static volatile int counter;

static void *count(void *lock) {
    pthread_mutex_lock(lock);
    int before = counter;
    counter++;
    if (counter != before + 1) abort();
    (void)printf("%d\n", before);
    pthread_mutex_unlock(lock);
    return NULL;
}

int main(int argc, char **argv) {
    (void)argv;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count, i || argc > 1 ? &usual : &other);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    return 0;
}
