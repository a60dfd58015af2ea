/* Implements maps.h, with a fixture for the cache. */
#include "maps.h"

#include "table.h"

#include <stdio.h>
#include <testkit/fixture.h>
#include <unistd.h>

typedef struct Node {
    struct Node *next;
    int value;
    char key[];
} Node;

struct Tree {
    Node *nodes;
    size_t count, removals;
};

struct Cursor {
    const Node *node;
};

static int compare(const char *left, const char *right) {
    if (fault("prefix") && *left && *right && strncmp(left, right, strlen(right)) == 0) return 0;
    if (fault("short-first") && strlen(left) != strlen(right)) return strlen(left) < strlen(right) ? -1 : 1;
    return strcmp(left, right);
}

static Node **lower_bound(Tree *tree, const char *key) {
    Node **link = &tree->nodes;
    while (*link && compare((*link)->key, key) < 0) link = &(*link)->next;
    return link;
}

static Node *find(Tree *tree, const char *key) {
    Node *node = *lower_bound(tree, key);
    return node && compare(node->key, key) == 0 ? node : NULL;
}

Tree *tree_new(void) { return calloc(1, sizeof(Tree)); }

void tree_free(Tree *tree) {
    tree_clear(tree);
    free(tree);
}

int tree_add(Tree *tree, const char *key, int value) {
    if (find(tree, key)) return -EEXIST;
    Node *node = malloc(sizeof *node + strlen(key) + 1), **link = lower_bound(tree, key);
    if (!node) return -ENOMEM;
    *node = (Node){*link, value};
    memcpy(node->key, key, strlen(key) + 1);
    *link = node;
    tree->count++;
    return 0;
}

int tree_put(Tree *tree, const char *key, int value) {
    if (fault("removes-before-allocating")) tree_del(tree, key);
    Node *node = find(tree, key);
    if (!node) return tree_add(tree, key, value);
    node->value = value;
    return 0;
}

int tree_get(Tree *tree, const char *key, int *value) {
    const Node *node = find(tree, key);
    if (node) *value = node->value;
    return node ? 0 : -ENOENT;
}

bool tree_has(Tree *tree, const char *key) { return find(tree, key); }

int tree_del(Tree *tree, const char *key) {
    Node **link = lower_bound(tree, key), *node = *link;
    if (!find(tree, key)) return -ENOENT;
    if (node->next && fault("crash")) abort();
    while (node->next && fault("hang")) pause();
    *link = node->next;
    tree->count -= !(node->next && fault("miscount"));
    tree->removals++;
    if (!(node->next && fault("leak"))) free(node);
    return 0;
}

size_t tree_count(Tree *tree) { return fault("narrow-count") ? tree->count % 16 : tree->count; }

void tree_clear(Tree *tree) {
    for (Node *node; (node = tree->nodes); free(node)) tree->nodes = node->next;
    tree->count = 0;
}

void tree_each(Tree *tree, void (*visit)(const char *key, int value, void *cookie), void *cookie) {
    for (const Node *node = tree->nodes; node; node = node->next)
        if (node->next || !tree->removals || !fault("each-drops-last")) visit(node->key, node->value, cookie);
}

int tree_seek(Tree *tree, const char *from, Cursor **cursor, const char **key, int *value) {
    const Node *node = *lower_bound(tree, from);
    if (node && *from && find(tree, from) && fault("seek-skips-equal")) node = node->next;
    *cursor = malloc(sizeof **cursor);
    if (!*cursor) return -ENOMEM;
    (*cursor)->node = node;
    return tree_next(tree, *cursor, key, value);
}

int tree_next(Tree *tree, Cursor *cursor, const char **key, int *value) {
    if (!cursor->node) return 1;
    *key = cursor->node->key;
    *value = fault("cursor-keeps-value") ? tree->nodes->value : cursor->node->value;
    cursor->node = cursor->node->next;
    return 0;
}

void cursor_free(Cursor *cursor) { free(cursor); }

bool tree_is_sound(Tree *tree) {
    size_t count = 0;
    for (const Node *node = tree->nodes; node; node = node->next) count++;
    return count == tree->count;
}

struct Change {
    bool is_set[256];
    int values[256];
};

struct Ledger {
    Change committed, open;
    FILE *file;
};

Ledger *ledger_open(const char *path) {
    Ledger *ledger = calloc(1, sizeof *ledger);
    ledger->file = fopen(path, access(path, F_OK) == 0 ? "r+" : "w+");
    if (fread(&ledger->committed, sizeof(Change), 1, ledger->file) == 1 && fault("reopen-revives"))
        for (size_t key = 0; key < 256; key++)
            ledger->committed.is_set[key] |= ledger->committed.values[key] != 0;
    return ledger;
}

void ledger_close(Ledger *ledger) {
    if (fseek(ledger->file, 0, SEEK_SET) != 0 ||
        fwrite(&ledger->committed, sizeof(Change), 1, ledger->file) != 1 || fclose(ledger->file) != 0)
        abort();
    free(ledger);
}

int ledger_begin(Ledger *ledger, Change **change) {
    ledger->open = ledger->committed;
    *change = &ledger->open;
    return 0;
}

int ledger_commit(Ledger *ledger, Change *change) {
    ledger->committed = *change;
    return 0;
}

void ledger_abort(Ledger *ledger, Change *change) {
    for (size_t key = 0; key < 256 && fault("abort-keeps-delete"); key++)
        ledger->committed.is_set[key] &= change->is_set[key];
}

int ledger_put(Ledger *ledger, Change *change, uint8_t key, int value) {
    (void)ledger;
    change->is_set[key] = true;
    change->values[key] = value;
    return 0;
}

int ledger_get(Ledger *ledger, Change *change, uint8_t key, int *value) {
    *value = (ledger->committed.is_set[key] && fault("reads-committed") ? &ledger->committed : change)
                 ->values[key];
    return change->is_set[key] ? 0 : -ENOENT;
}

int ledger_del(Ledger *ledger, Change *change, uint8_t key) {
    (void)ledger;
    bool was_set = change->is_set[key];
    change->is_set[key] = false;
    return was_set ? 0 : -ENOENT;
}

struct Ids {
    Table table;
    size_t width;
};

Ids *ids_new(void) {
    Ids *ids = calloc(1, sizeof *ids);
    ids->width = fault("half-key") ? 4 : 8;
    return ids;
}

void ids_free(Ids *ids) {
    table_clear(&ids->table);
    free(ids);
}

bool ids_add(Ids *ids, uint64_t id) {
    return !ids_has(ids, id) && !table_put(&ids->table, &id, ids->width, "", 0);
}

bool ids_has(Ids *ids, uint64_t id) { return table_get(&ids->table, &id, ids->width); }

bool ids_remove(Ids *ids, uint64_t id) { return table_del(&ids->table, &id, ids->width); }

size_t ids_count(Ids *ids) { return ids->table.count; }

Names *names_new(void) { return table_new(); }

void names_free(Names *names) { table_free(names); }

void names_put(Names *names, const char *name, int value) {
    table_put(names, TEXT(name), &value, sizeof value);
}

bool names_get(Names *names, const char *name, int *value) { return table_read(names, TEXT(name), value); }

void names_clear(Names *names) { table_clear(names); }

bool names_zero(Names *names, const char *name) {
    int value = 0;
    if (!names_get(names, name, &value)) return false;
    names_put(names, name, fault("only-halves") ? value / 2 : 0);
    return true;
}

size_t names_most(Names *names) { return names->count; }

enum { WAYS = 3 };

struct Cache {
    struct Way {
        bool is_used;
        int key, value;
    } ways[WAYS];
    unsigned turn;
};

static struct Way *way_of(Cache *cache, int key) {
    for (struct Way *way = cache->ways; way < cache->ways + WAYS; way++)
        if (way->is_used && way->key == key) return way;
    return NULL;
}

Cache *cache_new(void) { return calloc(1, sizeof(Cache)); }

void cache_free(Cache *cache) { free(cache); }

void cache_put(Cache *cache, int key, int value) {
    struct Way *way = way_of(cache, key);
    if (!way) way = &cache->ways[cache->turn++ % WAYS];
    if (way->is_used && way->key != key && fault("evicts-key-alone")) value = way->value;
    *way = (struct Way){true, key, value};
}

bool cache_get(Cache *cache, int key, int *value) {
    const struct Way *way = way_of(cache, key);
    if (way) *value = way->value;
    return way;
}

void cache_forget(Cache *cache, int key) {
    struct Way *way = way_of(cache, key);
    if (way) way->is_used = false;
}

void cache_sweep(Cache *cache) {
    if (fault("sweep-revives")) cache->ways[0].is_used = cache->turn;
}

void cache_age(Cache *cache) {
    if (fault("age-halves")) cache->ways[0].value /= 2;
    cache->ways[1].is_used = false;
}

int cache_used(Cache *cache) {
    if (fault("uses-turns")) return (int)cache->turn;
    return cache->ways[0].is_used + cache->ways[1].is_used + cache->ways[2].is_used;
}

TK_HOOK(Cache, advance, Cache *) { cache_age(*self); }

TK_ACTION(Cache, sweep, Cache *) { cache_sweep(*self); }

static bool is_overfull(tk_test *t, void *cache) {
    (void)t;
    return cache_used(cache) > WAYS;
}

TK_HOOK(Cache, laws, Cache *) { tk_never(t, is_overfull, *self); }
