/* Maps of each kind, in maps.c. $FAULT plants a fault. */
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

//testkit:interface Tree model=ordered-map key=cstr val=int
//testkit:status ok=0 miss=-ENOENT exists=-EEXIST end=1 nomem=-ENOMEM
//testkit:invariant "the count is that of the nodes" fn=tree_is_sound
//testkit:search cases=150 steps=400 depth=3
typedef struct Tree Tree;
typedef struct Cursor Cursor;

//testkit:subject listed
Tree *tree_new(void);
//testkit:op free
void tree_free(Tree *tree);
//testkit:op put; atomic; weight 7
int tree_put(Tree *tree, const char *key, int value);
//testkit:op add
int tree_add(Tree *tree, const char *key, int value);
//testkit:op get
int tree_get(Tree *tree, const char *key, int *value);
//testkit:op has; weight 0
bool tree_has(Tree *tree, const char *key);
//testkit:op del
int tree_del(Tree *tree, const char *key);
//testkit:op count
size_t tree_count(Tree *tree);
//testkit:op clear
void tree_clear(Tree *tree);
//testkit:op each tree_each($self, $cb, $ud)
void tree_each(Tree *tree, void (*visit)(const char *key, int value, void *cookie), void *cookie);
//testkit:op first tree_seek($self, "", &$h, &$out, &$out2); name first; borrowed next-write; owned cursor_free h
int tree_first(Tree *tree);
//testkit:op seek tree_seek($self, $key, &$h, &$out, &$out2); borrowed next-write; owned cursor_free h
int tree_seek(Tree *tree, const char *from, Cursor **cursor, const char **key, int *value);
//testkit:op next tree_next($self, $h, &$out, &$out2); borrowed next-write
int tree_next(Tree *tree, Cursor *cursor, const char **key, int *value);
void cursor_free(Cursor *cursor);
bool tree_is_sound(Tree *tree);

//testkit:interface Ledger model=map
//testkit:status ok=0 miss=-ENOENT
//testkit:search cases=150 steps=200 depth=3
typedef struct Ledger Ledger;
typedef struct Change Change;

//testkit:subject filed $self = ledger_open($tmpfile); durable
Ledger *ledger_open(const char *path);
//testkit:op free
void ledger_close(Ledger *ledger);
//testkit:op begin ledger_begin($self, &$h)
int ledger_begin(Ledger *ledger, Change **change);
//testkit:op commit ledger_commit($self, $h)
int ledger_commit(Ledger *ledger, Change *change);
//testkit:op abort ledger_abort($self, $h)
void ledger_abort(Ledger *ledger, Change *change);
//testkit:op put ledger_put($self, $h, $key, $val)
int ledger_put(Ledger *ledger, Change *change, uint8_t key, int value);
//testkit:op get ledger_get($self, $h, $key, &$out)
int ledger_get(Ledger *ledger, Change *change, uint8_t key, int *value);
//testkit:op del ledger_del($self, $h, $key)
int ledger_del(Ledger *ledger, Change *change, uint8_t key);

//testkit:interface Ids model=set
//testkit:search cases=150 steps=400 depth=4
typedef struct Ids Ids;

//testkit:subject listed
Ids *ids_new(void);
//testkit:op free
void ids_free(Ids *ids);
//testkit:op add
bool ids_add(Ids *ids, uint64_t id);
//testkit:op has
bool ids_has(Ids *ids, uint64_t id);
//testkit:op del
bool ids_remove(Ids *ids, uint64_t id);
//testkit:op count
size_t ids_count(Ids *ids);

//testkit:interface Names model=map
//testkit:search cases=100 steps=400
typedef struct Table Names;

//testkit:subject listed
Names *names_new(void);
//testkit:op free
void names_free(Names *names);
//testkit:op put
void names_put(Names *names, const char *name, int value);
//testkit:op get
bool names_get(Names *names, const char *name, int *value);
//testkit:op clear
void names_clear(Names *names);
//testkit:idempotent
bool names_zero(Names *names, const char *name);
//testkit:monotonic
size_t names_most(Names *names);

//testkit:interface Cache model=cache
//testkit:search cases=150 steps=400 depth=3
typedef struct Cache Cache;

//testkit:subject small
Cache *cache_new(void);
//testkit:op free
void cache_free(Cache *cache);
//testkit:op put
void cache_put(Cache *cache, int key, int value);
//testkit:op get
bool cache_get(Cache *cache, int key, int *value);
//testkit:op del; absent ok
void cache_forget(Cache *cache, int key);
//testkit:skip model "the fixture calls it"
void cache_sweep(Cache *cache);
//testkit:skip model "the fixture calls it"
void cache_age(Cache *cache);
//testkit:skip model "the fixture calls it"
int cache_used(Cache *cache);
