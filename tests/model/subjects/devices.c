/* A file in memory, a cached file and a disk, with the faults that FAULT names. */
#include "devices.h"

#include "planted.h"

#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_FILE = 5000 };

struct File {
    size_t size;
    char bytes[LARGEST_FILE];
};

File *file_new(const char *contents) {
    File *file = malloc(sizeof *file);
    memset(file->bytes, '?', sizeof file->bytes);
    file->size = strlen(contents);
    memcpy(file->bytes, contents, file->size);
    return file;
}

void file_free(File *file) { free(file); }

int file_size(const File *file, int64_t *size) {
    *size = (int64_t)file->size;
    return 0;
}

ssize_t file_read(File *file, void *buffer, size_t length, off_t offset) {
    size_t start = least((size_t)offset, file->size), given = least(length, file->size - start);
    memcpy(buffer, file->bytes + start, given);
    return (ssize_t)(planted("reads-past-end") && given ? length : given);
}

static void grow(File *file, size_t size, bool clears) {
    if (size > file->size && clears) memset(file->bytes + file->size, 0, size - file->size);
    if (size > file->size) file->size = size;
}

ssize_t file_write(File *file, const void *data, size_t length, off_t offset) {
    if (!length) return 0;
    if (offset >= LARGEST_FILE) return -1;
    size_t taken = least(length, LARGEST_FILE - (size_t)offset);
    grow(file, (size_t)offset + taken, !planted("dirty-hole"));
    if (planted("write-cuts")) file->size = (size_t)offset + taken;
    memcpy(file->bytes + offset, data, taken);
    return (ssize_t)(planted("claims-all") ? length : taken);
}

int file_truncate(File *file, off_t size) {
    if (size > LARGEST_FILE) return -1;
    grow(file, (size_t)size, !planted("dirty-growth"));
    if (size || !planted("keeps-on-zero")) file->size = (size_t)size;
    return 0;
}

int file_trickle(File *file, long offset, const void *data, int length) {
    return (int)file_write(file, data, least((size_t)length, 5), offset);
}

bool file_get(File *file, uint32_t offset, void *buffer, size_t length) {
    return file_read(file, buffer, length, offset) == (ssize_t)length;
}

struct Cached {
    int descriptor;
    off_t offset;
    size_t length;
    char waiting[32];
};

Cached *cached_open(const char *path) {
    Cached *file = calloc(1, sizeof *file);
    file->descriptor = open(path, O_RDWR | O_CREAT, 0600);
    return file;
}

/* What was not synchronised is lost. */
void cached_close(Cached *file) {
    close(file->descriptor);
    free(file);
}

static int flush(Cached *file) {
    size_t length = file->length;
    file->length = 0;
    return pwrite(file->descriptor, file->waiting, length, file->offset) == (ssize_t)length ? 0 : -1;
}

int cached_sync(Cached *file) { return planted("idle-sync") ? 0 : flush(file); }

ssize_t cached_read(Cached *file, void *buffer, size_t length, off_t offset) {
    return flush(file) ? -1 : pread(file->descriptor, buffer, length, offset);
}

ssize_t cached_write(Cached *file, const void *data, size_t length, off_t offset) {
    if (flush(file)) return -1;
    file->offset = offset;
    memcpy(file->waiting, data, file->length = least(length, sizeof file->waiting));
    return (ssize_t)file->length;
}

struct Disk {
    unsigned char bytes[BLOCKS * BLOCK];
};

Disk *disk_new(void) {
    Disk *disk = malloc(sizeof *disk);
    for (size_t i = 0; i < sizeof disk->bytes; i++) disk->bytes[i] = (unsigned char)(i * 7 + i / 256);
    return disk;
}

void disk_free(Disk *disk) { free(disk); }
size_t disk_bytes(const Disk *disk) { return sizeof disk->bytes; }
size_t disk_blocks(const Disk *disk) { return sizeof disk->bytes / BLOCK; }

static size_t checked(size_t address, size_t length) {
    if (!length || address + length > (size_t)BLOCKS * BLOCK) abort();
    return planted("aliases") && length == BLOCK ? address % ((size_t)256 * BLOCK) : address;
}

void disk_load(const Disk *disk, size_t address, void *buffer, size_t length) {
    memcpy(buffer, disk->bytes + checked(address, length), length);
}

void disk_store(Disk *disk, size_t address, const void *data, size_t length) {
    if (planted("wraps-in-page")) length = least(length, SECTOR - address % SECTOR);
    memcpy(disk->bytes + checked(address, length), data, length);
}

int disk_read_many(Disk *disk, uint32_t block, void *buffer, unsigned count) {
    disk_load(disk, (size_t)block * BLOCK, buffer, (size_t)count * BLOCK);
    return 0;
}

int disk_write_many(Disk *disk, uint32_t block, const void *data, unsigned count) {
    static const char zeros[BLOCK];
    if (planted("last-block") && block + count == BLOCKS) return -1;
    if (planted("skips-zeros") && memcmp(data, zeros, BLOCK) == 0) return 0;
    disk_store(disk, (size_t)block * BLOCK, data, (size_t)count * BLOCK);
    return 0;
}

int disk_read(Disk *disk, uint32_t block, void *buffer) { return disk_read_many(disk, block, buffer, 1); }
int disk_write(Disk *disk, uint32_t block, const void *data) { return disk_write_many(disk, block, data, 1); }
uint8_t disk_load_byte(const Disk *disk, uint16_t address) { return disk->bytes[checked(address, 1)]; }
void disk_store_byte(Disk *disk, uint16_t address, uint8_t byte) { disk_store(disk, address, &byte, 1); }

int disk_program(Disk *disk, size_t address, const void *data, size_t length) {
    for (size_t i = 0; i < length; i++)
        disk->bytes[checked(address + i, 1)] &= ((const unsigned char *)data)[i];
    return 0;
}

int disk_erase(Disk *disk, size_t address, size_t length) {
    if (address % SECTOR || length % SECTOR) abort();
    if (planted("erases-more") && address + length < sizeof disk->bytes) length++;
    memset(disk->bytes + checked(address, length), 0xff, length - planted("erases-less"));
    return 0;
}
