/* A store in a hash table with chains. */
#include "record.h"
#include "store.h"

typedef struct {
    Store store;
    size_t count, width;
    Record *buckets[];
} Hashed;

static Record **find(Store *self, const char *key) {
    Hashed *table = (Hashed *)self;
    size_t hash = 0;
    for (const char *c = key; *c; c++) hash = hash * 31 + (unsigned char)*c;
    Record **link = &table->buckets[hash % table->width];
    while (*link && strcmp((*link)->key, key) != 0) link = &(*link)->next;
    return link;
}

static void drop(Store *self, Record **link) {
    Record *record = *link;
    *link = record->next;
    free(record);
    ((Hashed *)self)->count--;
}

static int put(Store *self, const char *key, const void *val, size_t len) {
    Record *record = record_new(key, val, len), **link = find(self, key);
    if (!record) return -ENOMEM;
    if (*link) drop(self, link);
    record->next = *link;
    *link = record;
    ((Hashed *)self)->count++;
    return 0;
}

static int get(Store *self, const char *key, void *buf, size_t cap, size_t *len) {
    return record_read(*find(self, key), buf, cap, len);
}

static int del(Store *self, const char *key) {
    Record **link = find(self, key);
    if (!*link) return -ENOENT;
    drop(self, link);
    return 0;
}

static size_t count(Store *self) { return ((Hashed *)self)->count; }

static void close_store(Store *self) {
    Hashed *table = (Hashed *)self;
    for (size_t i = 0; i < table->width; i++)
        while (table->buckets[i]) drop(self, &table->buckets[i]);
    free(table);
}

Store *store_hashed_new(size_t buckets) {
    Hashed *table = buckets ? calloc(1, sizeof *table + buckets * sizeof(Record *)) : NULL;
    if (!table) return NULL;
    table->store = (Store){put, get, del, count, close_store};
    table->width = buckets;
    return &table->store;
}
