/* Files and block devices, in the styles that libraries give them. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* A file in memory, which is full at 5000 bytes. */
typedef struct File File;
File *file_new(const char *contents);
void file_free(File *);
ssize_t file_read(File *, void *buffer, size_t length, off_t offset);
ssize_t file_write(File *, const void *data, size_t length, off_t offset);
int file_truncate(File *, off_t size);
int file_size(const File *, int64_t *size);

/* At most five bytes a call. */
int file_trickle(File *, long offset, const void *data, int length);

/* All or nothing. */
bool file_get(File *, uint32_t offset, void *buffer, size_t length);

/* A real file, behind a buffer for the last write. */
typedef struct Cached Cached;
Cached *cached_open(const char *path);
void cached_close(Cached *);
ssize_t cached_read(Cached *, void *buffer, size_t length, off_t offset);
ssize_t cached_write(Cached *, const void *data, size_t length, off_t offset);
int cached_sync(Cached *);

/* 300 blocks of 16 bytes, which hold noise at first. Every call aborts outside them. */
enum { BLOCK = 16, BLOCKS = 300, SECTOR = 64 };
typedef struct Disk Disk;
Disk *disk_new(void);
void disk_free(Disk *);
int disk_read(Disk *, uint32_t block, void *buffer);
int disk_write(Disk *, uint32_t block, const void *data);
int disk_read_many(Disk *, uint32_t block, void *buffer, unsigned count);
int disk_write_many(Disk *, uint32_t block, const void *data, unsigned count);
size_t disk_blocks(const Disk *);
size_t disk_bytes(const Disk *);
void disk_load(const Disk *, size_t address, void *buffer, size_t length);
void disk_store(Disk *, size_t address, const void *data, size_t length);
uint8_t disk_load_byte(const Disk *, uint16_t address);
void disk_store_byte(Disk *, uint16_t address, uint8_t byte);

/* As flash: programming only clears bits. */
int disk_program(Disk *, size_t address, const void *data, size_t length);
int disk_erase(Disk *, size_t address, size_t length);
