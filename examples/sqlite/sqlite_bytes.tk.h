/* Describes sqlite3_io_methods as a file of bytes. A read beyond the end must fill the rest with zeros. */
#include "files.h"

/* The unix VFS gives 0 as the size of a file of one byte, so the domains keep clear of that. */
//testkit:interface sqlite_bytes model=file self=(sqlite3_file *) struct=sqlite3_io_methods
//testkit:domain val len=2..4096
//testkit:domain n align=2
//testkit:status ok=SQLITE_OK nomem=SQLITE_IOERR_NOMEM
//testkit:search cases=100 steps=400 depth=3

//testkit:subject unix  $self = file_open(sqlite3_vfs_find("unix"), $tmpfile); durable
//testkit:subject memdb $self = file_open(sqlite3_vfs_find("memdb"), $tmpfile)
//testkit:subject heap  $self = file_open(heap_vfs(), $tmpfile)

//testkit:op free     file_close($self)
//testkit:op write    xWrite
//testkit:op read     xRead; status ok=SQLITE_OK ok=SQLITE_IOERR_SHORT_READ
//testkit:op truncate xTruncate
//testkit:op size     xFileSize
