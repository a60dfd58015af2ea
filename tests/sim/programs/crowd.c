/* Nineteen threads set two plain variables, and one must not see only one set. An argument fixes it. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { SETTERS = 19 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static volatile int low, high;
static int is_careful;

static void *set(void *unused) {
    if (is_careful) pthread_mutex_lock(&lock);
    low = 1;
    high = -1;
    if (is_careful) pthread_mutex_unlock(&lock);
    return unused;
}

static void *check(void *unused) {
    if (is_careful) pthread_mutex_lock(&lock);
    if (!((low == 0 && high == 0) || (low == 1 && high == -1))) {
        (void)fprintf(stderr, "half set\n");
        exit(-1);
    }
    if (is_careful) pthread_mutex_unlock(&lock);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    is_careful = argc > 1;
    pthread_t threads[SETTERS + 1];
    for (int i = 0; i <= SETTERS; i++)
        if (pthread_create(&threads[i], NULL, i < SETTERS ? set : check, NULL) != 0) exit(2);
    for (int i = 0; i <= SETTERS; i++) pthread_join(threads[i], NULL);
    exit(0);
}
