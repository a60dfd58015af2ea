/* A VFS needs a file's name, in SQLite's own format, for as long as the file is open. */
#include "files.h"

#include <stddef.h>
#include <stdlib.h>

typedef struct {
    sqlite3_vfs *vfs;
    char *name;
    sqlite3_file file; /* the VFS says how large it really is */
} Opened;

static Opened *opened_of(sqlite3_file *file) { return (Opened *)((char *)file - offsetof(Opened, file)); }

sqlite3_file *file_open(sqlite3_vfs *vfs, const char *path) {
    Opened *opened = vfs ? calloc(1, sizeof *opened + (size_t)vfs->szOsFile) : NULL;
    if (!opened) return NULL;
    opened->vfs = vfs;
    opened->name = (char *)sqlite3_create_filename(path, "", "", 0, NULL);
    int flags = SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    if (opened->name && vfs->xOpen(vfs, opened->name, &opened->file, flags, &flags) == SQLITE_OK)
        return &opened->file;
    file_close(&opened->file);
    return NULL;
}

sqlite3_file *file_open_again(sqlite3_file *file) {
    return file_open(opened_of(file)->vfs, opened_of(file)->name);
}

int file_close(sqlite3_file *file) {
    int code = file->pMethods ? file->pMethods->xClose(file) : SQLITE_OK;
    sqlite3_free_filename(opened_of(file)->name);
    free(opened_of(file));
    return code;
}
