/* Passes each call on to a real file. $FAULT names a mistake to make. */
#include "slab.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct slab {
    int file;
    bool is_dirty;
};

static bool has(const char *fault) { return getenv("FAULT") && strcmp(getenv("FAULT"), fault) == 0; }

slab *slab_open(const char *path) {
    slab *self = calloc(1, sizeof *self);
    self->file = open(path, O_RDWR | O_CREAT, 0600);
    return self;
}

void slab_close(slab *self) {
    close(self->file);
    free(self);
}

ssize_t slab_read(slab *self, void *buffer, size_t length, off_t offset) {
    return pread(self->file, buffer, length, offset);
}

ssize_t slab_write(slab *self, const void *data, size_t length, off_t offset) {
    self->is_dirty = true;
    return pwrite(self->file, data, has("trickles") ? 1 : length, offset);
}

int slab_truncate(slab *self, size_t length) {
    self->is_dirty |= !has("unsynced-truncation");
    return ftruncate(self->file, (off_t)length);
}

size_t slab_size(slab *self) { return (size_t)lseek(self->file, 0, SEEK_END); }

int slab_sync(slab *self) {
    bool syncs = self->is_dirty && !has("unsynced");
    self->is_dirty = false;
    return syncs ? fsync(self->file) : 0;
}

bool slab_load(slab *self, unsigned block, void *buffer) {
    if (block >= SLAB_BLOCKS) abort();
    memset(buffer, 0, SLAB_BLOCK);
    return slab_read(self, buffer, SLAB_BLOCK, (off_t)block * SLAB_BLOCK) >= 0;
}

bool slab_store(slab *self, unsigned block, const void *data) {
    char neighbour[SLAB_BLOCK];
    if (block >= SLAB_BLOCKS) abort();
    bool rewrites =
        has("rewrites-neighbour") && slab_load(self, block ^ 1, neighbour) && slab_erase(self, block ^ 1);
    if (rewrites) slab_write(self, neighbour, SLAB_BLOCK, (off_t)(block ^ 1) * SLAB_BLOCK);
    return slab_write(self, data, SLAB_BLOCK, (off_t)block * SLAB_BLOCK) == SLAB_BLOCK;
}

bool slab_erase(slab *self, unsigned block) {
    char ones[SLAB_BLOCK];
    memset(ones, -1, sizeof ones);
    return slab_write(self, ones, SLAB_BLOCK, (off_t)block * SLAB_BLOCK) == SLAB_BLOCK;
}

bool slab_program(slab *self, unsigned block, const void *data) {
    unsigned char cells[SLAB_BLOCK];
    slab_load(self, block, cells);
    for (size_t i = 0; i < SLAB_BLOCK; i++) cells[i] &= ((const unsigned char *)data)[i];
    return slab_store(self, block, cells) && slab_sync(self) == 0;
}
