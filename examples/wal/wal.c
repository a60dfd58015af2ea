/* The first sector of the log counts the committed records, which follow it. A full log is replaced by one
 * that has a record for each key. */
#include "wal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { KEYS = 256, SECTOR = 512, MOST_STALE = 6, MARK = 0x57414c };

typedef struct {
    uint32_t mark, key, value;
} record;

struct wal {
    int directory, file;
    uint32_t count, keys;
    bool has_failed;
    record table[KEYS];
};

static bool write_at(int file, const void *bytes, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = pwrite(file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (moved <= 0) return false;
        done += (size_t)moved;
    }
    return true;
}

static bool read_at(int file, void *bytes, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t moved = pread(file, (char *)bytes + done, size - done, offset + (off_t)done);
        if (moved <= 0) return false;
        done += (size_t)moved;
    }
    return true;
}

static off_t place_of(uint32_t index) { return SECTOR + (off_t)index * (off_t)sizeof(record); }

static bool compact(wal *log) {
    if (log->file >= 0) close(log->file);
    log->file = openat(log->directory, "log.new", O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    log->count = 0;
    for (const record *each = log->table; each < log->table + KEYS; each++)
        if (each->mark && !write_at(log->file, each, sizeof *each, place_of(log->count++))) return false;
    if (!write_at(log->file, &log->count, sizeof log->count, 0) || fsync(log->file) != 0) return false;
    return renameat(log->directory, "log.new", log->directory, "log") == 0;
}

static bool sync_name(const wal *log) {
#ifdef WAL_PLANT_RENAME_BUG
    return log != NULL;
#else
    return fsync(log->directory) == 0;
#endif
}

static void apply(wal *log, record change) {
    log->keys += !log->table[change.key].mark;
    log->table[change.key] = change;
}

static bool replay(wal *log) {
    if (!read_at(log->file, &log->count, sizeof log->count, 0)) return false;
    for (uint32_t i = 0; i < log->count; i++) {
        record change;
        if (!read_at(log->file, &change, sizeof change, place_of(i)) || change.mark != MARK ||
            change.key >= KEYS)
            return false;
        apply(log, change);
    }
    /* After a crash, what has just been read may not be on the disk yet. */
    return fsync(log->file) == 0;
}

wal *wal_open(const char *directory) {
    wal *log = calloc(1, sizeof *log);
    if (!log) return NULL;
    log->directory = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    log->file = openat(log->directory, "log", O_RDWR | O_CLOEXEC);
    if ((log->file >= 0 ? replay(log) : errno == ENOENT && compact(log)) && sync_name(log)) return log;
    wal_close(log);
    return NULL;
}

void wal_close(wal *log) {
    if (log->file >= 0) close(log->file);
    if (log->directory >= 0) close(log->directory);
    free(log);
}

static bool append(wal *log, record change) {
    if (!write_at(log->file, &change, sizeof change, place_of(log->count++))) return false;
#ifndef WAL_PLANT_BUG
    /* Without this, the count may reach the disk before the record. */
    if (fdatasync(log->file) != 0) return false;
#endif
    return write_at(log->file, &log->count, sizeof log->count, 0) && fdatasync(log->file) == 0;
}

bool wal_put(wal *log, uint8_t key, uint32_t value) {
    record change = {MARK, key, value};
    if (!log->has_failed && log->count - log->keys >= MOST_STALE)
        log->has_failed = !compact(log) || !sync_name(log);
    log->has_failed = log->has_failed || !append(log, change);
    if (!log->has_failed) apply(log, change);
    return !log->has_failed;
}

bool wal_get(const wal *log, uint8_t key, uint32_t *value) {
    if (log->table[key].mark) *value = log->table[key].value;
    return log->table[key].mark;
}
