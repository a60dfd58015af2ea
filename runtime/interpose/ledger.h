/* The table behind the heap ledger. Any thread may call these at any time, from inside malloc too: they
 * neither allocate nor change errno, and they do nothing while the ledger is closed. */
#ifndef TK_INTERPOSE_LEDGER_H
#define TK_INTERPOSE_LEDGER_H

#include "interpose/heap.h"

#include <stdint.h>

typedef struct tk_ledger_entry {
    tk_heap_block block;
    uint64_t serial; /* the order of allocation, which unlike the address is the same in every run */
} tk_ledger_entry;

/* Opening empties the ledger and returns to step zero. */
void tk_ledger_open(void);
void tk_ledger_close(void);
bool tk_ledger_is_open(void);

/* Enters a block under the current step, in place of any entry with that address. */
void tk_ledger_enter(const void *address, size_t size, const void *caller);

/* False if there is no such entry. `struck` may be NULL. */
bool tk_ledger_strike(const void *address, tk_ledger_entry *struck);

/* Puts back an entry that was struck, perhaps with another address and size. */
void tk_ledger_restore(const tk_ledger_entry *entry);

/* Copies up to `capacity` entries with a step of `first_step` or later, and returns how many it copied. */
size_t tk_ledger_copy(unsigned first_step, tk_ledger_entry *entries, size_t capacity);

#endif
