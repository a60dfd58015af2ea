/* A correct map from bytes to bytes, for test subjects to be built on. FAULT=corrupt makes it store wrong
 * values, which shows that a suite really reads them. */
#ifndef TABLE_H
#define TABLE_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct Row {
    struct Row *next;
    size_t key_len, len;
    char *key, *val; /* each with a terminator beyond its length */
} Row;

typedef struct Table {
    Row *rows;
    size_t count;
} Table;

static inline bool fault(const char *name) {
    const char *planted = getenv("FAULT");
    return planted && strcmp(planted, name) == 0;
}

static inline char *copy_bytes(const void *bytes, size_t len) {
    return memcpy(calloc(1, len + 1), bytes, len);
}

static inline Row **table_link(const Table *table, const void *key, size_t len) {
    Row **link = (Row **)&table->rows;
    while (*link && ((*link)->key_len != len || memcmp((*link)->key, key, len) != 0)) link = &(*link)->next;
    return link;
}

static inline Row *table_get(const Table *table, const void *key, size_t len) {
    return *table_link(table, key, len);
}

static inline bool table_drop(Table *table, Row **link) {
    Row *row = *link;
    if (!row) return false;
    *link = row->next;
    table->count--;
    free(row->key);
    free(row->val);
    free(row);
    return true;
}

static inline bool table_del(Table *table, const void *key, size_t len) {
    return table_drop(table, table_link(table, key, len));
}

static inline int table_put(Table *table, const void *key, size_t key_len, const void *val, size_t len) {
    Row *row = malloc(sizeof *row);
    *row = (Row){NULL, key_len, len, copy_bytes(key, key_len), copy_bytes(val, len)};
    if (len && fault("corrupt")) row->val[0] ^= 1;
    table_del(table, key, key_len);
    row->next = table->rows;
    table->rows = row;
    table->count++;
    return 0;
}

static inline void table_clear(Table *table) {
    while (table_drop(table, &table->rows)) continue;
}

static inline Table *table_new(void) { return calloc(1, sizeof(Table)); }

static inline void table_free(Table *table) {
    table_clear(table);
    free(table);
}

/* Copies a value of known size out. */
static inline bool table_read(const Table *table, const void *key, size_t key_len, void *into) {
    const Row *row = table_get(table, key, key_len);
    if (row) memcpy(into, row->val, row->len);
    return row != NULL;
}

#define TEXT(string) string, strlen(string)
#define OBJECT(object) &(object), sizeof(object)

#endif
