/* Describes Concurrency Kit's ring: its functions for one producer and one consumer, and those for many. */
#include <ck_ring.h>

/* It holds one less than it has slots. */
enum { SLOTS = 8 };

typedef struct {
    ck_ring_t ring;
    ck_ring_buffer_t slots[SLOTS];
} Ring;

//testkit:interface spsc model=queue self=Ring val=(void *)
//testkit:search depth=6

//testkit:subject ring ck_ring_init(&$self.ring, SLOTS)

//testkit:op push  ck_ring_enqueue_spsc(&$self.ring, $self.slots, $val); concurrent spsc
//testkit:op pop   ck_ring_dequeue_spsc(&$self.ring, $self.slots, &$out); concurrent spsc
//testkit:op count ck_ring_size(&$self.ring)
//testkit:op space ck_ring_capacity(&$self.ring) - 1 - ck_ring_size(&$self.ring)

//testkit:interface mpmc model=queue self=Ring val=(void *)
//testkit:search depth=6

//testkit:subject ring ck_ring_init(&$self.ring, SLOTS)

//testkit:op push  ck_ring_enqueue_mpmc(&$self.ring, $self.slots, $val)
//testkit:op pop   ck_ring_dequeue_mpmc(&$self.ring, $self.slots, &$out)
//testkit:op count ck_ring_size(&$self.ring)
