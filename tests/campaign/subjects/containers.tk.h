/* A set that is walked in an order which $FAULT may reverse, and a stack that aborts when it is misused. */
#include <stdlib.h>
#include <string.h>

struct bag {
    int items[8], count, is_open;
};

static inline int has(const char *fault) { return getenv("FAULT") && !strcmp(getenv("FAULT"), fault); }

static inline int bag_open(struct bag *bag) { return has("unconstructed") ? -1 : bag->count; }

static inline void bag_start(struct bag *bag) { bag->is_open = 1; }

static inline void bag_push(struct bag *bag, int item) {
    if (!bag->is_open || bag->count == 8) abort();
    bag->items[bag->count++] = item;
}

static inline int bag_pop(struct bag *bag) {
    if (!bag->count) abort();
    return bag->items[--bag->count];
}

static inline void bag_put(struct bag *bag, int key) {
    for (int i = 0; i < bag->count; i++)
        if (bag->items[i] == key) return;
    bag->items[bag->count++] = key;
}

static inline void bag_each(struct bag *bag, int (*visit)(int key, void *cookie), void *cookie) {
    for (int i = 0; i < bag->count; i++)
        if (!visit(bag->items[has("reversed") ? bag->count - 1 - i : i] ^ (i && has("entry")), cookie))
            return;
}

//testkit:interface set model=set self=(struct bag) key=int
//testkit:subject plain bag_open(&$self)
//testkit:op put bag_put(&$self, $key)
//testkit:op each bag_each(&$self, $cb, $ud)

//testkit:interface stack model=stack self=(struct bag) val=int
//testkit:subject plain bag_open(&$self)
//testkit:op other bag_start(&$self); name start
//testkit:op push bag_push(&$self, $val); order-after start
//testkit:op pop $out = bag_pop(&$self)
//testkit:op other abort(); name panic; skip campaign "it ends the program"
