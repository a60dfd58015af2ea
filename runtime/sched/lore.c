/* Finds the code at which threads meet. */
#include "sched/lore.h"

enum { SITE_SLOTS = 2 * TK_MOST_SITES, CELL_SLOTS = 1 << 14 };

static size_t hash_of(const volatile void *address) {
    return (size_t)((uint64_t)(uintptr_t)address * 0x9e3779b97f4a7c15U >> 40);
}

static size_t slot_of(const tk_lore *lore, const void *site) {
    size_t at = hash_of(site) % SITE_SLOTS;
    while (lore->slots[at] && lore->sites[lore->slots[at] - 1] != site) at = (at + 1) % SITE_SLOTS;
    return at;
}

bool tk_lore_has(const tk_lore *lore, const void *site) { return lore->slots[slot_of(lore, site)]; }

void tk_lore_add(tk_lore *lore, const void *site) {
    size_t at = slot_of(lore, site);
    if (lore->slots[at] || lore->site_count == TK_MOST_SITES) return;
    lore->sites[lore->site_count++] = site;
    lore->slots[at] = (uint16_t)lore->site_count;
}

void tk_lore_count(tk_lore *lore, const void *site) {
    static uint8_t arrivals[TK_MOST_SITES]; /* in this run */
    size_t number = lore->slots[slot_of(lore, site)];
    if (!number-- || arrivals[number] == UINT8_MAX) return;
    if (++arrivals[number] > lore->arrivals[number]) lore->arrivals[number] = arrivals[number];
}

typedef struct {
    const void *site;
    unsigned thread;
} access;

typedef struct {
    const volatile void *address;
    access read, write; /* the last of each */
    bool is_shared;
} cell;

static bool conflicts(access earlier, unsigned thread) { return earlier.site && earlier.thread != thread; }

void tk_lore_study(tk_lore *lore, const volatile void *address, bool is_write, unsigned thread,
                   const void *site) {
    static cell cells[CELL_SLOTS];
    static size_t count;
    size_t at = hash_of(address) % CELL_SLOTS;
    while (cells[at].address && cells[at].address != address) at = (at + 1) % CELL_SLOTS;
    cell *found = &cells[at];
    if (!found->address && count == CELL_SLOTS / 4 * 3) return;
    count += !found->address;
    found->address = address;
    if (!found->is_shared &&
        (conflicts(found->write, thread) || (is_write && conflicts(found->read, thread)))) {
        found->is_shared = true;
        if (found->write.site) tk_lore_add(lore, found->write.site);
        if (found->read.site) tk_lore_add(lore, found->read.site);
    }
    if (found->is_shared) tk_lore_add(lore, site);
    *(is_write ? &found->write : &found->read) = (access){site, thread};
}
