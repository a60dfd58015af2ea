/* main leaves by pthread_exit, and the last of its detached threads closes the device. An argument fixes it.
 */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

enum { USERS = 24 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int users = USERS, is_open = 1, is_careful;

static void *use(void *unused) {
    sleep(1);
    pthread_mutex_lock(&lock);
    int left = --users;
    pthread_mutex_unlock(&lock);
    if (!is_careful) left = users;
    if (left) return unused;
    assert(is_open);
    is_open = 0;
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    is_careful = argc > 1;
    pthread_attr_t loose;
    pthread_attr_init(&loose);
    pthread_attr_setdetachstate(&loose, PTHREAD_CREATE_DETACHED);
    for (int i = 0; i < USERS; i++) {
        pthread_t thread;
        pthread_create(&thread, i % 2 ? &loose : NULL, use, NULL);
        if (i % 2 == 0) pthread_detach(thread);
    }
    pthread_exit(NULL);
}
