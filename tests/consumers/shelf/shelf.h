/* A small map for the consumer projects to test. */
#ifndef SHELF_H
#define SHELF_H

#include <stddef.h>

typedef struct Shelf Shelf;

/* testkit:interface Shelf model=map */
/* testkit:status ok=0 miss=-1 */
struct Shelf {
    /* testkit:op put */
    int (*put)(Shelf *self, unsigned char slot, int weight);
    /* testkit:op get */
    int (*get)(Shelf *self, unsigned char slot, int *weight);
#ifdef SHELF_COUNTS
    /* testkit:op count */
    size_t (*count)(Shelf *self);
#else
    size_t reserved;
#endif
    /* testkit:op free */
    void (*close)(Shelf *self);
};

/* testkit:subject plain */
Shelf *shelf_new(void);

#endif
