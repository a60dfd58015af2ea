/* A subject seen as a map, beside a list of what it should hold. */
#ifndef TK_SUITE_MAP_H
#define TK_SUITE_MAP_H

#include "subject/instance.h"

typedef enum tk_presence {
    TK_ABSENT,
    TK_PRESENT,
    TK_EVICTABLE, /* a cache may have dropped it */
    TK_REFUSED,   /* the subject would not take it, so it is not asked about again */
} tk_presence;

typedef struct tk_entry {
    const void *key, *value; /* a set has no values */
    tk_presence presence;
    bool unusual; /* a boundary value or a relative, which a subject may refuse */
} tk_entry;

enum { TK_MAP_MOST_ENTRIES = 512 };

typedef struct tk_map {
    tk_instance *instance;
    tk_origin origin; /* where failures are reported */
    /* What the instance offers; each may be NULL. The check's own method comes before others of its kind. */
    const tk_method *writer, *reader, *asker, *deleter, *counter, *clearer;
    const tk_role *key_role, *value_role;
    const tk_field *key_field; /* where the key lives inside the value */
    tk_entry entries[TK_MAP_MOST_ENTRIES];
    size_t count;
} tk_map;

/* The map that `method` works on. It lives as long as the instance. */
tk_map *tk_map_view(tk_instance *instance, const tk_method *method, const tk_method *partner);

/* The same for a check, which is skipped unless the instance offers its method and a writer. */
tk_map *tk_map_for_check(tk_instance *instance, const tk_check *check);

/* A new absent entry, for an ordinary key or for this unusual one. NULL if there is no new key to be had. */
tk_entry *tk_map_plain_entry(tk_map *map);
tk_entry *tk_map_unusual_entry(tk_map *map, const void *key);

/* An ordinary value for the entry, other than the one it has if the type allows; `edge`, fitted to it. */
const void *tk_map_value_for(tk_map *map, const tk_entry *entry, void *edge);

/* Writes, and fails the test unless the subject accepts. Returns false where a refusal is its right. */
bool tk_map_write(tk_map *map, tk_entry *entry, const void *value);

/* Writes up to `count` new ordinary entries. Returns the last that was accepted, or NULL. */
tk_entry *tk_map_fill(tk_map *map, size_t count);

/* How many entries make a table grow several times, or a cache evict. */
size_t tk_map_many(const tk_map *map);

/* Visits new entries: ordinary keys with a boundary value, then boundary keys and the relatives of those and
 * of the first key. */
void tk_map_each_unusual(tk_map *map, void (*visit)(tk_map *map, tk_entry *entry, void *edge));

void tk_map_delete(tk_map *map, tk_entry *entry);

/* Whether `status` from `method` says that a key is not there, or that it already is. */
bool tk_map_is_class(const tk_method *method, tk_status status, tk_status wanted);

/* These fail the test where the subject and the list disagree. `after` ends the message, as in "after del".
 */
void tk_map_expect(tk_map *map, tk_entry *entry, const char *after);
void tk_map_expect_all(tk_map *map, const char *after);
void tk_map_expect_count(tk_map *map, const char *after);

/* The entry's key as C, valid as long as the instance. */
const char *tk_map_key_text(tk_map *map, const tk_entry *entry);

#endif
