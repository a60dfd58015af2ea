/* What is known of each byte of a device. Only the pages that were touched take memory. */
#ifndef TK_MODEL_IMAGE_H
#define TK_MODEL_IMAGE_H

#include "core/arena.h"

#include <stdint.h>

/* A byte's value, or one of these. */
typedef uint16_t tk_cell;
enum { TK_CELL_UNKNOWN = 256, TK_CELL_ERASED };

enum { TK_IMAGE_BUCKETS = 256 };

/* It starts zeroed, but for the first two fields. */
typedef struct tk_image {
    tk_arena *arena;
    size_t unknown_end; /* an untouched byte is unknown before this, and zero from here on */
    struct tk_page *buckets[TK_IMAGE_BUCKETS], *last;
} tk_image;

tk_cell *tk_image_at(tk_image *image, size_t offset);
void tk_image_fill(tk_image *image, size_t offset, size_t length, tk_cell cell);

/* Everything from `end` on becomes zero. */
void tk_image_cut(tk_image *image, size_t end);

#endif
