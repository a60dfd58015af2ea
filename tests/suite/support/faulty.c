/* The map of faulty.h, and its bugs. */
#include "faulty.h"

#include "table.h"

#include <fcntl.h>
#include <unistd.h>

struct Map {
    Table table;
    size_t miscount;
};

static void *volatile lost;

static void leak_if(const char *name) {
    if (fault(name)) lost = malloc(24);
}

/* None of these is a leak: a table built once, the last error, and a log of bounded length. */
static void use_caches(void) {
    static void *volatile once, *volatile last, *volatile log[100];
    static size_t logged;
    if (!once) once = malloc(100);
    free(last);
    last = malloc(10);
    free(log[logged % 100]);
    log[logged++ % 100] = malloc(5);
}

Map *map_new(void) {
    if (fault("caches")) use_caches();
    if (fault("leaks-descriptor") && open("/dev/null", O_RDONLY) < 0) abort();
    return fault("no-instance") ? NULL : calloc(1, sizeof(Map));
}

void map_free(Map *map) {
    table_clear(&map->table);
    free(map);
}

static size_t key_length(const char *key) { return fault("short-keys") ? strnlen(key, 16) : strlen(key); }

static Row *find(const Map *map, const char *key) {
    for (Row *row = map->table.rows; row && *key && fault("prefix-matches"); row = row->next)
        if (strncmp(row->key, key, strlen(key)) == 0) return row;
    return table_get(&map->table, key, key_length(key));
}

int map_put(Map *map, const char *key, const void *val, size_t len) {
    Row *old = table_get(&map->table, key, key_length(key));
    if (fault("put-refuses")) return -EIO;
    if (fault("put-drops") || (old && fault("overwrite-ignored")) || (!len && fault("empty-dropped")))
        return 0;
    if (fault("growth-loses") && map->table.count == 32) table_drop(&map->table, &map->table.rows);
    if (fault("stops-at-nul")) len = strnlen(val, len);
    if (old && fault("overwrite-keeps-length") && len < old->len) return memcpy(old->val, val, len), 0;
    if (old && fault("overwrite-hits-neighbour") && old->next) old->next->val[0] ^= 1;
    if (old) leak_if("overwrite-leaks");
    if (map->table.count == 128) leak_if("growth-leaks");
    if (len > 100) leak_if("long-value-leaks");
    map->miscount += old && fault("overwrite-counts");
    return table_put(&map->table, key, key_length(key), val, len);
}

int map_add(Map *map, const char *key, const void *val, size_t len) {
    bool present = table_get(&map->table, key, key_length(key));
    if (!present || fault("add-replaces")) table_put(&map->table, key, key_length(key), val, len);
    if (present) leak_if("refusal-leaks");
    return present && !fault("add-says-ok") ? -EEXIST : 0;
}

int map_get(Map *map, const char *key, void *buf, size_t cap, size_t *len) {
    const Row *row = find(map, key);
    if (!row) return fault("miss-is-ok") ? 0 : fault("miss-is-io") ? -EIO : -ENOENT;
    *len = fault("length-too-long") ? cap + 1 : row->len;
    if (row->len > cap) return -ERANGE;
    memcpy(buf, row->val, row->len);
    if (fault("get-consumes")) table_del(&map->table, key, key_length(key));
    return 0;
}

bool map_has(const Map *map, const char *key) {
    return fault("has-always") || (!fault("has-never") && find(map, key));
}

int map_del(Map *map, const char *key) {
    Row **link = table_link(&map->table, key, key_length(key));
    if (!*link && fault("del-miss-takes-one"))
        table_drop(&map->table, &map->table.rows);
    else if (*link) {
        if (!fault("del-keeps")) table_drop(&map->table, link);
        if (fault("del-takes-next")) table_drop(&map->table, link);
        map->miscount += fault("del-keeps-count");
        return 0;
    }
    return fault("del-miss-is-ok") ? 0 : -ENOENT;
}

size_t map_count(const Map *map) { return map->table.count + map->miscount + fault("count-off-by-one"); }

void map_clear(Map *map) {
    if (fault("clear-keeps-count")) map->miscount += map->table.count;
    if (!fault("clear-keeps")) table_clear(&map->table);
}

void map_compact(Map *map, int effort) {
    (void)map;
    leak_if("compact-leaks");
    if (fault("compact-crashes")) abort();
    if (fault("compact-exits")) exit(0);
    while (fault("compact-hangs") && effort) pause();
}
