/* main returns without joining its threads, of which one never ends. An argument fixes it. */
#undef NDEBUG
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static int balance = 1, has_paid_in, has_paid_out, is_careful;

static void *pay_in(void *amount) {
    pthread_mutex_lock(&lock);
    balance += *(const int *)amount;
    has_paid_in = 1;
    while (has_paid_in) pthread_cond_wait(&never, &lock);
    return NULL;
}

static void *pay_out(void *unused) {
    pthread_mutex_lock(&lock);
    balance -= is_careful ? 4 : 3;
    has_paid_out = 1;
    pthread_mutex_unlock(&lock);
    return unused;
}

static void *audit(void *unused) {
    pthread_mutex_lock(&lock);
    if (has_paid_in && has_paid_out) assert(balance == 1 + 2 - 4);
    pthread_mutex_unlock(&lock);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    static int amount = 2;
    is_careful = argc > 1;
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, audit, NULL);
    pthread_create(&threads[1], NULL, pay_in, &amount);
    pthread_create(&threads[2], NULL, pay_out, NULL);
    return 0;
}
