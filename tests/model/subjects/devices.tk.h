/* Describes devices.h as one interface for each style. */
#include "devices.h"

//testkit:interface Posix model=file self=(File *)
//testkit:search cases=200 steps=300 depth=3

//testkit:subject empty $self = file_new("")
//testkit:subject filled $self = file_new("there already")
//testkit:op free file_free
//testkit:op read file_read
//testkit:op write file_write
//testkit:op truncate file_truncate
//testkit:op size file_size

//testkit:interface Sizeless model=file self=(File *)
//testkit:search cases=100 steps=300

//testkit:subject empty $self = file_new("")
//testkit:subject filled $self = file_new("there already")
//testkit:op free file_free
//testkit:op read file_get
//testkit:op write file_trickle
//testkit:op truncate file_truncate

//testkit:interface Durable model=file self=(Cached *)
//testkit:search cases=60 steps=100

//testkit:subject cached $self = cached_open($tmpfile); durable
//testkit:op free cached_close
//testkit:op read cached_read
//testkit:op write cached_write
//testkit:op sync cached_sync

//testkit:interface Numbered model=blockdev self=(Disk *)
//testkit:domain val len=BLOCK..BLOCK
//testkit:domain off range=0..(BLOCKS - 1)
//testkit:search cases=200 steps=300 depth=3

//testkit:subject disk $self = disk_new()
//testkit:op free disk_free
//testkit:op read disk_read
//testkit:op write disk_write
//testkit:op size disk_blocks

//testkit:interface Runs model=blockdev self=(Disk *)
//testkit:domain val len=BLOCK..(8 * BLOCK) align=16
//testkit:domain off range=0..(BLOCKS - 1)
//testkit:search cases=100 steps=300

//testkit:subject disk $self = disk_new()
//testkit:op free disk_free
//testkit:op read disk_read_many($self, $off, $out.ptr, $n)
//testkit:op write disk_write_many($self, $off, $val.ptr, $val.len / BLOCK)

//testkit:interface Addressed model=blockdev self=(Disk *)
//testkit:search cases=100 steps=300

//testkit:subject disk $self = disk_new()
//testkit:op free disk_free
//testkit:op read disk_load
//testkit:op write disk_store
//testkit:op size disk_bytes

//testkit:interface Eeprom model=blockdev self=(Disk *)
//testkit:domain off range=0..999
//testkit:search cases=100 steps=300

//testkit:subject disk $self = disk_new()
//testkit:op free disk_free
//testkit:op read $out = disk_load_byte($self, $off)
//testkit:op write disk_store_byte($self, $off, $val)

//testkit:interface Flash model=blockdev self=(Disk *)
//testkit:domain val len=1..200
//testkit:search cases=100 steps=300

//testkit:subject disk $self = disk_new()
//testkit:op free disk_free
//testkit:op read disk_load
//testkit:op write disk_program
//testkit:op erase disk_erase; domain off align=64
//testkit:op size disk_bytes

//testkit:interface Endless model=blockdev self=(Disk *)

//testkit:subject disk $self = disk_new()
//testkit:op free disk_free
//testkit:op read disk_load
//testkit:op write disk_store
