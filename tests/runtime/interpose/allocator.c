/* A user's own allocator, which aborts when it is handed a block that is not its own. */
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Alignas(4096) char pool[1 << 24];
static size_t used;

static void *carve(size_t alignment, size_t size) {
    size_t start = (used + sizeof size + alignment - 1) / alignment * alignment;
    if (size > sizeof pool - start) {
        errno = ENOMEM;
        return NULL;
    }
    used = start + size;
    memcpy(pool + start - sizeof size, &size, sizeof size);
    return pool + start;
}

static size_t size_of(const char *block) {
    size_t size = 0;
    if ((uintptr_t)block - (uintptr_t)pool >= sizeof pool) abort();
    memcpy(&size, block - sizeof size, sizeof size);
    return size;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
void *malloc(size_t size) { return carve(16, size); }

void free(void *block) {
    if (block) size_of(block);
}

/* Built on its sibling, so that a call comes back through the interposer. */
void *calloc(size_t count, size_t size) {
    void *(*volatile sibling)(size_t) = malloc;
    return sibling(count * size);
}

void *realloc(void *old, size_t size) {
    void *block = old && !size ? NULL : carve(16, size);
    return old && block ? memcpy(block, old, size < size_of(old) ? size : size_of(old)) : block;
}

void *aligned_alloc(size_t alignment, size_t size) { return carve(alignment, size); }
void *memalign(size_t alignment, size_t size) { return carve(alignment, size); }
void *valloc(size_t size) { return carve(4096, size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
    if (alignment % sizeof(void *)) return EINVAL;
    *block = carve(alignment, size);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

__attribute__((destructor)) static void report(void) {
    if (used && write(STDOUT_FILENO, "own allocator\n", 14) < 0) abort();
}
