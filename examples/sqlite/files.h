/* Opening a file of a VFS as SQLite's pager does, and a VFS of our own. */
#ifndef FILES_H
#define FILES_H

#include <sqlite3.h>

/* NULL on failure. */
sqlite3_file *file_open(sqlite3_vfs *vfs, const char *path);
sqlite3_file *file_open_again(sqlite3_file *file);
int file_close(sqlite3_file *file);

/* Each file that it opens is a new one, in the heap. */
sqlite3_vfs *heap_vfs(void);

#endif
