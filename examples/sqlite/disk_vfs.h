/* A sqlite3_vfs for one connection, over the files of one directory. */
#ifndef DISK_VFS_H
#define DISK_VFS_H

/* Registers it as "disk". Names are relative to the directory, whose text must last. */
int disk_vfs_register(const char *directory);

#endif
