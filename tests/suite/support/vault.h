/* A plugin with every lifecycle promise. It keeps them all, unless $FAULT names a way to break one. */
#ifndef VAULT_H
#define VAULT_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VAULT_VERSION = 3, VAULT_ENTRIES = 256, VAULT_DELIVERIES = 8 };

/* The whole of its file. Before version 3 values were stored negated. */
typedef struct {
    int version, count;
    struct {
        int key, value;
    } entries[VAULT_ENTRIES];
    int64_t clock, due[VAULT_DELIVERIES];
} VaultData;

typedef struct Vault Vault;

//testkit:interface Vault model=map
//testkit:status ok=0 miss=-ENOENT full=-ENOSPC
//testkit:domain val range=1..1000
//testkit:exports vault_create vault_extra
//testkit:versions old=1,2 current=VAULT_VERSION future=4
//testkit:confined; background
struct Vault {
    int (*init)(Vault *self);     //testkit:phase init
    int (*start)(Vault *self);    //testkit:phase start
    int (*stop)(Vault *self);     //testkit:phase stop
    void (*destroy)(Vault *self); //testkit:op free
    //testkit:op put; operation vault.put; clean-failure; order-after start else=-ENOTCONN
    int (*put)(Vault *self, int key, int value);
    int (*get)(Vault *self, int key, int *value); //testkit:op get; operation
    int (*del)(Vault *self, int key);             //testkit:op del; operation
    size_t (*count)(Vault *self);                 //testkit:op count
    int (*clear)(Vault *self);                    //testkit:op clear
    int (*reset)(Vault *self);                    //testkit:resets
    int (*compact)(Vault *self);
};

/* What the fixture needs beside the interface. */
typedef struct {
    int (*import)(Vault *self, const int *values, size_t count);
    void (*advance)(Vault *self, int64_t duration);
    void (*schedule)(Vault *self, int number, int64_t delay);
    const VaultData *(*data)(Vault *self);
    const char *(*directory)(Vault *self);
    bool disk_is_full, delivered[VAULT_DELIVERIES];
    _Atomic int jobs;
} VaultControl;

#endif
