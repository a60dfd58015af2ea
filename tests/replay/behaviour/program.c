/* A program that uses the proxies of shop.h:  program SCENE record|shadow PATH [COUNT] */
#include "shop_proxy.gen.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static long count;

static void churn(Store *store) {
    char key[32], value[32];
    size_t length = 0;
    for (long i = 0; i < count; i++) {
        (void)snprintf(key, sizeof key, "key %ld", i * 7 % 13);
        if (i % 2) store->put(store, key, value, (size_t)snprintf(value, sizeof value, "%ld", i));
        if (i % 2 == 0) store->get(store, key, value, sizeof value, &length);
    }
}

static void odd_values(Store *store) {
    char value[4];
    size_t length = 0;
    store->put(store, "quote\" \\ \n caf\xc3\xa9", "\xff\0\x80", 3);
    store->get(store, "quote\" \\ \n caf\xc3\xa9", value, sizeof value, &length);
    store->get(store, "quote\" \\ \n caf\xc3\xa9", value, 2, &length);
    store->get(store, "quote\" \\ \n caf\xc3\xa9", value, sizeof value, NULL);
    store->del(store, "quote\" \\ \n caf\xc3\xa9");
    store->count(store);
}

/* A store that is safe for threads, and in which calls overlap. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Store plain;

static int locked_put(Store *self, const char *key, const void *val, size_t val_len) {
    pthread_mutex_lock(&lock);
    int status = plain.put(self, key, val, val_len);
    pthread_mutex_unlock(&lock);
    sched_yield();
    return status;
}

static int locked_get(Store *self, const char *key, void *buf, size_t cap, size_t *len) {
    sched_yield();
    pthread_mutex_lock(&lock);
    int status = plain.get(self, key, buf, cap, len);
    pthread_mutex_unlock(&lock);
    return status;
}

static void *run_churn(void *store) {
    churn(store);
    return NULL;
}

static void threads(Store *store) {
    pthread_t all[4];
    for (size_t i = 0; i < 4; i++) pthread_create(&all[i], NULL, run_churn, store);
    for (size_t i = 0; i < 4; i++) pthread_join(all[i], NULL);
}

static void others(void) {
    Till *till = till_old();
    Receipt receipt;
    till_ring(till, &(Order){"4111 1111 1111 1111", UINT64_MAX, -128, PAID, true, 0.1}, &receipt);
    till_find(till, receipt.id, &receipt);
    till_free(till);
    Pool *pool = pool_old();
    pool_give(pool, pool_take(pool, 8));
    pool_free(pool);
}

static void refused_resize(void) {
    Pool *pool = pool_old();
    void *block = pool_take(pool, 8), *moved = pool_resize(pool, block, 1 << 11);
    pool_give(pool, moved ? moved : block);
    pool_free(pool);
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    (void)setlocale(LC_ALL, "");
    count = argc > 4 ? strtol(argv[4], NULL, 10) : 40;
    bool is_shadow = strcmp(argv[2], "shadow") == 0;
    tk_recorder *recorder =
        tk_recorder_open((tk_recorder_options){is_shadow ? NULL : argv[3], is_shadow ? argv[3] : NULL,
                                               .limit = strcmp(argv[1], "limited") == 0 ? 1000 : 0});
    if (!recorder) perror(argv[3]);
    store_proxy_record(recorder);
    till_proxy_record(recorder);
    pool_proxy_record(recorder);
    Store *store = store_old();
    plain = *store;
    if (strcmp(argv[1], "threads") == 0) store->put = locked_put, store->get = locked_get;
    if (!store_proxy_attach(store) || !store_proxy_attach(store)) return 3;
    if (strcmp(argv[1], "full") == 0) setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, 5000});
    if (strcmp(argv[1], "refused") == 0) refused_resize();
    if (strcmp(argv[1], "odd") == 0)
        odd_values(store), others();
    else
        (strcmp(argv[1], "threads") == 0 ? threads : churn)(store);
    store->close(store);
    tk_recorder_state state = tk_recorder_close(recorder);
    printf("recorded %llu, lost %llu, %s, shadow %d\n", (unsigned long long)state.recorded,
           (unsigned long long)state.lost, strerror(state.error), state.shadow_status);
    return 0;
}
