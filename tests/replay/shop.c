/* The subjects of shop.h. The new ones differ from the old in all that nothing promises. */
#include "shop.h"

#include "table.h"

#include <unistd.h>

typedef struct {
    Store iface;
    Table table;
    bool is_new;
} Shelf;

static bool suffers(const Shelf *shelf, const char *name) { return shelf->is_new && fault(name); }

static int put(Store *self, const char *key, const void *val, size_t val_len) {
    Shelf *shelf = (Shelf *)self;
    void *volatile scratch = malloc(1);
    if (!scratch) return -ENOMEM;
    free(scratch);
    if (suffers(shelf, "stale") && table_get(&shelf->table, key, strlen(key))) return 0;
    Row *row = malloc(sizeof *row + strlen(key) + 1 + val_len),
        **link = table_link(&shelf->table, key, strlen(key));
    if (!row) return -ENOMEM;
    *row = (Row){*link ? (*link)->next : NULL, strlen(key), val_len, memcpy(row + 1, key, strlen(key) + 1),
                 NULL};
    row->val = memcpy(row->key + row->key_len + 1, val, val_len);
    shelf->table.count += !*link;
    if (!*link && shelf->is_new)
        row->next = *(link = &shelf->table.rows);
    else
        free(*link);
    *link = row;
    return 0;
}

static int get(Store *self, const char *key, void *buf, size_t cap, size_t *len) {
    const Row *row = table_get(&((Shelf *)self)->table, key, strlen(key));
    if (!row) return -ENOENT;
    if (len) *len = row->len;
    if (row->len > cap) return -ERANGE;
    memcpy(buf, row->val, row->len);
    return 0;
}

static int del(Store *self, const char *key) {
    Shelf *shelf = (Shelf *)self;
    Row **link = table_link(&shelf->table, key, strlen(key)), *row = *link;
    if (!row) return -ENOENT;
    if (suffers(shelf, "crashes") || (!shelf->is_new && fault("old-crashes"))) abort();
    while (suffers(shelf, "hangs")) pause();
    *link = row->next;
    shelf->table.count--;
    free(row);
    return 0;
}

static size_t count(Store *self) {
    const Shelf *shelf = (Shelf *)self;
    return shelf->table.count + (suffers(shelf, "miscounts") && shelf->table.count == 2);
}

static void each(Store *self, int (*visit)(void *cookie, const char *key), void *cookie) {
    const Shelf *shelf = (Shelf *)self;
    for (const Row *row = shelf->table.rows; row; row = row->next)
        if (!(suffers(shelf, "skips-last") && !row->next) && visit(cookie, row->key)) return;
}

static void close_shelf(Store *self) {
    for (Row *row = ((Shelf *)self)->table.rows, *next; row; row = next) next = row->next, free(row);
    free(self);
}

static Store *shelf_new(bool is_new) {
    Shelf *shelf = fault("none-built") || (fault("unbuilt") && is_new) ? NULL : malloc(sizeof *shelf);
    if (shelf) *shelf = (Shelf){{put, get, del, count, each, close_shelf}, .is_new = is_new};
    return (Store *)shelf;
}

Store *store_old(void) { return shelf_new(false); }
Store *store_new(void) { return shelf_new(true); }
Store *store_third(void) { return shelf_new(false); }

enum { RECEIPTS = 64 };

struct Till {
    bool is_new;
    unsigned count;
    Receipt receipts[RECEIPTS];
};

static Till *till_make(bool is_new) {
    Till *till = calloc(1, sizeof *till);
    if (till) till->is_new = is_new;
    return till;
}

Till *till_old(void) { return till_make(false); }
Till *till_new(void) { return till_make(true); }

int till_ring(Till *till, const Order *order, Receipt *receipt) {
    if (till->count == RECEIPTS) return 2;
    Receipt made = {till->count + 1, 1000, (double)order->cents, {1, 2, 3}, *order};
    if (till->is_new)
        made = (Receipt){7000 - till->count,
                         fault("no-time") ? 0 : 2000,
                         made.total * (fault("rounds") ? 1.001 : 1 + 1e-12),
                         {3, 1, fault("other-code") ? 1 : 2},
                         *order};
    *receipt = till->receipts[till->count++] = made;
    return 0;
}

int till_find(Till *till, uint32_t id, Receipt *receipt) {
    for (unsigned i = 0; i < till->count; i++) {
        if (till->receipts[i].id != id) continue;
        *receipt = till->receipts[i];
        if (till->is_new && fault("wrong-id")) receipt->id = till->receipts[0].id;
        return 0;
    }
    return 1;
}

void till_free(Till *till) { free(till); }

struct Pool {
    bool is_new;
};

static Pool pools[] = {{false}, {true}};

Pool *pool_old(void) { return &pools[0]; }
Pool *pool_new(void) { return &pools[1]; }
void *pool_take(Pool *pool, size_t size) {
    return size > 1 << 20 ? NULL : malloc(size + (pool->is_new ? 32 : 1));
}
void *pool_resize(Pool *pool, void *block, size_t size) {
    return size > 1 << 10 ? NULL : realloc(block, size + (pool->is_new ? 32 : 1));
}
void pool_give(Pool *pool, void *block) { (void)pool, free(block); }
void pool_free(Pool *pool) { (void)pool; }
