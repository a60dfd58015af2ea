/* Sixty writers go through two stages, each under its own lock, and a reader comes last. An argument fixes
 * it. */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

enum { WRITERS = 60 };

static pthread_mutex_t *first_lock, *second_lock;
static int first, second, is_careful;

static void *write_both(void *unused) {
    pthread_mutex_lock(first_lock);
    first = 1;
    if (!is_careful) pthread_mutex_unlock(first_lock);
    pthread_mutex_lock(second_lock);
    second = 2;
    pthread_mutex_unlock(second_lock);
    if (is_careful) pthread_mutex_unlock(first_lock);
    return unused;
}

static void *read_both(void *unused) {
    pthread_mutex_lock(first_lock);
    int seen = first;
    pthread_mutex_unlock(first_lock);
    if (!seen) pthread_exit(unused);
    pthread_mutex_lock(second_lock);
    assert(second == seen + 1);
    pthread_mutex_unlock(second_lock);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    is_careful = argc > 1;
    first_lock = malloc(sizeof(pthread_mutex_t));
    second_lock = malloc(sizeof(pthread_mutex_t));
    pthread_mutex_init(first_lock, NULL);
    pthread_mutex_init(second_lock, NULL);
    pthread_t threads[WRITERS + 1];
    for (int i = 0; i <= WRITERS; i++)
        pthread_create(&threads[i], NULL, i < WRITERS ? write_both : read_both, NULL);
    for (int i = 0; i <= WRITERS; i++) pthread_join(threads[i], NULL);
    return 0;
}
