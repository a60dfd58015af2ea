/* Plain system calls, and no locks. A name is synced as soon as it is made or removed. */
#include "disk_vfs.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    sqlite3_file base;
    int descriptor;
} disk_file;

static int descriptor_of(sqlite3_file *file) { return ((disk_file *)file)->descriptor; }

static int file_close(sqlite3_file *file) {
    return close(descriptor_of(file)) ? SQLITE_IOERR_CLOSE : SQLITE_OK;
}

static int file_read(sqlite3_file *file, void *into, int size, sqlite3_int64 offset) {
    ssize_t got = pread(descriptor_of(file), into, (size_t)size, offset);
    if (got < 0) return SQLITE_IOERR_READ;
    memset((char *)into + got, 0, (size_t)(size - got));
    return got < size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int file_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    return pwrite(descriptor_of(file), bytes, (size_t)size, offset) == size ? SQLITE_OK : SQLITE_IOERR_WRITE;
}

static int file_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return ftruncate(descriptor_of(file), size) ? SQLITE_IOERR_TRUNCATE : SQLITE_OK;
}

static int file_sync(sqlite3_file *file, int flags) {
    (void)flags;
    return fsync(descriptor_of(file)) ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int file_size(sqlite3_file *file, sqlite3_int64 *size) {
    *size = lseek(descriptor_of(file), 0, SEEK_END);
    return *size < 0 ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

static int file_lock(sqlite3_file *file, int level) {
    (void)file, (void)level;
    return SQLITE_OK;
}

static int file_is_reserved(sqlite3_file *file, int *is_reserved) {
    (void)file;
    *is_reserved = 0;
    return SQLITE_OK;
}

static int file_control(sqlite3_file *file, int operation, void *argument) {
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int file_sector_size(sqlite3_file *file) {
    (void)file;
    return 512;
}

static int file_promises(sqlite3_file *file) {
    (void)file;
    return 0;
}

static const sqlite3_io_methods methods = {1,
                                           file_close,
                                           file_read,
                                           file_write,
                                           file_truncate,
                                           file_sync,
                                           file_size,
                                           file_lock,
                                           file_lock,
                                           file_is_reserved,
                                           file_control,
                                           file_sector_size,
                                           .xDeviceCharacteristics = file_promises};

static int sync_directory(const sqlite3_vfs *vfs) {
    int directory = open(vfs->pAppData, O_RDONLY | O_CLOEXEC), result = fsync(directory);
    close(directory);
    return result;
}

static int vfs_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *granted) {
    int creates = flags & SQLITE_OPEN_CREATE,
        descriptor = path ? open(path, O_RDWR | O_CLOEXEC | (creates ? O_CREAT : 0), 0600) : -1;
    *(disk_file *)file = (disk_file){{descriptor < 0 ? NULL : &methods}, descriptor};
    if (granted) *granted = flags;
    return descriptor < 0 || (creates && sync_directory(vfs)) ? SQLITE_CANTOPEN : SQLITE_OK;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *path, int wants_sync) {
    (void)wants_sync;
    return unlink(path) || sync_directory(vfs) ? SQLITE_IOERR_DELETE : SQLITE_OK;
}

static int vfs_access(sqlite3_vfs *vfs, const char *path, int flags, int *exists) {
    (void)vfs, (void)flags;
    *exists = access(path, F_OK) == 0;
    return SQLITE_OK;
}

static int vfs_full_path(sqlite3_vfs *vfs, const char *name, int room, char *into) {
    sqlite3_snprintf(room, into, "%s/%s", (const char *)vfs->pAppData, name);
    return SQLITE_OK;
}

int disk_vfs_register(const char *directory) {
    static sqlite3_vfs vfs;
    if (!vfs.zName) vfs = *sqlite3_vfs_find(NULL); /* for the clock and randomness */
    vfs.zName = "disk";
    vfs.szOsFile = sizeof(disk_file);
    vfs.pAppData = (void *)directory;
    vfs.xOpen = vfs_open;
    vfs.xDelete = vfs_delete;
    vfs.xAccess = vfs_access;
    vfs.xFullPathname = vfs_full_path;
    return sqlite3_vfs_register(&vfs, 0);
}
