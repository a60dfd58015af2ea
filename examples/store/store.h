/* A store of byte strings under text keys. */
#ifndef STORE_H
#define STORE_H

#include <errno.h>
#include <stddef.h>

typedef struct Store Store;

//testkit:interface Store model=map
//testkit:status ok=0 miss=-ENOENT small=-ERANGE
struct Store {
    //testkit:op put
    int (*put)(Store *self, const char *key, const void *val, size_t val_len);
    //testkit:op get
    int (*get)(Store *self, const char *key, void *buf, size_t cap, size_t *len);
    //testkit:op del
    int (*del)(Store *self, const char *key);
    //testkit:op count
    size_t (*count)(Store *self);
    //testkit:op free
    void (*close)(Store *self);
};

//testkit:subject sorted
Store *store_sorted_new(void);

//testkit:subject hashed $self = store_hashed_new(64)
Store *store_hashed_new(size_t buckets);

#endif
