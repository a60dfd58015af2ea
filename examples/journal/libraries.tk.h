/* The error codes of the system's LMDB and SQLite, unmodified. */
#include <lmdb.h>
#include <sqlite3.h>

//testkit:sentinel name=lmdb range=MDB_SUCCESS..MDB_LAST_ERRCODE message=mdb_strerror prefix="MDB_"
//testkit:sentinel-no-overlap-with errno.h

/* testkit:sentinel name=sqlite range=SQLITE_OK..SQLITE_DONE message=sqlite3_errstr \
                    except=SQLITE_INTERNAL,SQLITE_EMPTY,SQLITE_NOLFS,SQLITE_FORMAT */
