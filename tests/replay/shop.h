/* Interfaces to record, replay and compare. $FAULT plants a fault in each one's second subject. */
#ifndef SHOP_H
#define SHOP_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Store Store;

//testkit:interface Store model=map
//testkit:status ok=0 miss=-ENOENT small=-ERANGE nomem=-ENOMEM
//testkit:search cases=50 steps=60
struct Store {
    //testkit:op put
    int (*put)(Store *self, const char *key, const void *val, size_t val_len);
    //testkit:op get
    int (*get)(Store *self, const char *key, void *buf, size_t cap, size_t *len);
    //testkit:op del
    int (*del)(Store *self, const char *key);
    //testkit:op count
    size_t (*count)(Store *self);
    //testkit:op each
    void (*each)(Store *self, int (*visit)(void *cookie, const char *key), void *cookie);
    //testkit:op free
    void (*close)(Store *self);
};

Store *store_old(void);   //testkit:subject old
Store *store_new(void);   //testkit:subject new
Store *store_third(void); //testkit:subject third

typedef enum { DRAFT, PAID } State;

typedef struct {
    char card[24];
    uint64_t cents;
    int8_t priority;
    State state;
    bool is_gift;
    double weight;
} Order;

typedef struct {
    uint32_t id;
    int64_t made_at;
    double total;
    int codes[3];
    Order order;
} Receipt;

//testkit:interface Till
//testkit:status ok=0 miss=1 full=2
//testkit:search cases=50 steps=60
//testkit:equivalent id id; equivalent made_at timestamp; equivalent total relative=1e-9; equivalent codes unordered
//testkit:redact card
typedef struct Till Till;

Till *till_old(void); //testkit:subject old
Till *till_new(void); //testkit:subject new

//testkit:op other till_ring($self, &$in, &$out); name ring; shape Writer
int till_ring(Till *till, const Order *order, Receipt *receipt);
//testkit:op other till_find($self, $key, &$out); name find; shape Reader; equivalent key id
int till_find(Till *till, uint32_t id, Receipt *receipt);
//testkit:op free
void till_free(Till *till);

//testkit:interface Pool model=allocator
//testkit:search cases=25 steps=40
typedef struct Pool Pool;

Pool *pool_old(void); //testkit:subject old
Pool *pool_new(void); //testkit:subject new

void *pool_take(Pool *pool, size_t size); //testkit:op alloc; domain n range=1..SIZE_MAX
//testkit:op realloc
void *pool_resize(Pool *pool, void *block, size_t size);
void pool_give(Pool *pool, void *block); //testkit:op release
void pool_free(Pool *pool);              //testkit:op free

#endif
