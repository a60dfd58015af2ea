/* Describes bytes.h as one interface for each style. */
#include "bytes.h"

//testkit:interface Stream model=queue self=(Bytes *)
//testkit:search cases=300 steps=600 depth=3

//testkit:subject ring $self = bytes_new(300)
//testkit:op free bytes_free
//testkit:op push bytes_write
//testkit:op pop bytes_read
//testkit:op peek bytes_peek
//testkit:op peek $out.len = bytes_peek_at($self, $off, $out.ptr, $out.cap); name peek_at
//testkit:op skip bytes_skip
//testkit:op count bytes_count
//testkit:op space bytes_space
//testkit:op clear bytes_clear

//testkit:interface Exact model=queue self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(3)
//testkit:op free bytes_free
//testkit:op push bytes_put
//testkit:op pop bytes_get

//testkit:interface Unchecked model=queue self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(20)
//testkit:op free bytes_free
//testkit:op push bytes_must_put
//testkit:op pop bytes_must_get($self, $out.ptr, $n)
//testkit:op skip bytes_must_drop
//testkit:op space bytes_space

//testkit:interface Trickle model=queue self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(20)
//testkit:op free bytes_free
//testkit:op push bytes_trickle_in
//testkit:op pop $out.len = bytes_trickle_out($self, $out.ptr, $out.cap)
//testkit:op count bytes_count

//testkit:interface Linear model=queue self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(20)
//testkit:op free bytes_free
//testkit:op push bytes_append
//testkit:op pop bytes_read

//testkit:interface InPlace model=queue self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(20)
//testkit:op free bytes_free
//testkit:op push bytes_put
//testkit:op peek $out.ptr = (void *)bytes_front($self, &$out.len)
//testkit:op skip bytes_must_drop

//testkit:interface Mail model=queue self=(Bytes *)
//testkit:status ok=MAIL_OK full=MAIL_FULL end=MAIL_EMPTY small=MAIL_SMALL
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(100)
//testkit:op free bytes_free
//testkit:op push bytes_send
//testkit:op pop bytes_receive
//testkit:op count bytes_messages
//testkit:op space bytes_space

//testkit:interface Datagrams model=queue self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(100)
//testkit:op free bytes_free
//testkit:op push bytes_send; status ok=MAIL_OK
//testkit:op pop $out.len = bytes_receive_cut($self, $out.ptr, $out.cap)

//testkit:interface Stack model=stack self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(100)
//testkit:op free bytes_free
//testkit:op push bytes_write
//testkit:op pop $out.len = bytes_unwind($self, $out.ptr, $out.cap, false)

//testkit:interface Reversing model=stack self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(100)
//testkit:op free bytes_free
//testkit:op push bytes_write
//testkit:op pop $out.len = bytes_unwind($self, $out.ptr, $out.cap, true)

//testkit:interface Pushback model=stack self=(Bytes *)
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(100)
//testkit:op free bytes_free
//testkit:op push bytes_prepend
//testkit:op pop bytes_read
//testkit:op skip bytes_skip

//testkit:interface Items model=queue self=(Bytes *) val=uint8_t
//testkit:search cases=100 steps=300

//testkit:subject ring $self = bytes_new(20)
//testkit:op free bytes_free
//testkit:op push bytes_put($self, &$val, 1)
//testkit:op pop bytes_get($self, &$out, 1)
//testkit:op skip bytes_skip
