/* Describes styles.h as one interface for each style. */
#include "styles.h"

//testkit:interface Counted model=queue self=(Box *)

//testkit:subject ring $self = box_new(101, true)
//testkit:subject tiny $self = box_new(2, true)
//testkit:subject linear $self = box_new(101, false)
//testkit:op free box_free
//testkit:op push box_write; allocs 0
//testkit:op pop box_read; allocs 0
//testkit:op skip box_skip; allocs 0

//testkit:interface Trickle model=queue self=(Box *)

//testkit:subject ring $self = box_new(101, true)
//testkit:op free box_free
//testkit:op push box_trickle; allocs 0
//testkit:op skip box_must_drop; allocs 0

//testkit:interface Whole model=queue self=(Box *)

//testkit:subject tiny $self = box_new(1, true)
//testkit:subject linear $self = box_new(101, false)
//testkit:op free box_free
//testkit:op push box_put; allocs 0
//testkit:op skip box_must_drop; allocs 0

//testkit:interface Blind model=queue self=(Box *)

//testkit:subject ring $self = box_new(8, true)
//testkit:op free box_free
//testkit:op push box_must_put; allocs 0
//testkit:op skip box_must_drop; allocs 0

//testkit:interface Spaced model=queue self=(Box *)

//testkit:subject one $self = box_new(1, true)
//testkit:subject linear $self = box_new(9, false)
//testkit:op free box_free
//testkit:op push box_must_push; allocs 0
//testkit:op pop box_must_pop; allocs 0
//testkit:op space box_space

//testkit:interface Pool model=allocator self=(Box *)

//testkit:subject small $self = box_new(600, true)
//testkit:op free box_free
//testkit:op alloc box_alloc; allocs 1
//testkit:op realloc $blk = box_realloc($self, $blk, $blk.len, $n); allocs 1
//testkit:op release box_release; allocs 0

//testkit:interface Ledger model=map self=(Box *)

//testkit:subject plain $self = box_new(0, true)
//testkit:op free box_free
//testkit:op begin box_begin; allocs 0
//testkit:op commit box_commit; order-after begin; allocs 0
//testkit:op put box_set; order-after begin; allocs 0
//testkit:op get box_get
//testkit:op del box_del; allocs 0
//testkit:op clear box_clear; allocs 0

//testkit:interface Lock self=(Box *)

//testkit:subject plain $self = box_new(10, true)
//testkit:op free box_free
//testkit:op other box_begin; name lock; lease unlock; status ok=0 busy=-EBUSY
//testkit:op other box_commit; name unlock; order-after lock; allocs 0
//testkit:op other box_spend; name spend; allocs 0
//testkit:op other box_touch; name touch; mutator; concurrent

//testkit:interface Blocks model=blockdev self=(Box *)
//testkit:domain val len=32..64 align=16
//testkit:domain off range=0..3

//testkit:subject disk $self = box_new(4, true)
//testkit:op free box_free
//testkit:op read box_load($self, $off, $out.ptr, $n); allocs 0
//testkit:op write box_store($self, $off, $val.ptr, $n); allocs 0

//testkit:interface File model=file self=(Box *)

//testkit:subject plain $self = box_new(4, true)
//testkit:op free box_free
//testkit:op write box_write_at; allocs 0

//testkit:interface Vague model=blockdev self=(Box *)

//testkit:subject disk $self = box_new(0, true)
//testkit:op free box_free
//testkit:op write box_store($self, $off, $val.ptr, 1); allocs 0

//testkit:interface Pairs model=queue self=(Box *)

//testkit:subject ring $self = box_new(9, true)
//testkit:op free box_free
//testkit:op push box_must_push; allocs 0
//testkit:op skip box_must_drop; domain n range=2..2; allocs 0
//testkit:op space box_space

//testkit:interface Sampled model=allocator self=(Box *)

//testkit:subject small $self = box_new(600, true)
//testkit:op free box_free
//testkit:op alloc box_alloc; sample box_size; allocs 1
//testkit:op realloc $blk = box_realloc($self, $blk, $blk.len, $n); domain n oneof=24,200; allocs 1
//testkit:op release box_release; allocs 0
