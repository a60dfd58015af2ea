/* The maps, the set and the cache of threaded.h, over one list. */
#include "threaded.h"
#include "guard.h"

#include <unistd.h>

typedef struct node {
    struct node *next;
    int key, val;
} node;

struct Table {
    guard lock;
    node *first;
    size_t count, limit;
    atomic_size_t reads, writers;
};

static void *sleep_for_good(void *unused) {
    for (;;) pause();
    return unused;
}

static void *sleep_briefly(void *unused) {
    usleep(200000);
    return unused;
}

static void start_detached(void *(*routine)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, routine, NULL) == 0) pthread_detach(thread);
}

Map *map_new(void) {
    static unsigned pooled;
    Map *map = calloc(1, sizeof *map);
    if (!map) return NULL;
    guard_init(&map->lock);
    if (habit("leaks-thread") || (habit("grows-pool") && pooled++ < 64)) start_detached(sleep_for_good);
    if (habit("ends-thread-late")) start_detached(sleep_briefly);
    return map;
}

static node **find(Map *map, int key) {
    node **at = &map->first;
    while (*at && (*at)->key != key) at = &(*at)->next;
    return at;
}

static void drop(Map *map, node **at) {
    node *dropped = *at;
    *at = dropped->next;
    free(dropped);
    gap(&map->lock, "counts-late");
    map->count--;
}

static int insert(Map *map, int key, int val) {
    node *added = malloc(sizeof *added);
    if (!added) return NOMEM;
    if (map->limit && map->count == map->limit) drop(map, &map->first);
    node **end = &map->first;
    while (*end) end = &(*end)->next;
    *added = (node){NULL, key, val};
    *end = added;
    if (++map->count == 7 && habit("hides-while-growing")) {
        node *all = map->first;
        map->first = NULL;
        gap(&map->lock, "hides-while-growing");
        for (end = &map->first; *end;) end = &(*end)->next;
        *end = all;
    }
    return OK;
}

int map_put(Map *map, int key, int val) {
    static atomic_uint puts;
    enter(&map->lock);
    node **at = find(map, key);
    if (habit("refuses") && ++puts % 5 == 0) {
        if (*at && puts % 2) drop(map, at);
        return leave(&map->lock, puts % 2 ? NOMEM : FULL);
    }
    if (*at && habit("replaces-in-two-steps")) {
        drop(map, at);
        gap(&map->lock, "replaces-in-two-steps");
        at = find(map, key);
    }
    if (!*at) return leave(&map->lock, insert(map, key, val));
    if (!habit("never-replaces")) (*at)->val = val;
    return leave(&map->lock, OK);
}

int map_add(Map *map, int key, int val) {
    if (habit("adds-under-read-lock"))
        enter_to_read(&map->lock);
    else
        enter(&map->lock);
    if (*find(map, key)) return leave(&map->lock, EXISTS);
    gap(&map->lock, "adds-after-looking");
    return leave(&map->lock, insert(map, key, val));
}

int map_get(Map *map, int key, int *val) {
    enter_to_read(&map->lock);
    node *found = *find(map, key);
    if (found) *val = found->val;
    if (found && habit("writes-back")) {
        gap(&map->lock, "writes-back");
        if ((found = *find(map, key))) found->val = *val;
        return leave(&map->lock, OK);
    }
    return leave(&map->lock, found ? OK : MISS);
}

int map_del(Map *map, int key) {
    enter(&map->lock);
    if (!*find(map, key)) return leave(&map->lock, MISS);
    drop(map, find(map, key));
    return leave(&map->lock, OK);
}

size_t map_count(Map *map) {
    enter_to_read(&map->lock);
    return (size_t)leave(&map->lock, (int)map->count + habit("counts-one-more"));
}

void map_clear(Map *map) {
    enter(&map->lock);
    while (map->first) {
        drop(map, &map->first);
        gap(&map->lock, "clears-one-by-one");
    }
    leave(&map->lock, OK);
}

void map_free(Map *map) {
    map_clear(map);
    free(map);
}

Tally *tally_new(void) { return (Tally *)map_new(); }
int tally_put(Tally *tally, int key, int val) { return map_put((Map *)tally, key, val); }
size_t tally_reads(const Tally *tally) { return ((const Map *)tally)->reads; }
void tally_free(Tally *tally) { map_free((Map *)tally); }

int tally_get(Tally *tally, int key, int *val) {
    int status = map_get((Map *)tally, key, val);
    ((Map *)tally)->reads++;
    return status;
}

void tally_bump(Tally *tally, int key) {
    Map *map = (Map *)tally;
    enter(&map->lock);
    node *found = *find(map, key);
    int val = found ? found->val : 0;
    gap(&map->lock, "bumps-in-two-steps");
    if (found) found->val = val + 1;
    leave(&map->lock, OK);
}

Set *set_new(void) { return (Set *)map_new(); }
bool set_add(Set *set, int key) { return map_add((Map *)set, key, 0) == OK; }
bool set_has(Set *set, int key) { return map_get((Map *)set, key, &(int){0}) == OK; }
void set_del(Set *set, int key) { map_del((Map *)set, key); }
size_t set_count(Set *set) { return map_count((Map *)set); }
void set_free(Set *set) { map_free((Map *)set); }

Cache *cache_new(void) {
    Map *map = map_new();
    if (map) map->limit = 2;
    return (Cache *)map;
}

int cache_put(Cache *cache, int key, int val) { return map_put((Map *)cache, key, val); }
int cache_get(Cache *cache, int key, int *val) { return map_get((Map *)cache, key, val); }
int cache_del(Cache *cache, int key) { return map_del((Map *)cache, key); }
size_t cache_count(Cache *cache) { return map_count((Map *)cache); }
void cache_free(Cache *cache) { map_free((Map *)cache); }

const int *cache_find(Cache *cache, int key) {
    Map *map = (Map *)cache;
    enter(&map->lock);
    node *found = *find(map, key);
    leave(&map->lock, OK);
    return found ? &found->val : NULL;
}

Lagging *lagging_new(void) { return (Lagging *)map_new(); }
int lagging_put(Lagging *lagging, int key, int val) { return map_put((Map *)lagging, key, val); }
int lagging_get(Lagging *lagging, int key, int *val) { return map_get((Map *)lagging, key, val); }
void lagging_free(Lagging *lagging) { map_free((Map *)lagging); }

Index *index_new(void) { return (Index *)map_new(); }
void index_free(Index *index) { map_free((Map *)index); }

int index_put(Index *index, int key, int val) {
    Map *map = (Map *)index;
    map->writers++;
    int status = map_put(map, key, val);
    map->writers--;
    return status;
}

int index_get(Index *index, int key, int *val) {
    if (((Map *)index)->writers) abort();
    return map_get((Map *)index, key, val);
}
