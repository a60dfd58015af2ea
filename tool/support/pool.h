/* The tool's memory. One run builds one description and exits, so everything lives until pool_release. */
#ifndef SUPPORT_POOL_H
#define SUPPORT_POOL_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

void *pool_alloc(size_t size) __attribute__((returns_nonnull)); /* zeroed */
#define NEW(Type, ...) ((Type *)pool_copy(&(Type){__VA_ARGS__}, sizeof(Type)))
void *pool_copy(const void *object, size_t size) __attribute__((returns_nonnull));

const char *pool_string(const char *text);
const char *pool_span(const char *start, size_t length);
const char *pool_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *pool_take(char *text); /* a string from GLib's allocator */
GString *pool_text(void);
GHashTable *pool_names(void);     /* keyed by string */
GHashTable *pool_addresses(void); /* keyed by pointer */
void pool_defer(GDestroyNotify destroy, gpointer object);

void pool_release(void);

/* Rewinding frees what was made since the mark. Nothing older may have grown in between. */
typedef struct {
    size_t owned, room, total;
    char *next;
} PoolMark;

PoolMark pool_mark(void);
void pool_rewind(PoolMark mark);

/* Asks for memory that is about to be written in one system call, rather than in a fault for each page. */
void pool_prefault(void *start, size_t size);

/* A typed growing list, empty when zeroed. */
#define LIST(Type)              \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

void *pool_grow(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define PUSH(list, value)                                                                       \
    do {                                                                                        \
        __typeof__(*(list).items) pushed = (value);                                             \
        (list).items = pool_grow((list).items, (list).count, &(list).capacity, sizeof(pushed)); \
        (list).items[(list).count++] = pushed;                                                  \
    } while (0)

/* Walks the items that the list has now; `item##_at` is the item's address. `list` is evaluated once. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that is being declared */
#define EACH(item, list)                                                                                 \
    for (__typeof__(*(list).items) item, *item##_end, *item##_at = ({                                    \
             __auto_type item##_list = (list);                                                           \
             item##_end = item##_list.count ? item##_list.items + item##_list.count : item##_list.items; \
             item##_list.items;                                                                          \
         });                                                                                             \
         item##_at != item##_end && (item = *item##_at, true); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef LIST(const char *) Names;

#endif
