/* The tool's memory: a bump allocator, and the GLib objects that end with it. */
#include "support/pool.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 * 1024, HUGE_PAGE_SIZE = 2 * 1024 * 1024, SMALL_POOL_SIZE = 512 * 1024 };

typedef struct {
    GDestroyNotify destroy;
    gpointer object;
} Owned;

static GArray *owned;
static char *next;
static size_t room, total;

void pool_defer(GDestroyNotify destroy, gpointer object) {
    if (!owned) owned = g_array_new(false, false, sizeof(Owned));
    Owned entry = {destroy, object};
    g_array_append_val(owned, entry);
}

PoolMark pool_mark(void) { return (PoolMark){owned ? owned->len : 0, room, total, next}; }

void pool_rewind(PoolMark mark) {
    if (!owned) return;
    for (size_t i = owned->len; i-- > mark.owned;) {
        Owned entry = g_array_index(owned, Owned, i);
        entry.destroy(entry.object);
    }
    g_array_set_size(owned, (guint)mark.owned);
    room = mark.room, total = mark.total, next = mark.next;
}

void pool_release(void) {
    pool_rewind((PoolMark){0});
    if (owned) g_array_free(owned, true);
    owned = NULL;
}

void pool_prefault(void *start, size_t size) {
#ifdef MADV_POPULATE_WRITE
    size_t into_page = (uintptr_t)start % (size_t)getpagesize();
    (void)madvise((char *)start - into_page, size + into_page, MADV_POPULATE_WRITE);
#else
    (void)start, (void)size;
#endif
}

/* A fault for each small page would cost a large header more than all the work done in it. */
static G_GNUC_NO_INLINE void add_chunk(size_t size) {
    bool huge = total >= SMALL_POOL_SIZE;
    size_t unit = huge ? HUGE_PAGE_SIZE : CHUNK_SIZE;
    room = (size + unit - 1) / unit * unit;
    total += room;
    next = aligned_alloc(huge ? HUGE_PAGE_SIZE : alignof(max_align_t), room);
    if (!next) g_error("out of memory");
    if (huge) (void)madvise(next, room, MADV_HUGEPAGE);
    pool_prefault(next, room);
    pool_defer(free, next);
}

static void *reserve(size_t size) {
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > room) add_chunk(size);
    void *block = next;
    next += size;
    room -= size;
    return block;
}

void *pool_alloc(size_t size) { return memset(reserve(size), 0, size); }

void *pool_copy(const void *object, size_t size) { return memcpy(reserve(size), object, size); }

void *pool_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = MAX(4, count * 2);
    void *grown = pool_alloc(*capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

const char *pool_span(const char *start, size_t length) {
    return memcpy(pool_alloc(length + 1), start, length);
}

const char *pool_string(const char *text) { return pool_span(text, strlen(text)); }

const char *pool_take(char *text) {
    pool_defer(g_free, text);
    return text;
}

const char *pool_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_take(text);
}

static void free_text(gpointer text) { g_string_free(text, true); }

GString *pool_text(void) {
    GString *text = g_string_new(NULL);
    pool_defer(free_text, text);
    return text;
}

static void free_table(gpointer table) { g_hash_table_destroy(table); }

static GHashTable *keep_table(GHashTable *table) {
    pool_defer(free_table, table);
    return table;
}

GHashTable *pool_names(void) { return keep_table(g_hash_table_new(g_str_hash, g_str_equal)); }

GHashTable *pool_addresses(void) { return keep_table(g_hash_table_new(NULL, NULL)); }
