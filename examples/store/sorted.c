/* A store in a sorted array. */
#include "record.h"
#include "store.h"

typedef struct {
    Store store;
    Record **records;
    size_t count, capacity;
} Sorted;

/* Where the key is, or would be. */
static size_t position(const Sorted *sorted, const char *key) {
    size_t low = 0, high = sorted->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(sorted->records[middle]->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Record *record_at(const Sorted *sorted, size_t at, const char *key) {
    return at < sorted->count && strcmp(sorted->records[at]->key, key) == 0 ? sorted->records[at] : NULL;
}

static int make_room(Sorted *sorted) {
    if (sorted->count < sorted->capacity) return 0;
    Record **records = realloc(sorted->records, (sorted->capacity * 2 + 4) * sizeof(Record *));
    if (!records) return -ENOMEM;
    sorted->records = records;
    sorted->capacity = sorted->capacity * 2 + 4;
    return 0;
}

static int put(Store *self, const char *key, const void *val, size_t len) {
    Sorted *sorted = (Sorted *)self;
    Record *record = make_room(sorted) == 0 ? record_new(key, val, len) : NULL;
    if (!record) return -ENOMEM;
    size_t at = position(sorted, key);
    Record *old = record_at(sorted, at, key);
#ifdef STORE_PLANT_BUG
    old = NULL; /* the new record hides the old one, which stays */
#endif
    if (!old)
        memmove(sorted->records + at + 1, sorted->records + at, (sorted->count++ - at) * sizeof(Record *));
    free(old);
    sorted->records[at] = record;
    return 0;
}

static int get(Store *self, const char *key, void *buf, size_t cap, size_t *len) {
    const Sorted *sorted = (Sorted *)self;
    return record_read(record_at(sorted, position(sorted, key), key), buf, cap, len);
}

static int del(Store *self, const char *key) {
    Sorted *sorted = (Sorted *)self;
    size_t at = position(sorted, key);
    Record *record = record_at(sorted, at, key);
    if (!record) return -ENOENT;
    free(record);
    memmove(sorted->records + at, sorted->records + at + 1, (--sorted->count - at) * sizeof(Record *));
    return 0;
}

static size_t count(Store *self) { return ((Sorted *)self)->count; }

static void close_store(Store *self) {
    Sorted *sorted = (Sorted *)self;
    for (size_t i = 0; i < sorted->count; i++) free(sorted->records[i]);
    free(sorted->records);
    free(sorted);
}

Store *store_sorted_new(void) {
    Sorted *sorted = calloc(1, sizeof *sorted);
    if (!sorted) return NULL;
    sorted->store = (Store){put, get, del, count, close_store};
    return &sorted->store;
}
