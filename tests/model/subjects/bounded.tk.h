/* The ways in which bounded.h is used. */
#include "bounded.h"

//testkit:interface Table model=map self=(Rows *)
//testkit:search cases=100 steps=400 room=4
//testkit:subject it $self = rows_new(4)
//testkit:op free rows_free
//testkit:op put rows_put
//testkit:op get rows_get
//testkit:op del rows_del
//testkit:op other rows_compact; name compact; pure

//testkit:interface Large model=map self=(Rows *)
//testkit:search steps=2000
//testkit:subject it $self = rows_new(280)
//testkit:op free rows_free
//testkit:op put rows_put
//testkit:op get rows_get
//testkit:op clear rows_clear

//testkit:interface Recent model=cache self=(Rows *)
//testkit:search cases=100 steps=400 room=2
//testkit:subject it $self = rows_new(2)
//testkit:op free rows_free
//testkit:op put rows_cache
//testkit:op get rows_get

//testkit:interface Line model=queue self=(Rows *)
//testkit:search cases=100 steps=400 room=2
//testkit:subject it $self = rows_new(2)
//testkit:op free rows_free
//testkit:op push rows_push
//testkit:op pop rows_pop

//testkit:interface Heap model=allocator self=(Rows *)
//testkit:search cases=100 steps=400 room=512
//testkit:subject it $self = rows_new(512)
//testkit:op free rows_free
//testkit:op alloc rows_alloc
//testkit:op release rows_release

//testkit:interface Cleared model=map
//testkit:search cases=100 steps=400
//testkit:op put rows_put(rows_shared(), $key, $val)
//testkit:op get rows_get(rows_shared(), $key, &$out)
//testkit:op clear rows_clear(rows_shared())

//testkit:interface Deleted model=map
//testkit:search cases=100 steps=400
//testkit:op put rows_put(rows_shared(), $key, $val)
//testkit:op get rows_get(rows_shared(), $key, &$out)
//testkit:op del rows_del(rows_shared(), $key)

//testkit:interface Popped model=queue
//testkit:search cases=100 steps=400
//testkit:op push rows_push(rows_shared(), $val)
//testkit:op pop rows_pop(rows_shared(), &$out)

//testkit:interface Drained model=queue val=bytes
//testkit:search cases=100 steps=400
//testkit:op push rows_write(rows_shared(), $val.ptr, $val.len)
//testkit:op pop $out.len = rows_read(rows_shared(), $out.ptr, $out.cap)
//testkit:op count rows_count(rows_shared())

//testkit:interface Reset model=queue val=bytes
//testkit:search cases=100 steps=400
//testkit:op push rows_write(rows_shared(), $val.ptr, $val.len)
//testkit:op pop $out.len = rows_read(rows_shared(), $out.ptr, $out.cap)
//testkit:op clear rows_clear(rows_shared())

//testkit:interface Walked model=map self=(Rows *)
//testkit:search cases=100 steps=400
//testkit:subject it $self = rows_new(20)
//testkit:op free rows_free
//testkit:op put rows_put_copying; status ok=0 full=1 nomem=-1
//testkit:op get rows_get
//testkit:op each rows_each

//testkit:interface Starved model=map
//testkit:search cases=100 steps=400
//testkit:op put rows_put(rows_shared(), $key, $val)
//testkit:op get rows_get(rows_shared(), $key, &$out)
//testkit:op del rows_del_copying(rows_shared(), $key); status ok=0 miss=1 nomem=-1

//testkit:interface Kept model=map
//testkit:op put rows_put(rows_shared(), $key, $val)
//testkit:op get rows_get(rows_shared(), $key, &$out)

//testkit:interface Misread model=map self=(Rows *)
//testkit:status ok=0
//testkit:subject it $self = rows_new(4)
//testkit:op free rows_free
//testkit:op put rows_put
//testkit:op has rows_has
