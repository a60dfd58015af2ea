/* The parts of the contract of sqlite3_io_methods that a map of pages does not reach. */
#include "files.h"

#include <testkit/assert.h>
#include <testkit/fixture.h>

static sqlite3_int64 size_of(tk_test *t, sqlite3_file *file) {
    sqlite3_int64 size = -1;
    tk_equal(t, file->pMethods->xFileSize(file, &size), SQLITE_OK);
    return size;
}

TK_CHECK(sqlite_file, xFileSize, follows_writes_and_truncation, sqlite3_file *) {
    sqlite3_file *file = *self;
    tk_equal(t, size_of(t, file), 0);
    tk_equal(t, file->pMethods->xWrite(file, "tail", 4, 1000), SQLITE_OK);
    tk_equal(t, size_of(t, file), 1004);
    tk_equal(t, file->pMethods->xTruncate(file, 10), SQLITE_OK);
    tk_equal(t, size_of(t, file), 10);
}

static void close_file(void *file) { file_close(file); }

TK_CHECK(sqlite_file, xLock, admits_one_writer, sqlite3_file *) {
    sqlite3_file *first = *self, *second = file_open_again(first);
    tk_not_null(t, second);
    tk_defer(t, close_file, second);
    const sqlite3_io_methods *methods = first->pMethods;
    tk_equal(t, methods->xLock(first, SQLITE_LOCK_SHARED), SQLITE_OK);
    tk_equal(t, methods->xLock(second, SQLITE_LOCK_SHARED), SQLITE_OK);
    tk_equal(t, methods->xLock(first, SQLITE_LOCK_RESERVED), SQLITE_OK);
    tk_equal(t, methods->xLock(second, SQLITE_LOCK_RESERVED), SQLITE_BUSY);
    tk_equal(t, methods->xUnlock(first, SQLITE_LOCK_SHARED), SQLITE_OK);
    tk_equal(t, methods->xLock(second, SQLITE_LOCK_RESERVED), SQLITE_OK);
}

TK_SKIP(sqlite_file, "heap/xLock/admits_one_writer", "no two connections share a file in the heap");
