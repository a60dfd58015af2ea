/* Bytes in one real file, for describing as a file, a block device and flash. */
#include <stdbool.h>
#include <sys/types.h>

enum { SLAB_BLOCK = 64, SLAB_BLOCKS = 32 };

typedef struct slab slab;

slab *slab_open(const char *path);
void slab_close(slab *self);
ssize_t slab_read(slab *self, void *buffer, size_t length, off_t offset);
ssize_t slab_write(slab *self, const void *data, size_t length, off_t offset);
int slab_truncate(slab *self, size_t length);
size_t slab_size(slab *self);
int slab_sync(slab *self);
bool slab_load(slab *self, unsigned block, void *buffer);
bool slab_store(slab *self, unsigned block, const void *data);
bool slab_erase(slab *self, unsigned block);
bool slab_program(slab *self, unsigned block, const void *data);
