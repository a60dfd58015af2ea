/* The calls that change or sync files. They are made as they are, and the disks then look at what they did.
 */
#include "disk/drive.h"
#include "primitives/disk.h"
#include "sched/detour.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static void restore_errno(const int *before) { errno = *before; }

#define DISK_SCOPE    \
    TK_RUNTIME_SCOPE; \
    __attribute__((cleanup(restore_errno), unused)) int error_before = errno

typedef struct {
    tk_drive *drive;
    tk_shadow *file; /* NULL if it is on no disk */
} place;

static place look_up(ino_t inode) {
    for (tk_drive *drive = tk_drives; drive; drive = drive->next) {
        tk_shadow *file = tk_names_file(&drive->names, inode);
        if (file) return (place){drive, file};
    }
    return (place){0};
}

static bool notice_names(void) {
    bool has_changed = false;
    for (tk_drive *drive = tk_drives; drive; drive = drive->next)
        has_changed |= tk_names_notice(&drive->names);
    return has_changed;
}

/* It may have been made where no detour sees, as by mkstemp. */
static place find_inode(ino_t inode) {
    if (!look_up(inode).file) notice_names();
    return look_up(inode);
}

/* All disks are in one temporary directory, and so on one device. */
static bool may_be_simulated(int descriptor, struct stat64 *status) {
    return tk_drives && fstat64(descriptor, status) == 0 && status->st_dev == tk_drives->names.device;
}

static place find(int descriptor) {
    struct stat64 status;
    return may_be_simulated(descriptor, &status) && S_ISREG(status.st_mode) ? find_inode(status.st_ino)
                                                                            : (place){0};
}

static void sync_file(place where, tk_extent extent) {
    tk_shadow_sync(where.file, extent);
    if (where.drive->fsync_keeps_name) tk_names_sync_file(&where.drive->names, where.file);
}

static void after_write(int descriptor, off64_t offset, ssize_t result, bool is_synced) {
    DISK_SCOPE;
    place where = result > 0 ? find(descriptor) : (place){0};
    if (!where.file) return;
    int flags = fcntl(descriptor, F_GETFL);
    if (offset == TK_AT_POSITION) offset = lseek64(descriptor, 0, SEEK_CUR) - result;
    tk_extent extent = {(uint64_t)offset, (uint64_t)(offset + result)};
    tk_shadow_notice(where.file, extent);
    tk_drive_crash_point();
    if (is_synced || flags & O_DSYNC) sync_file(where, flags & O_APPEND ? TK_WHOLE_FILE : extent);
}

ssize_t tk_drives_wrote(int descriptor, off64_t offset, ssize_t result) {
    if (tk_drives) after_write(descriptor, offset, result, false);
    return result;
}

static void after_change(int descriptor) {
    place where = find(descriptor);
    if (where.file && tk_shadow_notice(where.file, TK_WHOLE_FILE)) tk_drive_crash_point();
}

static void after_naming(void) {
    if (notice_names()) tk_drive_crash_point();
}

static void after_open(int descriptor) {
    int flags = fcntl(descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) return;
    after_naming();
    after_change(descriptor);
    place where = flags & O_DSYNC ? find(descriptor) : (place){0};
    if (where.file) where.file->writes_through = true;
}

static void after_anything(void) {
    for (tk_drive *drive = tk_drives; drive; drive = drive->next) tk_drive_notice(drive);
    tk_drive_crash_point();
}

static void notice_and_sync(place where, tk_extent extent) {
    tk_shadow_notice(where.file, TK_WHOLE_FILE);
    tk_drive_crash_point();
    TK_TELL(TK_MOMENT_SYNC, 0, NULL, "syncs %s", where.file->name);
    sync_file(where, extent);
}

/* False if it is on no disk. */
static bool sync_descriptor(int descriptor) {
    DISK_SCOPE;
    struct stat64 status;
    if (!may_be_simulated(descriptor, &status)) return false;
    if (S_ISREG(status.st_mode)) {
        place where = find_inode(status.st_ino);
        where.file ? notice_and_sync(where, TK_WHOLE_FILE) : tk_names_expect(status.st_ino);
        return where.file;
    }
    notice_names();
    tk_drive_crash_point();
    for (tk_drive *drive = tk_drives; drive; drive = drive->next)
        if (tk_names_sync_directory(&drive->names, status.st_ino)) return true;
    return false;
}

/* The caller's disk, or all if it has none. */
static void sync_everything(void) {
    DISK_SCOPE;
    tk_drive *own = tk_drives;
    while (own && own->node != tk_sched.running->node) own = own->next;
    after_anything();
    TK_TELL(TK_MOMENT_SYNC, 0, NULL, "syncs the whole disk");
    for (tk_drive *drive = tk_drives; drive; drive = drive->next)
        if (!own || drive == own) tk_drive_sync(drive);
}

/* A line is "start-end permissions offset device inode path". */
static bool sync_mapping(char *line, tk_extent addresses) {
    uint64_t start = strtoull(line, &line, 16), end = strtoull(line + 1, &line, 16);
    if (end <= addresses.from || start >= addresses.to || line[sizeof " rwx" - 1] != 's') return false;
    uint64_t offset = strtoull(line + sizeof " rwxs", &line, 16);
    const char *inode = strchr(line + 1, ' ');
    place where = inode ? find_inode((ino_t)strtoull(inode, NULL, 10)) : (place){0};
    if (!where.file) return false;
    uint64_t page = (uint64_t)getpagesize(), last = (addresses.to + page - 1) / page * page;
    notice_and_sync(where, (tk_extent){offset + (addresses.from > start ? addresses.from - start : 0),
                                       offset + (last < end ? last : end) - start});
    return true;
}

static bool sync_memory(const void *address, size_t size) {
    DISK_SCOPE;
    tk_text maps = {0};
    errno = tk_disk_read("/proc/self/maps", &maps);
    tk_disk_must(errno ? -1 : 0, "read", "/proc/self/maps");
    bool has_found = false;
    for (char *rest = NULL, *line = strtok_r(maps.data, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest))
        has_found |= sync_mapping(line, (tk_extent){(uintptr_t)address, (uintptr_t)address + size});
    tk_text_free(&maps);
    return has_found;
}

void tk_drives_system_call(long number, long first_argument) {
    if (number == SYS_fsync || number == SYS_fdatasync) sync_descriptor((int)first_argument);
    if (tk_drives && (number == SYS_sync || number == SYS_syncfs)) sync_everything();
}

/* Other threads may run while a sync waits. The real one would only cost time. */
static bool is_simulated(void) {
    if (tk_drives) tk_point(TK_POINT_SYNC, &tk_drives);
    return tk_drives;
}

TK_DETOUR(int, fsync, 10, (int descriptor), (descriptor)) {
    return is_simulated() && sync_descriptor(descriptor) ? 0 : fsync(descriptor);
}

TK_DETOUR(int, fdatasync, 14, (int descriptor), (descriptor)) {
    return is_simulated() && sync_descriptor(descriptor) ? 0 : fdatasync(descriptor);
}

TK_DETOUR(int, msync, 10, (void *address, size_t size, int flags), (address, size, flags)) {
    if (flags != MS_SYNC && flags != (MS_SYNC | MS_INVALIDATE)) return msync(address, size, flags);
    if (msync(address, size, MS_ASYNC) != 0) return -1;
    return is_simulated() && sync_memory(address, size) ? 0 : msync(address, size, flags);
}

TK_DETOUR(int, syncfs, 11, (int descriptor), (descriptor)) {
    struct stat64 status;
    if (!is_simulated() || !may_be_simulated(descriptor, &status)) return syncfs(descriptor);
    sync_everything();
    return 0;
}

TK_VOID_DETOUR(sync, 9, (void), ()) { is_simulated() ? sync_everything() : sync(); }

/* The real function is called outside the scheduler, so its allocations may still fail. */
// NOLINTBEGIN(bugprone-macro-parentheses): they are lists in parentheses
#define DEFINE(Result, name, length, parameters, arguments, afterwards)        \
    TK_DIVERTED(name, length);                                                 \
    static Result detour_##name parameters {                                   \
        bool is_watched = tk_is_controlled && tk_drives && !tk_inside_runtime; \
        Result result = ((Result(*) parameters)real_##name)arguments;          \
        if (!is_watched) return result;                                        \
        TK_SCHEDULER_SCOPE(#name);                                             \
        DISK_SCOPE;                                                            \
        afterwards;                                                            \
        return result;                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define OPEN(DO, name, length) \
    DO(int, name, length, (const char *path, int flags, mode_t mode), (path, flags, mode), after_open(result))
#define OPEN_AT(DO, name, length)                                                                      \
    DO(int, name, length, (int at, const char *path, int flags, mode_t mode), (at, path, flags, mode), \
       after_open(result))
#define CREATE(DO, name, length) \
    DO(int, name, length, (const char *path, mode_t mode), (path, mode), after_open(result))
#define OPEN_STREAM(DO, name, length)                                            \
    DO(FILE *, name, length, (const char *path, const char *mode), (path, mode), \
       after_open(result ? fileno(result) : -1))
#define RESIZE(DO, name, length, Offset) \
    DO(int, name, length, (int descriptor, Offset size), (descriptor, size), after_change(descriptor))
#define RESIZE_PATH(DO, name, length, Offset) \
    DO(int, name, length, (const char *path, Offset size), (path, size), after_anything())
#define WRITE_PARTS(DO, name, length, Offset)                                                        \
    DO(ssize_t, name, length, (int descriptor, const struct iovec *parts, int count, Offset offset), \
       (descriptor, parts, count, offset), after_write(descriptor, offset, result, false))
#define WRITE_WITH_FLAGS(DO, name, length, Offset)                                       \
    DO(ssize_t, name, length,                                                            \
       (int descriptor, const struct iovec *parts, int count, Offset offset, int flags), \
       (descriptor, parts, count, offset, flags), after_flagged_write(descriptor, offset, result, flags))
#define NAME(DO, name, length, parameters, arguments) \
    DO(int, name, length, parameters, arguments, after_naming())

static void after_flagged_write(int descriptor, off64_t offset, ssize_t result, int flags) {
    bool is_synced = flags & (RWF_SYNC | RWF_DSYNC);
    after_write(descriptor, offset, result, is_synced);
    if (is_synced && flags & RWF_APPEND) sync_descriptor(descriptor);
}

// clang-format off
#define EACH_CALL(DO) \
    OPEN(DO, open, 9) OPEN(DO, open64, 11) OPEN(DO, __open_2, 13) OPEN(DO, __open64_2, 15) \
    OPEN_AT(DO, openat, 11) OPEN_AT(DO, openat64, 13) OPEN_AT(DO, __openat_2, 15) OPEN_AT(DO, __openat64_2, 17) \
    CREATE(DO, creat, 10) CREATE(DO, creat64, 12) OPEN_STREAM(DO, fopen, 10) OPEN_STREAM(DO, fopen64, 12) \
    RESIZE(DO, ftruncate, 14, __off_t) RESIZE(DO, ftruncate64, 16, off64_t) \
    RESIZE_PATH(DO, truncate, 13, __off_t) RESIZE_PATH(DO, truncate64, 15, off64_t) \
    WRITE_PARTS(DO, pwritev, 12, __off_t) WRITE_PARTS(DO, pwritev64, 14, off64_t) \
    WRITE_WITH_FLAGS(DO, pwritev2, 13, __off_t) WRITE_WITH_FLAGS(DO, pwritev64v2, 16, off64_t) \
    DO(int, fflush, 11, (FILE *stream), (stream), stream ? after_change(fileno(stream)) : after_anything()) \
    DO(int, fclose, 11, (FILE *stream), (stream), after_anything()) \
    NAME(DO, rename, 11, (const char *from, const char *to), (from, to)) \
    NAME(DO, renameat, 13, (int at, const char *from, int to_at, const char *to), (at, from, to_at, to)) \
    NAME(DO, renameat2, 14, (int at, const char *from, int to_at, const char *to, unsigned flags), (at, from, to_at, to, flags)) \
    NAME(DO, link, 9, (const char *from, const char *to), (from, to)) \
    NAME(DO, linkat, 11, (int at, const char *from, int to_at, const char *to, int flags), (at, from, to_at, to, flags)) \
    NAME(DO, symlink, 12, (const char *target, const char *path), (target, path)) \
    NAME(DO, unlink, 11, (const char *path), (path)) \
    NAME(DO, unlinkat, 13, (int at, const char *path, int flags), (at, path, flags)) \
    NAME(DO, remove, 11, (const char *path), (path)) \
    NAME(DO, mkdir, 10, (const char *path, mode_t mode), (path, mode)) \
    NAME(DO, rmdir, 10, (const char *path), (path))
// clang-format on

EACH_CALL(DEFINE)

#define LIST(Result, name, ...) TK_DIVERSION(name),

tk_diversion tk_disk_detours[] = {TK_DIVERSION(fsync),  TK_DIVERSION(fdatasync), TK_DIVERSION(msync),
                                  TK_DIVERSION(syncfs), TK_DIVERSION(sync),      EACH_CALL(LIST){0}};
