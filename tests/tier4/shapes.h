/* One method of each shape. Each allocates off its hot path. They are in shapes.c. */
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

//testkit:interface Book model=map
//testkit:status ok=0 miss=-ENOENT full=-ENOSPC
typedef struct Book Book;

//testkit:subject plain
Book *book_new(void);
//testkit:op free
void book_free(Book *book);
//testkit:shape CompositeWriter; allocs 0
int book_put(Book *book, int key, int value);
//testkit:shape Reader; allocs 0
int book_get(Book *book, int key, int *value);
//testkit:shape ReaderNoError; allocs 0
int book_at(Book *book, int key);
//testkit:shape ReaderWithBool; allocs 0
bool book_try(Book *book, int key, int *value);
//testkit:shape Lookup; allocs 0
bool book_lookup(Book *book, int key, int *value, long *version);
//testkit:shape PointerReader; allocs 0
int *book_find(Book *book, int key);
//testkit:shape MultiReader; allocs 0
int book_both(Book *book, int key, int *value, long *version);
//testkit:shape BatchReader; allocs 0
int book_get_many(Book *book, const int *keys, size_t count, int *values);
//testkit:shape Deleter; allocs 0
int book_del(Book *book, int key);
//testkit:shape StreamReader; allocs 0
int book_each(Book *book, int (*visit)(int key, int value, void *context), void *context);
//testkit:shape Aggregator; allocs 0
size_t book_total(Book *book);
//testkit:shape MultiAggregator; allocs 0
int book_stats(Book *book, size_t *count, long *sum);
//testkit:shape Writer; allocs 0
int book_note(Book *book, const double *note);
//testkit:shape MultiArgWriter; allocs 0
int book_mark(Book *book, int a, int b, int c);
//testkit:shape Mutator; allocs 0
void book_touch(Book *book, int value);
//testkit:shape StreamConsumer; allocs 0
int book_load(Book *book, long (*read)(void *context, void *buffer, size_t size), void *context, long *lines);
//testkit:shape Lifecycle; allocs 0
int book_warm(Book *book);
//testkit:shape VoidLifecycle; allocs 0
void book_reset(Book *book);
//testkit:shape PoisonAccessor; allocs 0
int book_error(const Book *book);
//testkit:shape Pure; allocs 0
const char *book_name(const Book *book);
//testkit:shape Predicate; allocs 0
bool book_empty(const Book *book);
