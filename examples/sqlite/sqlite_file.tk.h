/* Describes sqlite3_io_methods, through which SQLite reaches a file, as a map from page numbers to pages. */
#include "files.h"

#include <string.h>

enum { PAGE = 512 };

static inline int read_page(sqlite3_file *file, int number, void *page, size_t capacity, size_t *length) {
    *length = PAGE;
    return capacity < PAGE ? SQLITE_TOOBIG : file->pMethods->xRead(file, page, PAGE, number * PAGE);
}

/* What was never written must read as zeros, in a hole and past the end alike. */
static inline int is_blank(int code, const void *page) {
    static const char zeros[PAGE];
    return (code == SQLITE_OK || code == SQLITE_IOERR_SHORT_READ) && memcmp(page, zeros, PAGE) == 0;
}

//testkit:interface sqlite_file model=map self=(sqlite3_file *) struct=sqlite3_io_methods key=int val=bytes
//testkit:domain key range=0..255
//testkit:domain val len=PAGE..PAGE ascii
//testkit:status ok=SQLITE_OK nomem=SQLITE_IOERR_NOMEM

//testkit:subject unix  $self = file_open(sqlite3_vfs_find("unix"), $tmpfile)
//testkit:subject memdb $self = file_open(sqlite3_vfs_find("memdb"), $tmpfile)
//testkit:subject heap  $self = file_open(heap_vfs(), $tmpfile)

//testkit:op free  file_close($self)
//testkit:op put   $self->pMethods->xWrite($self, $val.ptr, PAGE, $key * PAGE); name xWrite; copied; atomic
//testkit:op get   read_page($self, $key, $out.ptr, $out.cap, &$out.len); name xRead; pure
//testkit:status   miss=(is_blank($ret, $out.ptr)) small=SQLITE_TOOBIG
//testkit:op clear $self->pMethods->xTruncate($self, 0); name xTruncate; idempotent
//testkit:op other xFileSize; name xFileSize; monotonic
//testkit:op other $out = $self->pMethods->xSectorSize($self); name xSectorSize; optional; pure; bounded 32..65536
//testkit:op other $self->pMethods->xLock($self, SQLITE_LOCK_SHARED); name xLock; idempotent
