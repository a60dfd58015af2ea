/* The descriptions of the vault and the slab. */
#include "slab.h"
#include "vault.h"

//testkit:interface plain model=map self=(vault *) key=int val=(const char *)
//testkit:search cases=30
//testkit:status ok=0 miss=1 full=2
//testkit:subject file $self = vault_open($tmpdir, 0); durable
//testkit:subject lazy $self = vault_open($tmpdir, 1); durable; skip durable-kill "it saves as it closes"
//testkit:subject fleeting $self = vault_open($tmpdir, 1)
//testkit:op free vault_close($self)
//testkit:op put vault_put($self, $key, $val)
//testkit:op get vault_get($self, $key, &$out); borrowed next-write
//testkit:op del vault_del($self, $key)
//testkit:op count $out = vault_count($self)

//testkit:interface powered model=map self=(vault *) key=int val=(const char *)
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:status ok=0 miss=1 full=2
//testkit:subject file $self = vault_open($tmpdir, 0); durable
//testkit:op free vault_close($self)
//testkit:op put vault_put($self, $key, $val)
//testkit:op get vault_get($self, $key, &$out); borrowed next-write
//testkit:op del vault_del($self, $key)
//testkit:op count $out = vault_count($self)

//testkit:interface buffered model=map self=(vault *) key=int val=(const char *)
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:status ok=0 miss=1 full=2
//testkit:subject file $self = vault_open($tmpdir, 1); durable
//testkit:op free vault_close($self)
//testkit:op put vault_put($self, $key, $val)
//testkit:op get vault_get($self, $key, &$out); borrowed next-write
//testkit:op del vault_del($self, $key)
//testkit:op count $out = vault_count($self)
//testkit:op other vault_save($self); flushes

//testkit:interface transacted model=map self=(vault *) key=int val=(const char *)
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:status ok=0 miss=1 full=2
//testkit:subject file $self = vault_open($tmpdir, 1); durable
//testkit:op free vault_close($self)
//testkit:op put vault_put($self, $key, $val); order-after begin
//testkit:op get vault_get($self, $key, &$out); borrowed next-write; order-after begin
//testkit:op del vault_del($self, $key); order-after begin
//testkit:op begin vault_begin($self)
//testkit:op commit vault_save($self)

//testkit:interface queue model=queue self=(vault *) val=int
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:status ok=0 end=1 full=2
//testkit:subject file $self = vault_open($tmpdir, 0); durable
//testkit:op free vault_close($self)
//testkit:op push vault_push($self, $val)
//testkit:op pop vault_take($self, 0, &$out)

//testkit:interface stack model=stack self=(vault *) val=int
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:status ok=0 end=1 full=2
//testkit:subject file $self = vault_open($tmpdir, 0); durable
//testkit:op free vault_close($self)
//testkit:op push vault_push($self, $val)
//testkit:op pop vault_take($self, 1, &$out)

//testkit:interface bytes model=file self=(slab *)
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:subject file $self = slab_open($tmpfile); durable
//testkit:op free slab_close
//testkit:op read slab_read
//testkit:op write slab_write
//testkit:op truncate slab_truncate($self, $n)
//testkit:op size slab_size
//testkit:op sync slab_sync

//testkit:interface blocks model=blockdev self=(slab *)
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:domain val len=SLAB_BLOCK..SLAB_BLOCK
//testkit:domain off range=0..(SLAB_BLOCKS - 1)
//testkit:subject file $self = slab_open($tmpfile); durable
//testkit:op free slab_close
//testkit:op read slab_load($self, $off, $out.ptr)
//testkit:op write slab_store($self, $off, $val.ptr)
//testkit:op sync slab_sync

//testkit:interface flash model=blockdev self=(slab *)
//testkit:search cases=30
//testkit:chaos power-loss
//testkit:domain val len=SLAB_BLOCK..SLAB_BLOCK
//testkit:domain off range=(SLAB_BLOCKS - 2)..(SLAB_BLOCKS - 1)
//testkit:subject file $self = slab_open($tmpfile); durable
//testkit:op free slab_close
//testkit:op read slab_load($self, $off, $out.ptr)
//testkit:op write slab_program($self, $off, $val.ptr)
//testkit:op erase slab_erase($self, $off)
