/* The ledger of live heap blocks that the user's code allocated while it was watched.
 *
 * The malloc family that feeds it is a library of its own; without that library the ledger stays empty. */
#ifndef TK_INTERPOSE_HEAP_H
#define TK_INTERPOSE_HEAP_H

#include "core/text.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct tk_heap_block {
    const void *address;
    size_t size;
    const void *caller; /* the return address of the allocating call */
    unsigned step;      /* what tk_heap_set_step last said */
} tk_heap_block;

typedef struct tk_heap_totals {
    size_t blocks, bytes;
} tk_heap_totals;

/* Starts with an empty ledger. From now on, allocations on any thread outside the runtime are entered, and
 * every free strikes its block. False, and not watching, if a trial allocation and its free do not show:
 * valgrind or the user's own malloc has taken the interposer's place. */
bool tk_heap_watch(void);
void tk_heap_unwatch(void);

/* Labels the allocations that follow. */
void tk_heap_set_step(unsigned step);

/* All of these do nothing, or find nothing, while the heap is not watched. */
tk_heap_totals tk_heap_live(void);
bool tk_heap_is_live(const void *address);

/* Copies up to `capacity` live blocks with a step of `first_step` or later, lowest step first. Returns how
 * many it copied. */
size_t tk_heap_blocks(unsigned first_step, tk_heap_block *blocks, size_t capacity);

/* Enters a block of the runtime's that the subject has taken over, under the current step. */
void tk_heap_adopt(const void *address);

/* Strikes the blocks of one step, because their owner is unknown. */
void tk_heap_forget_step(unsigned step);

/* Appends where a block was allocated: `function+0x1c (libstore.so+0x11a4)`, as far as that is known. */
void tk_heap_describe_caller(const void *caller, tk_text *into);

/* Appends the name of the static variable at that address. False if there is none. */
bool tk_static_describe(const void *variable, tk_text *into);

/* How many file descriptors the process has open, or -1 where that cannot be told. */
long tk_descriptors_open(void);

#endif
