/* A first-fit heap that keeps its books apart from its memory, with the faults that FAULT names. */
#include "allocators.h"

#include "planted.h"

#include <malloc.h>

enum { GRAIN = 16, GRAINS = 512, PAGE = 4096 };

struct Heap {
    unsigned char *memory;
    size_t sizes[GRAINS]; /* at the first grain of each block */
    bool used[GRAINS];
    size_t text_end;
};

Heap *heap_new(void) {
    Heap *heap = calloc(1, sizeof *heap);
    heap->memory = memset(aligned_alloc(PAGE, (size_t)GRAIN * GRAINS), 0, (size_t)GRAIN * GRAINS);
    return heap;
}

void heap_delete(Heap *heap) {
    free(heap->memory);
    free(heap);
}

void heap_reset(Heap *heap) { memset(heap->used, 0, sizeof heap->used); }

static size_t grains_for(size_t size) {
    if (planted("rounds-down")) return size / GRAIN + (size < GRAIN);
    return planted("overflow") ? (size + GRAIN - 1) / GRAIN : size / GRAIN + (size % GRAIN > 0);
}

static size_t grain_of(const Heap *heap, const void *block) {
    return (size_t)((const unsigned char *)block - heap->memory) / GRAIN;
}

static void mark(Heap *heap, size_t first, size_t size, bool used) {
    memset(heap->used + first, used, grains_for(size));
    heap->sizes[first] = size;
}

void *heap_aligned(Heap *heap, size_t alignment, size_t size) {
    size_t wanted = grains_for(size),
           step = alignment > GRAIN && !planted("ignores-alignment") ? alignment / GRAIN : 1;
    for (size_t first = 0; size && first + wanted <= GRAINS; first += step) {
        if (memchr(heap->used + first, true, wanted)) continue;
        mark(heap, first, size, true);
        return heap->memory + first * GRAIN;
    }
    return NULL;
}

void *heap_alloc(Heap *heap, size_t size) {
    if (!planted("misaligned") || size != 40) return heap_aligned(heap, GRAIN, size);
    char *block = heap_aligned(heap, GRAIN, size + 8);
    return block ? block + 8 : NULL;
}

static void *cleared(void *block, size_t size) {
    return block ? memset(block, 0, size > PTRDIFF_MAX ? 0 : size) : NULL;
}
void *heap_clean(Heap *heap, size_t size) {
    return cleared(heap_alloc(heap, size), size - (planted("half-clean") && size > 8));
}

void *heap_calloc(Heap *heap, size_t count, size_t size) {
    return cleared(heap_alloc(heap, count * size), planted("dirty-calloc") ? 0 : count * size);
}

void heap_free(Heap *heap, void *block) {
    size_t first = grain_of(heap, block), end = first + grains_for(heap->sizes[first]);
    mark(heap, first, heap->sizes[first], false);
    if (planted("frees-neighbour") && end < GRAINS) heap->used[end] = false;
    if (planted("footer") && end < GRAINS) heap->memory[end * GRAIN] = 0;
}

size_t heap_usable(const Heap *heap, const void *block) {
    size_t size = heap->sizes[grain_of(heap, block)];
    return planted("size-short") ? size / GRAIN * GRAIN : (grains_for(size) + planted("size-long")) * GRAIN;
}

void *heap_realloc(Heap *heap, void *block, size_t size) {
    size_t old = heap->sizes[grain_of(heap, block)];
    void *moved = heap_alloc(heap, size);
    if (moved) memcpy(moved, block, least(old, size) - planted("short-copy"));
    if (moved || planted("frees-on-failure")) heap_free(heap, block);
    return moved;
}

int heap_take(Heap *heap, size_t size, char **block) { return (*block = heap_alloc(heap, size)) ? 0 : -1; }

void *heap_resize(Heap *heap, void *block, size_t old_size, size_t new_size) {
    if (old_size != heap->sizes[grain_of(heap, block)]) abort();
    return heap_realloc(heap, block, new_size);
}

void heap_give(Heap *heap, void *block, size_t size) {
    if (size != heap->sizes[grain_of(heap, block)]) abort();
    heap_free(heap, block);
}

char *heap_text(Heap *heap, size_t size) {
    if (size > (size_t)GRAIN * GRAINS - heap->text_end) return NULL;
    heap->text_end += size;
    return (char *)heap->memory + heap->text_end - size;
}

void *heap_slot(Heap *heap) { return heap_alloc(heap, planted("small-slots") ? 16 : 24); }

void *system_alloc(size_t size) { return malloc(size); }

void *system_realloc(void *block, size_t size) {
    void *moved = realloc(block, size);
    if (!moved && planted("spoils-on-failure")) memset(block, 0, malloc_usable_size(block));
    return moved;
}

void system_free(void *block) { free(block); }
