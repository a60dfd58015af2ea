/* The maps of spelled.h. */
#include "spelled.h"

#include "table.h"

Table *shelf_new(void) { return calloc(1, sizeof(Table)); }

void shelf_free(Table *table) {
    while (table_drop(table, &table->rows)) continue;
    free(table);
}

int shelf_put(Table *table, const void *key, size_t key_len, const void *value, size_t len) {
    if (table_get(table, key, key_len) && fault("keeps-first")) return 0;
    table_put(table, key, key_len, value, len);
    if (len > 200 && fault("long-value")) table_get(table, key, key_len)->val[len - 1] ^= 1;
    return 0;
}

ssize_t shelf_read(Table *table, const void *key, size_t key_len, void *buffer, size_t capacity) {
    const Row *row = table_get(table, key, key_len);
    if (!row) errno = ENOENT;
    if (!row || row->len > capacity) return -1;
    memcpy(buffer, row->val, row->len);
    return (ssize_t)row->len;
}

Slice shelf_copy(Table *table, const Slice *key) {
    const Row *row = table_get(table, key->data, (size_t)key->size);
    return row ? (Slice){copy_bytes(row->val, row->len), (int)row->len} : (Slice){0};
}

int shelf_adopt(Table *table, const char *key, char *value) {
    int status = shelf_put(table, key, strlen(key), value, strlen(value));
    free(value);
    return status;
}

const char *shelf_text(Table *table, const char *key) {
    const Row *row = table_get(table, key, strlen(key));
    return row ? row->val : NULL;
}

const User *shelf_user(Table *table, const long *key) {
    const Row *row = table_get(table, key, sizeof *key);
    return row ? (const User *)row->val : NULL;
}
