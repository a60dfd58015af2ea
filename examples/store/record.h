/* A key and its value in one allocation, which both stores keep. */
#ifndef RECORD_H
#define RECORD_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct Record {
    struct Record *next;
    const char *val;
    size_t len;
    char key[];
} Record;

static inline Record *record_new(const char *key, const void *val, size_t len) {
    size_t key_size = strlen(key) + 1;
    Record *record = malloc(sizeof *record + key_size + len);
    if (!record) return NULL;
    memcpy(record->key, key, key_size);
    record->next = NULL;
    record->val = memcpy(record->key + key_size, val, len);
    record->len = len;
    return record;
}

static inline int record_read(const Record *record, void *buf, size_t cap, size_t *len) {
    if (!record) return -ENOENT;
    *len = record->len;
    if (record->len > cap) return -ERANGE;
    memcpy(buf, record->val, record->len);
    return 0;
}

#endif
