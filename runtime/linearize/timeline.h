/* Calls in the order of their returns, and which of them are open just before each return.
 *
 * At position p, event p is the next to return. Events that are open together have different slots, so a set
 * of open events takes as many bits as the history has concurrency, however long it is. */
#ifndef TK_LINEARIZE_TIMELINE_H
#define TK_LINEARIZE_TIMELINE_H

#include "linearize/memory.h"

#include <testkit/linearize.h>

/* A call to be ordered. An optional one may also be left out. */
typedef struct tk_member {
    const tk_history_call *call;
    bool optional;
} tk_member;

#define TK_NO_EVENT UINT32_MAX

typedef struct tk_event {
    const tk_history_call *call;
    uint32_t slot;
    uint32_t next;         /* open event, while this one is open */
    uint32_t previous;     /* the open event that it is linked behind when it opens */
    uint32_t opens_beside; /* another event that opens at the same position */
    bool optional, reads_only;
} tk_event;

typedef struct tk_timeline {
    tk_event *events;
    uint32_t *openings; /* by position, the first event that opens there */
    uint32_t *spare;    /* room for a number for each event, for any use */
    uint32_t end;       /* the position after the last required event */
    uint32_t position;
    uint32_t required_words, words; /* of a set of slots; those of optional events come last */
} tk_timeline;

/* `members` are sorted by return, with pending ones last. False at the memory limit. */
bool tk_timeline_begin(tk_timeline *timeline, const tk_member *members, size_t count,
                       tk_search_memory *memory);

/* Afterwards the open events are event `position` and those that follow by `next`, earliest return first. */
void tk_timeline_move(tk_timeline *timeline, uint32_t position);

#endif
