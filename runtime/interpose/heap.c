/* Watching the heap: the trial that proves the interposer alive, and the listing of what is left. */
#include "interpose/heap.h"

#include "core/own.h"
#include "interpose/ledger.h"

#include <malloc.h>
#include <stdlib.h>

/* Volatile, because a compiler may drop an allocation that is only freed. */
static void *(*volatile const trial_malloc)(size_t) = malloc;
static void *(*volatile const trial_calloc)(size_t, size_t) = calloc;
static void *(*volatile const trial_realloc)(void *, size_t) = realloc;
static void (*volatile const trial_free)(void *) = free;

static bool comes_and_goes(void *block) {
    bool entered = tk_heap_is_live(block);
    trial_free(block);
    return entered && !tk_heap_is_live(block);
}

/* A program may replace any one of these, and then blocks would be missed or never struck. */
static bool interposer_works(void) {
    TK_USER_SCOPE;
    return comes_and_goes(trial_malloc(1)) && comes_and_goes(trial_calloc(1, 1)) &&
           comes_and_goes(trial_realloc(NULL, 1));
}

bool tk_heap_watch(void) {
    tk_ledger_open();
    if (interposer_works()) return true;
    tk_ledger_close();
    return false;
}

void tk_heap_unwatch(void) { tk_ledger_close(); }

static int compare_age(const void *left_entry, const void *right_entry) {
    const tk_ledger_entry *left = left_entry;
    const tk_ledger_entry *right = right_entry;
    if (left->block.step != right->block.step) return left->block.step < right->block.step ? -1 : 1;
    return (left->serial > right->serial) - (left->serial < right->serial);
}

size_t tk_heap_blocks(unsigned first_step, tk_heap_block *blocks, size_t capacity) {
    TK_RUNTIME_SCOPE;
    size_t live = tk_heap_live().blocks;
    tk_ledger_entry *entries = tk_own_alloc(live * sizeof *entries, 0);
    size_t count = tk_ledger_copy(first_step, entries, live);
    qsort(entries, count, sizeof *entries, compare_age);
    if (count > capacity) count = capacity;
    for (size_t index = 0; index < count; index++) blocks[index] = entries[index].block;
    tk_own_free(entries);
    return count;
}

void tk_heap_adopt(const void *address) {
    if (address && tk_ledger_is_open()) tk_ledger_enter(address, malloc_usable_size((void *)address), NULL);
}
