/* A sparse array of cells, as a hash table of pages. */
#include "model/image.h"

enum { PAGE_CELLS = 512 };

typedef struct tk_page {
    struct tk_page *next;
    size_t start;
    tk_cell cells[PAGE_CELLS];
} tk_page;

static tk_page *page_at(tk_image *image, size_t start) {
    tk_page **bucket = &image->buckets[(start * UINT64_C(0x9e3779b97f4a7c15) >> 40) % TK_IMAGE_BUCKETS];
    for (tk_page *page = *bucket; page; page = page->next)
        if (page->start == start) return page;
    tk_page *page = tk_arena_alloc(image->arena, sizeof *page, 0);
    page->next = *bucket;
    page->start = start;
    for (size_t i = 0; i < PAGE_CELLS && start + i < image->unknown_end; i++)
        page->cells[i] = TK_CELL_UNKNOWN;
    return *bucket = page;
}

tk_cell *tk_image_at(tk_image *image, size_t offset) {
    size_t start = offset - offset % PAGE_CELLS;
    if (!image->last || image->last->start != start) image->last = page_at(image, start);
    return &image->last->cells[offset - start];
}

void tk_image_fill(tk_image *image, size_t offset, size_t length, tk_cell cell) {
    for (size_t i = 0; i < length; i++) *tk_image_at(image, offset + i) = cell;
}

void tk_image_cut(tk_image *image, size_t end) {
    if (end < image->unknown_end) image->unknown_end = end;
    for (size_t bucket = 0; bucket < TK_IMAGE_BUCKETS; bucket++)
        for (tk_page **link = &image->buckets[bucket], *page; (page = *link);) {
            for (size_t i = page->start < end ? end - page->start : PAGE_CELLS; i < PAGE_CELLS; i++)
                page->cells[i] = 0;
            if (page->start < end)
                link = &page->next;
            else
                *link = page->next;
        }
    image->last = NULL;
}
