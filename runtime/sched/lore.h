/* What the runs of a search learn for the next. It is in shared memory.
 *
 * Its sets are exact and keep their order, so that nothing depends on where the program is loaded. */
#ifndef TK_SCHED_LORE_H
#define TK_SCHED_LORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Which points a run may switch at. Each has those before it. */
typedef enum tk_grain { TK_GRAIN_SYNC, TK_GRAIN_SHARED, TK_GRAIN_ALL, TK_GRAINS } tk_grain;

enum { TK_MOST_SITES = 2048 };

typedef struct tk_lore {
    size_t points[TK_GRAINS]; /* in the last run */
    /* The code that synchronises, or that touches memory which another thread touches too. */
    size_t site_count;
    uint16_t slots[2 * TK_MOST_SITES];
    const void *sites[TK_MOST_SITES];
    uint8_t arrivals[TK_MOST_SITES]; /* the most that a run has made at each */
} tk_lore;

bool tk_lore_has(const tk_lore *lore, const void *site);
void tk_lore_add(tk_lore *lore, const void *site);
void tk_lore_count(tk_lore *lore, const void *site); /* an arrival */
void tk_lore_study(tk_lore *lore, const volatile void *address, bool is_write, unsigned thread,
                   const void *site);

#endif
