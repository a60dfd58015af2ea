/* Describes allocators.h as one interface for each style. */
#include "allocators.h"

//testkit:interface General model=allocator self=(Heap *)
//testkit:domain n range=0..SIZE_MAX
//testkit:domain blk align=16
//testkit:search cases=200 steps=400 depth=3

//testkit:subject heap $self = heap_new()
//testkit:op free heap_delete
//testkit:op alloc heap_alloc
//testkit:op alloc heap_calloc; name calloc
//testkit:op alloc heap_clean($self, $n); name clean; zeroed
//testkit:op alloc heap_aligned; name aligned
//testkit:op realloc heap_realloc
//testkit:op release heap_free
//testkit:op size heap_usable
//testkit:op clear heap_reset

//testkit:interface Sized model=allocator self=(Heap *)
//testkit:search cases=100 steps=300

//testkit:subject heap $self = heap_new()
//testkit:op free heap_delete
//testkit:op alloc heap_take
//testkit:op realloc heap_resize
//testkit:op release heap_give

//testkit:interface Texts model=allocator self=(Heap *)
//testkit:domain blk align=1
//testkit:search cases=100 steps=300

//testkit:subject heap $self = heap_new()
//testkit:op free heap_delete
//testkit:op alloc $out = heap_text($self, $n)

//testkit:interface Objects model=allocator self=(Heap *)

//testkit:subject heap $self = heap_new()
//testkit:op free heap_delete
//testkit:op alloc heap_text

//testkit:interface Slots model=allocator self=(Heap *)
//testkit:domain blk len=24..24
//testkit:search cases=100 steps=300

//testkit:subject heap $self = heap_new()
//testkit:op free heap_delete
//testkit:op alloc heap_slot
//testkit:op release heap_free

//testkit:interface System model=allocator
//testkit:search cases=100 steps=300

//testkit:op alloc system_alloc
//testkit:op realloc $out = system_realloc($blk, $n); status nomem=NULL
//testkit:op release system_free
