/* Implements styles.h. */
#include "styles.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16, TRICKLE = 2 };

struct Box {
    size_t room, held, lent;
    bool wraps, is_open;
    bool present[UINT8_MAX + 1];
    char blocks[4][BLOCK];
};

static void must(bool holds) {
    if (!holds) abort();
}

static bool check(bool holds) {
    void *volatile complaint = holds ? NULL : malloc(1);
    free(complaint);
    return holds;
}

static size_t at_most(size_t wanted, size_t possible) {
    return check(wanted <= possible) ? wanted : possible;
}

Box *box_new(size_t room, bool wraps) {
    Box *box = calloc(1, sizeof *box);
    *box = (Box){room, .wraps = wraps};
    return box;
}

void box_free(Box *box) {
    must(!box->lent);
    free(box);
}

size_t box_write(Box *box, const void *data, size_t length) {
    size_t count = at_most(length, data ? box->room : 0);
    box->room -= count;
    box->held += count;
    return count;
}

size_t box_skip(Box *box, size_t count) {
    count = at_most(count, box->held);
    box->held -= count;
    if (box->wraps) box->room += count;
    return count;
}

size_t box_read(Box *box, void *buffer, size_t capacity) {
    size_t count = box_skip(box, capacity);
    memset(buffer, 0, count);
    return count;
}

int box_trickle(Box *box, const void *data, int length) {
    size_t count = box_write(box, data, at_most((size_t)length, TRICKLE));
    return count ? (int)count : -1;
}

bool box_put(Box *box, const void *data, size_t length) {
    return check(length <= box->room) && box_write(box, data, length);
}

void box_must_put(Box *box, const void *data, size_t length) { must(box_put(box, data, length)); }
void box_must_drop(Box *box, size_t count) { must(box_skip(box, count) == count); }
void box_must_push(Box *box, int item) { box_must_put(box, &item, 1); }
size_t box_space(const Box *box) { return box->room; }
int box_spend(Box *box) { return box_put(box, box, 1) ? 0 : -EDQUOT; }

void box_touch(Box *box, int value) { must(box && value); }

int box_must_pop(Box *box) {
    box_must_drop(box, 1);
    return 0;
}

void *box_realloc(Box *box, void *block, size_t old_size, size_t size) {
    if (box->lent - old_size + size > box->room) return NULL;
    box->lent += size - old_size;
    return realloc(block, size);
}

size_t box_size(unsigned number) { return 1 + number % 7; }

void *box_alloc(Box *box, size_t size) { return box_realloc(box, NULL, 0, size); }

void box_release(Box *box, void *block, size_t size) {
    must(block && size <= box->lent);
    box->lent -= size;
    free(block);
}

int box_begin(Box *box) {
    must(!box->is_open);
    box->is_open = true;
    return 0;
}

int box_commit(Box *box) {
    must(box->is_open);
    box->is_open = false;
    return 0;
}

int box_set(Box *box, uint8_t key, int value) {
    must(box->is_open);
    box->present[key] = true;
    box->held = (size_t)value;
    return 0;
}

int box_get(Box *box, uint8_t key, int *value) {
    *value = 0;
    return check(box->present[key]) ? 0 : -ENOENT;
}

int box_del(Box *box, uint8_t key) {
    must(box->present[key]);
    box->present[key] = false;
    return 0;
}

void box_clear(Box *box) {
    check(memchr(box->present, true, sizeof box->present));
    memset(box->present, 0, sizeof box->present);
}

int box_load(Box *box, unsigned block, void *buffer, unsigned count) {
    must(count && block + count <= box->room);
    memcpy(buffer, box->blocks[block], (size_t)count * BLOCK);
    return 0;
}

int box_store(Box *box, unsigned block, const void *data, unsigned count) {
    must(count && block + count <= box->room);
    memcpy(box->blocks[block], data, (size_t)count * BLOCK);
    return 0;
}

int box_write_at(Box *box, long offset, const void *data, int length) {
    must(box && !offset && data);
    return (int)at_most((size_t)length, TRICKLE);
}
