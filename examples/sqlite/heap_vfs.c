/* A VFS whose files live in the heap. No two connections share one, so there is nothing to lock. */
#include "files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    sqlite3_file file;
    char *bytes;
    sqlite3_int64 size;
} HeapFile;

static int heap_close(sqlite3_file *file) {
    free(((HeapFile *)file)->bytes);
    return SQLITE_OK;
}

static int heap_read(sqlite3_file *file, void *buffer, int amount, sqlite3_int64 offset) {
    const HeapFile *heap = (HeapFile *)file;
    sqlite3_int64 left = offset < heap->size ? heap->size - offset : 0;
    size_t found = (size_t)(left < amount ? left : amount);
    if (found) memcpy(buffer, heap->bytes + offset, found);
#ifndef HEAP_VFS_PLANT_BUG /* SQLite corrupts databases on a VFS that forgets this */
    memset((char *)buffer + found, 0, (size_t)amount - found);
#endif
    return left < amount ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int heap_truncate(sqlite3_file *file, sqlite3_int64 size) {
    HeapFile *heap = (HeapFile *)file;
    if (size > heap->size) {
        char *bytes = realloc(heap->bytes, (size_t)size);
        if (!bytes) return SQLITE_IOERR_NOMEM;
        memset(bytes + heap->size, 0, (size_t)(size - heap->size));
        heap->bytes = bytes;
    }
    heap->size = size;
    return SQLITE_OK;
}

static int heap_write(sqlite3_file *file, const void *buffer, int amount, sqlite3_int64 offset) {
    HeapFile *heap = (HeapFile *)file;
    int code = offset + amount > heap->size ? heap_truncate(file, offset + amount) : SQLITE_OK;
    if (code == SQLITE_OK) memcpy(heap->bytes + offset, buffer, (size_t)amount);
    return code;
}

static int heap_size(sqlite3_file *file, sqlite3_int64 *size) {
    *size = ((HeapFile *)file)->size;
    return SQLITE_OK;
}

static int nothing_to_do(sqlite3_file *file, int level) {
    (void)file, (void)level;
    return SQLITE_OK;
}

static int never_reserved(sqlite3_file *file, int *reserved) {
    (void)file;
    *reserved = 0;
    return SQLITE_OK;
}

static int no_controls(sqlite3_file *file, int operation, void *argument) {
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static int sector_size(sqlite3_file *file) {
    (void)file;
    return 512;
}

static int characteristics(sqlite3_file *file) {
    (void)file;
    return SQLITE_IOCAP_ATOMIC;
}

static int heap_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = heap_close,
        .xRead = heap_read,
        .xWrite = heap_write,
        .xTruncate = heap_truncate,
        .xSync = nothing_to_do,
        .xFileSize = heap_size,
        .xLock = nothing_to_do,
        .xUnlock = nothing_to_do,
        .xCheckReservedLock = never_reserved,
        .xFileControl = no_controls,
        .xSectorSize = sector_size,
        .xDeviceCharacteristics = characteristics,
    };
    (void)vfs, (void)name;
    *(HeapFile *)file = (HeapFile){.file = {&methods}};
    if (granted) *granted = flags;
    return SQLITE_OK;
}

sqlite3_vfs *heap_vfs(void) {
    static sqlite3_vfs vfs;
    const sqlite3_vfs *usual = vfs.xOpen ? NULL : sqlite3_vfs_find(NULL);
    if (usual) {
        vfs = *usual;
        vfs.zName = "heap";
        vfs.szOsFile = sizeof(HeapFile);
        vfs.xOpen = heap_open;
    }
    return vfs.xOpen ? &vfs : NULL;
}
