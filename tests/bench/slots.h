/* A map in an array, to record and to replay. */
#ifndef SLOTS_H
#define SLOTS_H

#include <stddef.h>

enum { SLOTS = 1021, SLOT_BYTES = 32 };

typedef struct Slots Slots;

//testkit:interface Slots model=map
//testkit:status ok=0 miss=1 small=2
//testkit:domain key range=0..1020; domain val len=1..32
struct Slots {
    int (*put)(Slots *self, unsigned key, const void *val, size_t val_len);    //testkit:op put
    int (*get)(Slots *self, unsigned key, void *buf, size_t cap, size_t *len); //testkit:op get
    void (*close)(Slots *self);                                                //testkit:op free
};

Slots *slots_new(void); //testkit:subject array

#endif
