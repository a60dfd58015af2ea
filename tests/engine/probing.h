/* Tables that probe linearly, in probing.c. With $FAULT set, a delete leaves no tombstone. */
#include <stdbool.h>
#include <stddef.h>

typedef struct Probing Probing;

Probing *probing_new(void);
bool probing_put(Probing *table, const void *key, size_t size, int value);
bool probing_get(Probing *table, const void *key, size_t size, int *value);
bool probing_del(Probing *table, const void *key, size_t size);
void probing_free(Probing *table);

//testkit:interface Numbers model=map self=(Probing *) key=int val=int
//testkit:subject probing $self = probing_new()
//testkit:op free probing_free($self)
//testkit:op put probing_put($self, &$key, sizeof $key, $val); status ok=true full=false
//testkit:op get probing_get($self, &$key, sizeof $key, &$out); status ok=true miss=false
//testkit:op del probing_del($self, &$key, sizeof $key); status ok=true miss=false

//testkit:interface Words model=map self=(Probing *) key=cstr val=int
//testkit:subject probing $self = probing_new()
//testkit:op free probing_free($self)
//testkit:op put probing_put($self, $key, $key.len, $val); status ok=true full=false
//testkit:op get probing_get($self, $key, $key.len, &$out); status ok=true miss=false
//testkit:op del probing_del($self, $key, $key.len); status ok=true miss=false
