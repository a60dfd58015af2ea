/* A short list of distinct values in one space, from which edges and relatives are picked. */
#ifndef TK_VALUE_CANDIDATES_H
#define TK_VALUE_CANDIDATES_H

#include "value/space.h"

enum { TK_MOST_CANDIDATES = 16 };

/* Starts zeroed, but for `space` and perhaps `excluded`. */
typedef struct tk_candidates {
    const tk_space *space;
    const void *excluded;
    const void *values[TK_MOST_CANDIDATES];
    size_t count;
    tk_arena storage;
} tk_candidates;

/* Whether the space's values are offered whole, rather than put together from their parts. */
bool tk_candidates_suit(const tk_space *space);

/* Each adds its value unless that is outside the space, excluded, there already, or one too many. */
void tk_offer_integer(tk_candidates *list, tk_wide number);
void tk_offer_float(tk_candidates *list, long double number);
void tk_offer_span(tk_candidates *list, tk_span span);

/* Offers the values that the domain or an enum lists. False if neither lists any. */
bool tk_offer_listed(tk_candidates *list);

/* Copies one into the space's arena. */
void tk_candidates_take(const tk_candidates *list, size_t index, void *into);

/* Frees the list and returns how long it was. */
size_t tk_candidates_end(tk_candidates *list);

#endif
