/* Implements shapes.h. */
#include "shapes.h"

#include <stdlib.h>

enum { ROOM = 200, NOTES = 40 };

struct Book {
    size_t count, notes, marks;
    int keys[ROOM], values[ROOM], touched;
    bool is_warm;
};

/* An error path allocates, which fails the method's gate. */
static int refuse(int error) {
    void *volatile block = malloc(1);
    free(block);
    return error;
}

static size_t place(const Book *book, int key) {
    size_t at = 0;
    while (at < book->count && book->keys[at] != key) at++;
    return at;
}

Book *book_new(void) { return calloc(1, sizeof(Book)); }

void book_free(Book *book) { free(book); }

int book_put(Book *book, int key, int value) {
    size_t at = place(book, key);
    if (at == ROOM) return refuse(-ENOSPC);
    book->count += at == book->count;
    book->keys[at] = key;
    book->values[at] = value;
    return 0;
}

int book_get(Book *book, int key, int *value) {
    size_t at = place(book, key);
    if (at == book->count) return refuse(-ENOENT);
    *value = book->values[at];
    return 0;
}

int book_at(Book *book, int key) {
    int value = 0;
    book_get(book, key, &value);
    return value;
}

bool book_try(Book *book, int key, int *value) { return book_get(book, key, value) == 0; }

bool book_lookup(Book *book, int key, int *value, long *version) {
    return !book_both(book, key, value, version);
}

int *book_find(Book *book, int key) {
    return book_try(book, key, &(int){0}) ? &book->values[place(book, key)] : NULL;
}

int book_both(Book *book, int key, int *value, long *version) {
    *version = 1;
    return book_get(book, key, value);
}

int book_get_many(Book *book, const int *keys, size_t count, int *values) {
    int status = count ? 0 : refuse(0);
    for (size_t i = 0; i < count && !status; i++) status = book_get(book, keys[i], &values[i]);
    return status;
}

int book_del(Book *book, int key) {
    size_t at = place(book, key);
    if (at == book->count) return refuse(-ENOENT);
    book->keys[at] = book->keys[--book->count];
    book->values[at] = book->values[book->count];
    return 0;
}

int book_each(Book *book, int (*visit)(int key, int value, void *context), void *context) {
    for (size_t i = 0; i < book->count; i++)
        if (visit(book->keys[i], book->values[i], context)) return refuse(0);
    return book->count ? 0 : refuse(0);
}

size_t book_total(Book *book) { return book->count ? book->count : (size_t)refuse(0); }

int book_stats(Book *book, size_t *count, long *sum) {
    *count = book_total(book);
    *sum = 0;
    return 0;
}

int book_note(Book *book, const double *note) { return note && book->notes++ < NOTES ? 0 : refuse(-ENOSPC); }

int book_mark(Book *book, int a, int b, int c) {
    book->touched = a ^ b ^ c;
    return book->marks++ < NOTES ? 0 : refuse(-ENOSPC);
}

void book_touch(Book *book, int value) { book->touched = value; }

int book_load(Book *book, long (*read)(void *context, void *buffer, size_t size), void *context,
              long *lines) {
    char letter = 0;
    for (*lines = 0; read(context, &letter, 1) > 0;) *lines += letter == '\n';
    return book && *lines ? 0 : refuse(0);
}

int book_warm(Book *book) {
    if (book->is_warm) return refuse(-EALREADY);
    book->is_warm = true;
    return 0;
}

void book_reset(Book *book) { *book = (Book){0}; }

int book_error(const Book *book) { return !book; }

const char *book_name(const Book *book) { return book ? "book" : ""; }

bool book_empty(const Book *book) { return !book->count; }
