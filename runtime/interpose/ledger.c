/* The table of live blocks: open addressing in mapped memory, behind a lock that no sanitizer sees.
 *
 * Nothing here goes through a function that a sanitizer intercepts or that a test may stub, hence the raw
 * system calls and the copies field by field. */
#include "interpose/ledger.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef SYS_mmap2
enum { MAP_CALL = SYS_mmap2 };
#else
enum { MAP_CALL = SYS_mmap };
#endif

enum { FIRST_BITS = 8 };

typedef struct table {
    unsigned bits; /* there are 2^bits slots, at most half of them in use */
    size_t blocks, bytes;
    tk_ledger_entry slots[]; /* a NULL address marks a free one */
} table;

static table *_Atomic current; /* NULL while closed */
static table *spare;           /* empty and of the first size, since a search opens one for every case */
static atomic_bool locked;
static atomic_long process; /* whose threads the lock belongs to */
static atomic_uint current_step;
static uint64_t last_serial;

static size_t slot_count(unsigned bits) { return (size_t)1 << bits; }
static size_t mapped_size(unsigned bits) {
    return sizeof(table) + slot_count(bits) * sizeof(tk_ledger_entry);
}

static table *map_table(unsigned bits) {
    long address = syscall(MAP_CALL, NULL, mapped_size(bits), (long)(PROT_READ | PROT_WRITE),
                           (long)(MAP_PRIVATE | MAP_ANONYMOUS), -1L, 0L);
    if (address == -1) {
        static const char message[] = "testkit: out of memory for the heap ledger\n";
        syscall(SYS_write, (long)STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    table *mapped = (table *)address;
    mapped->bits = bits;
    return mapped;
}

static void replace_table(table *next) {
    table *old = atomic_exchange(&current, next);
    if (old && !next && !spare && !old->blocks && old->bits == FIRST_BITS)
        spare = old;
    else if (old)
        syscall(SYS_munmap, old, mapped_size(old->bits));
}

/* Fibonacci hashing: the low bits of aligned addresses are all alike. */
static size_t home_of(const table *in, const void *address) {
    return (size_t)(((uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15U) >> (64 - in->bits));
}

/* The slot that holds the address, or the free one where it belongs. */
static tk_ledger_entry *slot_of(table *in, const void *address) {
    size_t index = home_of(in, address);
    while (in->slots[index].block.address && in->slots[index].block.address != address)
        index = (index + 1) & (slot_count(in->bits) - 1);
    return &in->slots[index];
}

/* The address goes last, so that a fork at any moment finds only whole entries. */
static void copy_entry(tk_ledger_entry *to, const tk_ledger_entry *from) {
    to->block.size = from->block.size;
    to->block.caller = from->block.caller;
    to->block.step = from->block.step;
    to->serial = from->serial;
    __atomic_store_n(&to->block.address, from->block.address, __ATOMIC_RELEASE);
}

static void put(table *in, const tk_ledger_entry *entry) {
    tk_ledger_entry *slot = slot_of(in, entry->block.address);
    if (slot->block.address)
        in->bytes -= slot->block.size;
    else
        in->blocks++;
    in->bytes += entry->block.size;
    copy_entry(slot, entry);
}

/* Closes the gap with later entries of the same run, so that no markers of deletion pile up. */
static void erase(table *in, tk_ledger_entry *slot) {
    size_t mask = slot_count(in->bits) - 1;
    size_t gap = (size_t)(slot - in->slots);
    in->blocks--;
    in->bytes -= slot->block.size;
    slot->block.address = NULL;
    for (size_t next = (gap + 1) & mask; in->slots[next].block.address; next = (next + 1) & mask) {
        size_t from_home = (next - home_of(in, in->slots[next].block.address)) & mask;
        if (from_home < ((next - gap) & mask)) continue;
        atomic_thread_fence(memory_order_release);
        copy_entry(&in->slots[gap], &in->slots[next]);
        atomic_thread_fence(memory_order_release);
        in->slots[next].block.address = NULL;
        gap = next;
    }
}

static void rebuild(const table *old, unsigned bits) {
    table *fresh = map_table(bits);
    for (size_t index = 0; index < slot_count(old->bits); index++)
        if (old->slots[index].block.address) put(fresh, &old->slots[index]);
    replace_table(fresh);
}

/* Holding the lock across fork would deadlock with a library whose fork handler waits for a thread that is
 * allocating. So the child takes over the lock of a thread that it did not inherit, and mends the table. */
static void recover_from_fork(void) {
    long self = syscall(SYS_getpid);
    if (atomic_exchange(&process, self) == self || !locked) return;
    const table *torn = current;
    if (torn) rebuild(torn, torn->bits);
    locked = false;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    recover_from_fork();
    pthread_atfork(NULL, NULL, recover_from_fork);
}

static void lock(void) {
    while (atomic_exchange_explicit(&locked, true, memory_order_acquire)) {
        recover_from_fork(); /* another fork handler may allocate before ours has run */
        syscall(SYS_sched_yield);
    }
}

static void unlock(void) { atomic_store_explicit(&locked, false, memory_order_release); }

/* The table with the lock held, or NULL without it. */
static table *acquire(void) {
    if (!tk_ledger_is_open()) return NULL;
    lock();
    table *held = current;
    if (!held) unlock();
    return held;
}

static void insert(const table *held, const tk_ledger_entry *entry) {
    if (held->blocks >= slot_count(held->bits) / 2) rebuild(held, held->bits + 1);
    put(current, entry);
}

void tk_ledger_open(void) {
    lock();
    current_step = 0;
    table *fresh = spare ? spare : map_table(FIRST_BITS);
    spare = NULL;
    replace_table(fresh);
    unlock();
}

void tk_ledger_close(void) {
    lock();
    replace_table(NULL);
    unlock();
}

bool tk_ledger_is_open(void) { return atomic_load_explicit(&current, memory_order_relaxed) != NULL; }

void tk_ledger_enter(const void *address, size_t size, const void *caller) {
    const table *held = acquire();
    if (!held) return;
    tk_ledger_entry entry = {{address, size, caller, current_step}, ++last_serial};
    insert(held, &entry);
    unlock();
}

void tk_ledger_restore(const tk_ledger_entry *entry) {
    const table *held = acquire();
    if (!held) return;
    insert(held, entry);
    unlock();
}

bool tk_ledger_strike(const void *address, tk_ledger_entry *struck) {
    table *held = acquire();
    if (!held) return false;
    tk_ledger_entry *slot = slot_of(held, address);
    bool found = slot->block.address != NULL;
    if (found && struck) copy_entry(struck, slot);
    if (found) erase(held, slot);
    unlock();
    return found;
}

size_t tk_ledger_copy(unsigned first_step, tk_ledger_entry *entries, size_t capacity) {
    const table *held = acquire();
    if (!held) return 0;
    size_t count = 0;
    for (size_t index = 0; index < slot_count(held->bits) && count < capacity; index++) {
        const tk_ledger_entry *slot = &held->slots[index];
        if (slot->block.address && slot->block.step >= first_step) copy_entry(&entries[count++], slot);
    }
    unlock();
    return count;
}

void tk_heap_set_step(unsigned step) { current_step = step; }

tk_heap_totals tk_heap_live(void) {
    const table *held = acquire();
    size_t blocks = held ? held->blocks : 0;
    size_t bytes = held ? held->bytes : 0;
    if (held) unlock();
    return (tk_heap_totals){blocks, bytes};
}

bool tk_heap_is_live(const void *address) {
    table *held = acquire();
    if (!held) return false;
    bool found = slot_of(held, address)->block.address != NULL;
    unlock();
    return found;
}

void tk_heap_forget_step(unsigned step) {
    table *held = acquire();
    if (!held) return;
    for (size_t index = 0; index < slot_count(held->bits); index++) {
        tk_ledger_entry *slot = &held->slots[index];
        while (slot->block.address && slot->block.step == step) erase(held, slot);
    }
    unlock();
}
