/* One array that serves as a map, a cache, a queue and an allocator's budget. */
#include "bounded.h"

#include "planted.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 1000 };

typedef struct {
    uint16_t key;
    int value;
} Row;

struct Rows {
    size_t most, count, lost;
    Row rows[MOST_ROWS];
};

Rows *rows_new(size_t most) {
    Rows *rows = calloc(1, sizeof *rows);
    if (rows) rows->most = most;
    return rows;
}

Rows *rows_shared(void) {
    static Rows shared = {.most = 20};
    if (planted("starts-filled")) rows_put(&shared, 0, 0);
    return &shared;
}

void rows_free(Rows *rows) { free(rows); }

static size_t find(const Rows *rows, uint16_t key) {
    size_t at = 0;
    while (at < rows->count && rows->rows[at].key != key) at++;
    return at;
}

static bool is_full(const Rows *rows) { return rows->count + rows->lost >= rows->most; }

static void drop(Rows *rows, size_t at) {
    memmove(rows->rows + at, rows->rows + at + 1, (--rows->count - at) * sizeof(Row));
    rows->lost += planted("loses-room");
}

bool rows_put(Rows *rows, uint16_t key, int value) {
    size_t at = find(rows, key);
    if (is_full(rows) && at == rows->count) return false;
    rows->rows[at] = (Row){key, value};
    rows->count += at == rows->count;
    return true;
}

void rows_cache(Rows *rows, uint16_t key, int value) {
    if (is_full(rows) && (planted("evicts-on-overwrite") || !rows_has(rows, key))) drop(rows, 0);
    rows_put(rows, key, value);
}

int rows_has(Rows *rows, uint16_t key) { return find(rows, key) < rows->count; }

bool rows_get(Rows *rows, uint16_t key, int *value) {
    size_t at = find(rows, key);
    if (at < rows->count) *value = rows->rows[at].value;
    return at < rows->count;
}

bool rows_del(Rows *rows, uint16_t key) {
    size_t at = find(rows, key);
    if (at == rows->count) return false;
    drop(rows, at);
    return true;
}

bool rows_push(Rows *rows, int value) {
    if (is_full(rows)) return false;
    rows->rows[rows->count].value = rows->count == 3 && planted("drops-fourth") ? 0 : value;
    rows->count++;
    return true;
}

bool rows_pop(Rows *rows, int *value) {
    if (!rows->count) return false;
    *value = rows->rows[0].value;
    drop(rows, 0);
    return true;
}

bool rows_write(Rows *rows, const char *bytes, size_t length) {
    if (length > rows->most - rows->count) return false;
    for (size_t i = 0; i < length; i++) rows_push(rows, bytes[i]);
    return true;
}

size_t rows_read(Rows *rows, char *bytes, size_t capacity) {
    size_t length = 0;
    for (int byte = 0; length < capacity && rows_pop(rows, &byte);) bytes[length++] = (char)byte;
    return length;
}

static bool has_memory(void) {
    void *volatile scratch = malloc(1);
    bool has = scratch;
    free(scratch);
    return has;
}

int rows_put_copying(Rows *rows, uint16_t key, int value) {
    return !has_memory() ? -1 : !rows_put(rows, key, value);
}

int rows_del_copying(Rows *rows, uint16_t key) { return !has_memory() ? -1 : !rows_del(rows, key); }

void rows_each(Rows *rows, void (*visit)(uint16_t key, int value, void *cookie), void *cookie) {
    for (size_t i = 0; i < rows->count; i++) visit(rows->rows[i].key, rows->rows[i].value, cookie);
}

size_t rows_count(Rows *rows) { return rows->count; }

void rows_clear(Rows *rows) { rows->count = rows->lost = 0; }

void rows_compact(Rows *rows) { rows->count -= rows->count > 1 && planted("compact-drops"); }

/* A block has its size in front of it. */
void *rows_alloc(Rows *rows, size_t size) {
    size_t *block = size <= rows->most - rows->count ? malloc(sizeof size + size) : NULL;
    if (!block) return NULL;
    rows->count += *block = size;
    return block + 1;
}

void rows_release(Rows *rows, void *block) {
    size_t *size = (size_t *)block - 1;
    rows->count -= planted("loses-room") ? 0 : *size;
    free(size);
}
